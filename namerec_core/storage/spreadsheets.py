"""Tables as people save them: a title above the header, empty rows, other columns, headings in their own words."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from namerec_core.errors import UsageError
from namerec_core.storage.sheets import Line, sheets_of

_ROWS_ABOVE_HEADER = 20

Columns = Mapping[str, int]
"""Where each of the wanted columns stands."""
Records = Iterator[tuple[int, dict[str, str]]]
"""Each row's line number, and its cells by column."""


def read_rows(
    path: Path, required: Sequence[str], optional: Sequence[str] = (), synonyms: Mapping[str, str] | None = None
) -> Records:
    """Other columns are ignored."""
    names = {plain_heading(name): name for name in (*required, *optional)} | dict(synonyms or {})

    def columns_in(headings: Sequence[str]) -> Columns | None:
        header = [names.get(plain_heading(heading)) for heading in headings]
        if not set(required) <= set(header):
            return None
        if repeated := [name for name in header if name and header.count(name) > 1]:
            raise UsageError(f"{path}: two columns could be {repeated[0]}; rename one")
        return {name: place for place, name in enumerate(header) if name}

    def complete(records: Records) -> Records:
        for line, cells in records:
            if missing := [name for name in required if not cells[name]]:
                raise UsageError(f"{path}, line {line}: {missing[0]} is empty")
            yield line, dict.fromkeys(optional, "") | cells

    return complete(read_table(path, columns_in, f"the columns {', '.join(required)}"))


def read_table(
    path: Path,
    columns_in: Callable[[Sequence[str]], Columns | None],
    wanted: str,
    sheet: str | None = None,
    to_choose_a_sheet: str = "keep one",
) -> Records:
    """`columns_in` gives None for a row that is not the header. `wanted` says in words what it looks for."""
    sheets, found = sheets_of(path), {}
    if sheet is not None:
        names = ", ".join(repr(one.name) for one in sheets if one.name) or "none"
        if not (sheets := [one for one in sheets if one.name and one.name.casefold() == sheet.casefold()]):
            raise UsageError(f"{path}: no sheet is called {sheet!r}; it has {names}")
    problem = UsageError(f"{path}: no header row with {wanted}")
    for name, lines in sheets:
        try:
            for _, header in islice(lines, _ROWS_ABOVE_HEADER):
                if name not in found and (columns := columns_in(header)):
                    found[name] = _records(path, lines, header, columns)
                    break
        except UsageError as error:
            if name is not None:
                raise
            problem = error  # it may be the separator that is wrong
    if len(found) > 1:
        raise UsageError(f"{path}: the sheets {' and '.join(map(repr, found))} could be meant; {to_choose_a_sheet}")
    if not found:
        raise problem
    return found.popitem()[1]


def plain_heading(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())


def _records(path: Path, lines: Iterator[Line], header: list[str], columns: Columns) -> Records:
    for line, cells in lines:
        if any(cells[len(header) :]):
            raise UsageError(
                f"{path}, line {line}: more cells than the header has; put quotes around a cell with a comma"
            )
        record = {name: cells[place] if place < len(cells) else "" for name, place in columns.items()}
        if any(record.values()) and cells != header:  # files that were joined repeat it
            yield line, record
