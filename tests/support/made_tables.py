"""Delta tables from rows of our own, with the columns of schemas/ and without Spark."""

import re

import pyarrow as pa
from deltalake import write_deltalake

from namerec_core.analysis.query import connect
from namerec_core.storage.schemas import definition
from namerec_core.storage.table_format import mark_format, mark_graph


def made_tables(folder, **tables):
    """Just these tables, as a finished graph. Columns that a row lacks are null."""
    folder.mkdir(exist_ok=True)
    mark_format(str(folder))
    mark_graph(str(folder), "made")
    for name, rows in tables.items():
        write_deltalake(folder / name, pa.Table.from_pylist(rows, _schema(name)), mode="overwrite")
    return folder


def _schema(table):
    columns = ", ".join(
        f'NULL::{_in_duckdb(x["type"])} AS "{name}"' for name, x in definition(table)["columns"].items()
    )
    with connect() as connection:
        return connection.sql(f"SELECT {columns}").to_arrow_table().schema


def _in_duckdb(spark_type):
    """array<struct<a:int>> is struct("a" int)[]."""
    written, n = re.sub(r"(\w+):", r'"\1" ', spark_type.replace("timestamp", "timestamptz")), 1
    while n:
        written, n = re.subn(
            r"(\w+)<([^<>]*)>", lambda x: f"{x[2]}[]" if x[1] == "array" else f"{x[1]}({x[2]})", written
        )
    return written
