"""The graph as the CSV files of `neo4j-admin database import`."""

import csv
import re
from collections.abc import Iterable
from pathlib import Path

from namerec_core.export.people import ADDED_COLUMNS, described_people
from namerec_core.export.selection import Selection
from namerec_core.storage.schemas import Row

# The importer cannot escape an array's delimiter, and an id may hold its default, the semicolon.
_BETWEEN_ITEMS = "\t"
# It refuses a line break in a field unless told otherwise, and then reads with one thread.
_BREAKS = re.compile(r"[\t\r\n]+")

_HEADINGS = {
    "people": {
        "person_id": "person_id:ID(Person)",
        **{name: name for name in ("display_name", "first_name", "middle_name", "last_name", "homepage_url", "orcid")},
        **{name: f"{name}:long" for name in ("n_mentions", "n_pages", "n_works")},
        "kind": ":LABEL",
        **{name: name for name in ADDED_COLUMNS},
        "external_ids": "external_ids:string[]",
    },
    "works": {"work_id": "work_id:ID(Work)", "title": "title", "year": "year:int", "doi": "doi", "kind": ":LABEL"},
    "authorships": {
        "person_id": ":START_ID(Person)",
        "work_id": ":END_ID(Work)",
        "role": "role",
        "position": "position:int",
        "implied": "implied:boolean",
        "kind": ":TYPE",
    },
    "collaborations": {
        "person_a": ":START_ID(Person)",
        "person_b": ":END_ID(Person)",
        "n_works": "n_works:long",
        "weight": "weight:double",
        "first_year": "first_year:int",
        "last_year": "last_year:int",
        "kind": ":TYPE",
    },
    "advising": {
        "adviser_id": ":START_ID(Person)",
        "student_id": ":END_ID(Person)",
        "confidence": "confidence:double",
        "kind": ":TYPE",
    },
}
_KINDS_AND_ROWS = {
    "works": ("Work", "SELECT work_id, title, year, doi FROM works ORDER BY ALL"),
    "authorships": ("CONTRIBUTED_TO", "FROM authorships ORDER BY work_id, role, position, person_id"),
    "collaborations": ("COLLABORATED_WITH", "SELECT * EXCLUDE (work_ids) FROM collaborations ORDER BY ALL"),
    "advising": ("ADVISED", "FROM advising ORDER BY adviser_id, student_id"),
}


def write_neo4j(selection: Selection, folder: Path) -> None:
    _write(folder, "people", "Person", described_people(selection))
    for table, (kind, sql) in _KINDS_AND_ROWS.items():
        _write(folder, table, kind, selection.rows(sql))


def _write(folder: Path, table: str, kind: str, rows: Iterable[Row]) -> None:
    headings = _HEADINGS[table]
    with (folder / f"{table}.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(headings.values())
        writer.writerows([kind if name == "kind" else _cell(row[name]) for name in headings] for row in rows)


def _cell(value: object) -> object:
    match value:
        case str():
            return _BREAKS.sub(" ", value)
        case bool():
            return str(value).lower()
        case list():
            return _BETWEEN_ITEMS.join(_BREAKS.sub(" ", item) for item in value)
    return value
