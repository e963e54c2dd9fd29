"""CSV files as people save them: any usual separator, a title above the header, empty rows."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from namerec_core.errors import UsageError
from namerec_core.storage.config_files import read_text

_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 20


def read_rows(
    path: Path, required: Sequence[str], optional: Sequence[str] = (), synonyms: Mapping[str, str] | None = None
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line number, and its cells by column. Other columns are ignored."""
    text = read_text(path)
    if "\ufffd" in text or "\0" in text:
        raise UsageError(f"{path}: not UTF-8; save it as CSV UTF-8")
    names = {_plain(name): name for name in (*required, *optional)} | dict(synonyms or {})
    problem = UsageError(f"{path}: no header row with the columns {', '.join(required)}")
    for separator in _SEPARATORS:
        rows = _rows(path, text, separator)
        try:
            for _, cells in islice(rows, _ROWS_ABOVE_HEADER):
                header = [names.get(_plain(cell)) for cell in cells]
                if set(required) <= set(header):
                    return _records(path, rows, header, required, optional)
        except UsageError as error:  # it may be the separator that is wrong
            problem = error
    raise problem


def _rows(path: Path, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    lines, start = io.StringIO(text, newline=None).readlines(), 0
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            if reader.line_num > start + 1:  # a cell may hold a line break, but a quote left open swallows rows
                next(csv.reader(lines[start : reader.line_num], reader.dialect, strict=True))
            if "".join(row).strip():
                yield start + 1, [" ".join(cell.split()) for cell in row]
            start = reader.line_num
    except csv.Error as error:
        raise UsageError(f"{path}, line {start + 1}: a quotation mark is not closed; close it or remove it") from error


def _records(
    path: Path,
    rows: Iterator[tuple[int, list[str]]],
    header: list[str | None],
    required: Sequence[str],
    optional: Sequence[str],
) -> Iterator[tuple[int, dict[str, str]]]:
    if repeated := [name for name in header if name and header.count(name) > 1]:
        raise UsageError(f"{path}: two columns could be {repeated[0]}; rename one")
    for line, cells in rows:
        if any(cells[len(header) :]):
            raise UsageError(
                f"{path}, line {line}: more cells than the header has; put quotes around a cell with a comma"
            )
        record = dict.fromkeys((*required, *optional), "") | {k: v for k, v in zip(header, cells, strict=False) if k}
        if missing := [name for name in required if not record[name]]:
            raise UsageError(f"{path}, line {line}: {missing[0]} is empty")
        yield line, record


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())
