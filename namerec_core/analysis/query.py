"""SQL on the tables, without a JVM."""

from pathlib import Path

import duckdb

from namerec_core.analysis.tables import Tables


def open_tables(path: str | Path) -> duckdb.DuckDBPyConnection:
    """A DuckDB connection with a read-only view of each table, as the last command that finished left it."""
    tables = Tables(path)
    # delta-rs reads the tables, because DuckDB would download its own Delta reader.
    connection = duckdb.connect(config={"autoinstall_known_extensions": False})
    connection.execute("SET TimeZone = 'UTC'")
    for table in tables.names:
        connection.register(table, tables.dataset(table))
    return connection
