"""What the report holds, as JSON. The views that are named here are defined in `queries/`."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from importlib.resources import files

from duckdb import DuckDBPyConnection

from namerec_core.analysis.report.groups import largest_groups
from namerec_core.analysis.report.older_tables import add_what_is_missing
from namerec_core.document.urls import doc_id
from namerec_core.storage.schemas import Row

RECORDS_IN_A_BLOCK = 200

_QUERY_FILES = ("choosing", "people", "works", "sites", "lists", "overview")
_SUMMARIES = ("latest_runs", "change_counts", "top_people", "top_institutions", "fallbacks", "left_out")
_LISTS = ("people", "sites", "duplicates", "links", "changes", "inputs", "forms", "confidence", "unsure_names")
_RECORDS = ("person", "work", "site")


@dataclass(frozen=True)
class Limits:
    """How much of a large crawl goes into the file."""

    full_pages: int
    """Of people. Three times as many works go in."""
    people: int = 250_000
    sites: int = 20_000
    duplicates: int = 3_000
    links: int = 20_000
    of_a_kind: int = 1_000
    """Of each kind of change, reject and skipped file."""
    pages_of_a_site: int = 200
    mentions_of_a_person: int = 60


def define_views(tables: DuckDBPyConnection, limits: Limits) -> None:
    add_what_is_missing(tables)
    tables.execute("SET enable_progress_bar = false")
    for name, limit in asdict(limits).items():
        tables.execute(f"SET VARIABLE max_{name} = ?", [limit])
    for name in _QUERY_FILES:
        tables.execute((files(__package__) / "queries" / f"{name}.sql").read_text("utf-8"))


def summary(tables: DuckDBPyConnection) -> Row:
    """All that the first screen needs, and the corrections that a saved file must keep."""
    corrections = _rows(tables, "correction_lines")
    return {name: _rows(tables, name) for name in _SUMMARIES} | {
        "counts": _rows(tables, "counts")[0],
        "groups": largest_groups(_rows(tables, "strongest_edges")),
        "corrections": corrections,
        "aliases": _aliases(tables, corrections),
    }


def blocks(tables: DuckDBPyConnection) -> Iterator[tuple[str, str]]:
    """Named JSON arrays, each of which the browser unpacks when it is first needed."""
    for name in _LISTS:
        yield name, f"[{','.join(row for batch in _batches(tables, f'{name}_list') for row in batch)}]"
    for name in _RECORDS:
        for number, batch in enumerate(_batches(tables, f"{name}_records")):
            yield f"{name}-{number}", f"[{','.join(batch)}]"


def _aliases(tables: DuckDBPyConnection, corrections: list[Row]) -> dict[str, str]:
    """What the report calls the things that stored corrections name, so that a new choice finds the line to replace."""
    urls = sorted({line["url_a"] for line in corrections if line["relation"] == "owner"})
    fronts = """
        SELECT named.url, site_rows.url FROM (SELECT unnest(?::VARCHAR[]) AS url, unnest(?::VARCHAR[]) AS doc_id) named
        JOIN site_pages USING (doc_id) JOIN site_rows USING (site)"""
    found = tables.execute(fronts, [urls, list(map(doc_id, urls))]).fetchall()
    return dict(found + tables.table("retired_ids_in_corrections").fetchall())


def _rows(tables: DuckDBPyConnection, view: str) -> list[Row]:
    return [json.loads(row) for batch in _batches(tables, view) for row in batch]


def _batches(tables: DuckDBPyConnection, view: str) -> Iterator[list[str]]:
    result = tables.execute(f"SELECT to_json(each_row) FROM {view} AS each_row")
    while batch := result.fetchmany(RECORDS_IN_A_BLOCK):
        yield [row for (row,) in batch]
