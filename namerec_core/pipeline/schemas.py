"""The tables of schemas/, for Spark."""

from functools import cache

from pyspark.sql import DataFrame
from pyspark.sql.types import StructType

from namerec_core.storage.column_types import described
from namerec_core.storage.schemas import ddl, definition


@cache
def struct(columns: str) -> StructType:
    return StructType.fromJson(described(columns))


def schema(table: str) -> StructType:
    return struct(ddl(table))


def as_table(rows: DataFrame, table: str) -> DataFrame:
    """Just the table's columns, in its order and with its types."""
    columns = definition(table)["columns"].items()
    return rows.selectExpr(*(f"cast(`{name}` as {column['type']}) as `{name}`" for name, column in columns))
