"""CSV files as people save them: any usual separator, a title above the header, empty rows."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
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
    for separator in _SEPARATORS:
        rows = _rows(path, text, separator)
        for _, (_, cells) in zip(range(_ROWS_ABOVE_HEADER), rows, strict=False):
            header = [names.get(_plain(cell)) for cell in cells]
            if set(required) <= set(header):
                return _records(path, rows, header, required, optional)
    raise UsageError(f"{path}: no header row with the columns {', '.join(required)}")


def _rows(path: Path, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    try:
        yield from (
            (reader.line_num, [" ".join(cell.split()) for cell in row]) for row in reader if "".join(row).strip()
        )
    except csv.Error as error:
        raise UsageError(f"{path}, line {reader.line_num}: {error}") from error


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
