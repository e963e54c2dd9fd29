"""Rows by the values of one column, without Spark."""

from collections.abc import Collection, Sequence

from pyarrow import compute

from namerec_core.analysis.tables import Tables
from namerec_core.storage.schemas import Row


def rows_with(tables: Tables, table: str, column: str, values: Collection[str], columns: Sequence[str]) -> list[Row]:
    """None, where the tables' format is older than that table."""
    if not values or table not in tables.names:
        return []
    rows: list[Row] = tables.dataset(table).to_table(list(columns), compute.field(column).isin(values)).to_pylist()
    return rows
