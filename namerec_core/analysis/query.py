"""SQL on the tables, without a JVM."""

from pathlib import Path

import duckdb

from namerec_core.analysis.tables import Tables
from namerec_core.storage.files import absolute
from namerec_core.storage.schemas import table_names
from namerec_core.storage.table_format import check_format


def open_tables(path: str | Path) -> duckdb.DuckDBPyConnection:
    """A DuckDB connection with a read-only view of each table, as it is now."""
    tables = Tables(absolute(str(path)))
    check_format(tables.folder, must_exist=True)
    # delta-rs reads the tables, because DuckDB would download its own Delta reader.
    connection = duckdb.connect(config={"autoinstall_known_extensions": False})
    connection.execute("SET TimeZone = 'UTC'")
    for table in table_names():
        connection.register(table, tables.dataset(table))
    return connection
