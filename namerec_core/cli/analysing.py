import json
import math
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from itertools import islice
from typing import Any

import duckdb

from namerec_core.analysis.query import open_tables
from namerec_core.analysis.tables import Tables
from namerec_core.cli.printing import print_table
from namerec_core.errors import UsageError
from namerec_core.export.flat_files import write_for_spreadsheet

_SHOWN_ROWS, _SHOWN_CHARACTERS, _ROWS_AT_ONCE = 200, 100, 2048

Rows = Iterator[tuple[Any, ...]]


def query(arguments: Namespace) -> None:
    printers: dict[str, Callable[[Sequence[str], Rows], None]] = {
        "table": _print_aligned,
        "csv": lambda columns, rows: write_for_spreadsheet(sys.stdout, columns, rows, line_end="\n"),
        "json": _print_json,
    }
    with open_tables(arguments.tables) as tables:
        try:
            if not tables.extract_statements(arguments.sql):
                raise UsageError("the query is empty; try 'SHOW TABLES'")
            columns = [column[0] for column in tables.execute(arguments.sql).description]
            printers[arguments.format](columns, _rows(tables))
        except duckdb.Error as error:
            has_no_table = isinstance(error, duckdb.CatalogException) and "Table with name" in str(error)
            hint = f"\nThe tables are {', '.join(Tables(arguments.tables).names)}" if has_no_table else ""
            raise UsageError(f"{error}{hint}") from error


def report(arguments: Namespace) -> None:
    from namerec_core.analysis.report import report

    with open_tables(arguments.tables) as tables:
        page = report(tables, title=arguments.tables)
    arguments.out.parent.mkdir(parents=True, exist_ok=True)
    arguments.out.write_text(page, "utf-8", "replace")
    print(f"report: wrote {arguments.out}")


def _rows(result: duckdb.DuckDBPyConnection) -> Rows:
    while batch := result.fetchmany(_ROWS_AT_ONCE):
        yield from batch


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
