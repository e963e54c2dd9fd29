"""Any table as CSV or Parquet."""

import csv
import json
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import TextIO

from pyarrow import parquet

from namerec_core.export.people import ADDED_COLUMNS, described_people
from namerec_core.export.selection import Selection

_STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def write_parquet(selection: Selection, table: str, path: Path) -> None:
    with parquet.ParquetWriter(path, selection.tables.dataset(table).schema, compression="zstd") as writer:
        for batch in selection.batches(table):
            writer.write_batch(batch)


def write_csv(selection: Selection, table: str, path: Path) -> None:
    columns = selection.tables.dataset(table).schema.names
    if table == "people":
        columns, rows = [*columns, *ADDED_COLUMNS], described_people(selection)
    else:
        rows = (row for batch in selection.batches(table) for row in batch.to_pylist())
    # Without the byte order mark, Excel misreads accents.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        write_for_spreadsheet(file, columns, ([row[name] for name in columns] for row in rows))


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
