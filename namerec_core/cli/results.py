"""Prints rows as a table, CSV or JSON."""

import json
import math
import sys
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from itertools import islice
from typing import Any

from namerec_core.cli.printing import print_table
from namerec_core.errors import UsageError
from namerec_core.export.flat_files import write_for_spreadsheet

_SHOWN_ROWS, _SHOWN_CHARACTERS = 200, 100

Rows = Iterator[tuple[Any, ...]]


def print_rows(columns: Sequence[str], rows: Rows, kind: str) -> None:
    if kind == "csv":
        write_for_spreadsheet(sys.stdout, columns, rows, line_end="\n")
    elif kind == "json":
        _print_json(columns, rows)
    else:
        _print_aligned(columns, rows)


def _print_aligned(columns: Sequence[str], rows: Rows) -> None:
    def shown(value: object) -> str:
        text = "" if value is None else str(round(value, 4) if isinstance(value, float) else value)
        return text if len(text) <= _SHOWN_CHARACTERS else text[: _SHOWN_CHARACTERS - 1] + "…"

    print_table(columns, ([*map(shown, row)] for row in islice(rows, _SHOWN_ROWS)))
    if next(rows, None):
        print(f"namerec: these are the first {_SHOWN_ROWS} rows; --format csv or json prints all", file=sys.stderr)


def _print_json(columns: Sequence[str], rows: Rows) -> None:
    if len(set(columns)) < len(columns):
        raise UsageError("two columns of the result have one name, which JSON cannot hold; rename one with AS")
    opening = "["
    for row in rows:
        print(opening, json.dumps(_plain(dict(zip(columns, row, strict=True))), ensure_ascii=False), end="")
        opening = ",\n "
    print("[]" if opening == "[" else " ]")


def _plain(value: object) -> object:
    """In the types that JSON has. It has no infinity, and only text for keys."""
    match value:
        case None | int() | str():
            return value
        case float() | Decimal():
            return float(value) if math.isfinite(value) else None
        case list() | tuple():
            return list(map(_plain, value))
        case dict():
            return {str(_plain(key)): _plain(item) for key, item in value.items()}
    return value.isoformat() if isinstance(value, date) else str(value)
