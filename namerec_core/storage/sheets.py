"""A user's file -> rows of text. It may be CSV with any usual separator, an Excel workbook or Parquet."""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from charset_normalizer import from_bytes

from namerec_core.errors import UsageError

_SEPARATORS = ",;\t|"
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_ZIP, _PARQUET, _OLD_OFFICE = b"PK\3\4", b"PAR1", b"\xd0\xcf\x11\xe0"

Line = tuple[int, list[str]]
"""A row that is not empty: its number and its cells."""


class Sheet(NamedTuple):
    name: str | None
    """None unless it is part of a workbook."""
    lines: Iterator[Line]


def sheets_of(path: Path) -> list[Sheet]:
    """Text gives one sheet for each separator that it may have."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from error
    if content.startswith(_ZIP):
        return _of_workbook(path, content)
    if content.startswith(_PARQUET):
        return [_of_parquet(path, content)]
    if content.startswith(_OLD_OFFICE):
        raise UsageError(f"{path}: an .xls file, or one with a password; save it as .xlsx without one")
    decoded = from_bytes(content, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    if decoded is None or "\0" in (text := str(decoded)):
        raise UsageError(f"{path}: not UTF-8, UTF-16 or Windows-1252; save it as CSV UTF-8, or as .xlsx")
    return [Sheet(None, _filled(_of_text(path, text, separator))) for separator in _SEPARATORS]


def _of_text(path: Path, text: str, separator: str) -> Iterator[Line]:
    lines, start = io.StringIO(text, newline=None).readlines(), 0
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            if reader.line_num > start + 1:  # a cell may hold a line break, but a quote left open swallows rows
                next(csv.reader(lines[start : reader.line_num], reader.dialect, strict=True))
            yield start + 1, row
            start = reader.line_num
    except csv.Error as error:
        raise UsageError(f"{path}, line {start + 1}: a quotation mark is not closed; close it or remove it") from error


def _of_workbook(path: Path, content: bytes) -> list[Sheet]:
    from openpyxl import load_workbook

    def lines(sheet: Any) -> list[Line]:
        sheet.reset_dimensions()  # some programs state a wrong size
        rows = [[_text(cell.value, cell.number_format) for cell in row] for row in sheet.iter_rows()]
        width = max(map(len, rows), default=0)
        return [(number, row + [""] * (width - len(row))) for number, row in enumerate(rows, 1)]

    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions that it skips
            book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            return [Sheet(one.title, _filled(lines(one))) for one in book.worksheets if one.sheet_state == "visible"]
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise UsageError(f"{path}: damaged, or no Excel workbook; save it as .xlsx or as CSV") from error


def _of_parquet(path: Path, content: bytes) -> Sheet:
    from pyarrow import ArrowException, BufferReader, parquet

    try:
        table = parquet.ParquetFile(BufferReader(content)).read(use_threads=False)
        rows = zip(*(map(_text, column.to_pylist()) for column in table.columns), strict=True)
        return Sheet(None, _filled(enumerate(chain([table.column_names], list(rows)))))
    except (ArrowException, OSError, ValueError, OverflowError) as error:
        raise UsageError(f"{path}: a damaged Parquet file: {error}") from error


def _text(value: object, number_format: str | None = None) -> str:
    """As the user sees it: the id 7 may be stored as 7.0, and shown as 007."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is int and re.fullmatch("0+", number_format or ""):
        return str(value).zfill(len(number_format or ""))
    if isinstance(value, list):
        return "; ".join(map(_text, value))
    if isinstance(value, bytes):
        return value.decode()
    return "" if value is None or value != value else str(value)


def _filled(lines: Iterable[tuple[int, Iterable[str]]]) -> Iterator[Line]:
    tidy = ((number, [" ".join(cell.split()) for cell in cells]) for number, cells in lines)
    return (line for line in tidy if any(line[1]))
