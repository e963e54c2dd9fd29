"""The tables of schemas/, for Spark."""

from functools import cache
from typing import cast

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import to_arrow_schema
from pyspark.sql.types import StructField, StructType

from namerec_core.storage.schemas import definition


def ddl(table: str, *only: str) -> str:
    columns = definition(table)["columns"]
    return ", ".join(f"`{name}` {columns[name]['type']}" for name in only or columns)


def list_of(columns: str) -> str:
    """The type of a column that holds many such rows."""
    return f"array<struct<{columns}>>"


@cache
def struct(columns: str) -> StructType:
    return cast(StructType, StructType.fromDDL(columns))


def arrow_schema(columns: StructType) -> pa.Schema:
    return to_arrow_schema(columns, timezone="UTC")


@cache
def schema(table: str) -> StructType:
    columns = definition(table)["columns"]
    types = struct(ddl(table))
    return StructType([StructField(f.name, f.dataType, True, {"comment": columns[f.name]["meaning"]}) for f in types])


def as_table(rows: DataFrame, table: str) -> DataFrame:
    """Just the table's columns, in its order and with its types."""
    return rows.select(*(F.col(field.name).cast(field.dataType) for field in schema(table)))
