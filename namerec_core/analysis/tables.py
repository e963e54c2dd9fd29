from collections.abc import Iterator
from typing import Any

from deltalake import DeltaTable
from deltalake.exceptions import TableNotFoundError
from pyarrow.dataset import Dataset

from namerec_core.errors import UsageError

_ROWS_AT_ONCE = 2048


class Tables:
    """The Delta tables under one folder, through delta-rs."""

    def __init__(self, folder: str) -> None:
        self.folder = folder

    def dataset(self, table: str) -> Dataset:
        try:
            return DeltaTable(f"{self.folder}/{table}").to_pyarrow_dataset()
        except TableNotFoundError:
            raise UsageError(f"{self.folder}: has no table {table}") from None

    def rows(self, table: str, *columns: str) -> Iterator[dict[str, Any]]:
        for batch in self.dataset(table).to_batches(columns=list(columns) or None, batch_size=_ROWS_AT_ONCE):
            yield from batch.to_pylist()
