"""SQL on the tables, without a JVM."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import duckdb

from namerec_core.analysis.tables import Tables

_ROWS_AT_ONCE = 2048


def open_tables(path: str | Path) -> duckdb.DuckDBPyConnection:
    """A DuckDB connection with a read-only view of each table, as the last command that finished left it."""
    tables = Tables(path)
    connection = connect()
    for table in tables.names:
        connection.register(table, tables.dataset(table))
    return connection


def connect(**settings: str) -> duckdb.DuckDBPyConnection:
    # delta-rs reads the tables, because DuckDB would download its own Delta reader.
    connection = duckdb.connect(config={"autoinstall_known_extensions": False, **settings})
    connection.execute("SET GLOBAL TimeZone = 'UTC'")
    return connection


def fetched(result: duckdb.DuckDBPyConnection) -> Iterator[tuple[Any, ...]]:
    while batch := result.fetchmany(_ROWS_AT_ONCE):
        yield from batch
