"""Any table as CSV or Parquet, and the graph as the CSV files of `neo4j-admin database import`."""

import csv
import json
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import TextIO

from pyarrow import parquet

from namerec_core.analysis.tables import Tables

_STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r")
_NEO4J_FILES = {
    "people": {
        "person_id": "person_id:ID(Person)",
        **{name: name for name in ("display_name", "first_name", "middle_name", "last_name", "homepage_url", "orcid")},
        **{name: f"{name}:long" for name in ("n_mentions", "n_pages", "n_works")},
    },
    "works": {"work_id": "work_id:ID(Work)", "title": "title", "year": "year:int", "doi": "doi"},
    "authorships": {
        "person_id": ":START_ID(Person)",
        "work_id": ":END_ID(Work)",
        "role": "role",
        "position": "position:int",
        "implied": "implied:boolean",
    },
    "collaborations": {
        "person_a": ":START_ID(Person)",
        "person_b": ":END_ID(Person)",
        "n_works": "n_works:long",
        "weight": "weight:double",
        "first_year": "first_year:int",
        "last_year": "last_year:int",
    },
    "advising": {"adviser_id": ":START_ID(Person)", "student_id": ":END_ID(Person)", "confidence": "confidence:double"},
}
_NEO4J_KINDS = {
    "people": (":LABEL", "Person"),
    "works": (":LABEL", "Work"),
    "authorships": (":TYPE", "CONTRIBUTED_TO"),
    "collaborations": (":TYPE", "COLLABORATED_WITH"),
    "advising": (":TYPE", "ADVISED"),
}


def write_parquet(tables: Tables, table: str, path: Path) -> None:
    dataset = tables.dataset(table)
    with parquet.ParquetWriter(path, dataset.schema, compression="zstd") as writer:
        for batch in dataset.to_batches():
            writer.write_batch(batch)


def write_csv(tables: Tables, table: str, path: Path) -> None:
    # Without the byte order mark, Excel misreads accents.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        write_for_spreadsheet(file, tables.dataset(table).schema.names, (row.values() for row in tables.rows(table)))


def write_neo4j(tables: Tables, folder: Path) -> None:
    for table, headings in _NEO4J_FILES.items():
        heading, kind = _NEO4J_KINDS[table]
        with (folder / f"{table}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow([*headings.values(), heading])
            writer.writerows([*map(_cell, row.values()), kind] for row in tables.rows_if_any(table, *headings))


def write_for_spreadsheet(
    file: TextIO, header: Iterable[str], rows: Iterable[Iterable[object]], line_end: str = "\r\n"
) -> None:
    writer = csv.writer(file, lineterminator=line_end)
    writer.writerow(header)
    writer.writerows(map(_inert_cell, row) for row in rows)


def _inert_cell(value: object) -> object:
    return "'" * value.lstrip(" \n").startswith(_STARTS_A_FORMULA) + value if isinstance(value, str) else _cell(value)


def _cell(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat()
    return json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, list | dict | bool) else value
