"""The tables of schemas/, for Spark."""

from functools import cache
from typing import cast

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import StructField, StructType

from namerec_core.storage.schemas import definition


def ddl(table: str) -> str:
    return ", ".join(f"`{name}` {column['type']}" for name, column in definition(table)["columns"].items())


def struct(columns: str) -> StructType:
    return cast(StructType, StructType.fromDDL(columns))


@cache
def schema(table: str) -> StructType:
    columns = definition(table)["columns"]
    types = struct(ddl(table))
    return StructType([StructField(f.name, f.dataType, True, {"comment": columns[f.name]["meaning"]}) for f in types])


def as_table(rows: DataFrame, table: str) -> DataFrame:
    """Just the table's columns, in its order and with its types."""
    return rows.select(*(F.col(field.name).cast(field.dataType) for field in schema(table)))
