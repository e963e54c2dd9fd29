"""The tables for a command that writes a few small ones, and so needs no Spark. It keeps the rules of `Store`."""

import os
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import pyarrow as pa
from deltalake import DeltaTable, write_deltalake
from deltalake.exceptions import DeltaError
from pyarrow import fs

from namerec_core.errors import NamerecError
from namerec_core.storage.files import filesystem
from namerec_core.storage.lock import Lock, locked
from namerec_core.storage.pins import latest_version, read_pins, write_pins
from namerec_core.storage.schemas import Row, table_names
from namerec_core.storage.table_format import TABLE_FORMAT, stored_format

_ROWS_AT_ONCE = 2048


class DirectStore:
    def __init__(self, folder: str, lock: Lock) -> None:
        self.folder, self._lock = folder, lock
        if lock.was_taken_over:  # as `Store._fence`
            for table in table_names():
                writer = {"namerec.writer": uuid.uuid4().hex}
                self._delta(table).alter.set_table_properties(writer, raise_if_not_exists=False)

    def rows(self, table: str, columns: Sequence[str] = ()) -> Iterator[Row]:
        system, path = filesystem(f"{self.folder}/{table}")
        dataset = self._delta(table).to_pyarrow_dataset(filesystem=fs.SubTreeFileSystem(path, system))
        for batch in dataset.to_batches(columns=list(columns) or None, batch_size=_ROWS_AT_ONCE, fragment_readahead=1):
            yield from batch.to_pylist()

    def overwrite(self, table: str, rows: Iterable[Row]) -> None:
        delta = self._delta(table)
        content = pa.Table.from_pylist(list(rows), pa.schema(delta.schema().to_arrow()))
        self._lock.check()
        write_deltalake(delta, content, mode="overwrite")

    def overwrite_as_one(self, tables: Mapping[str, Iterable[Row]]) -> None:
        """Readers see all of these change, or none."""
        pins = read_pins(self.folder)
        # A pin that is there already is from a command that died.
        pins.versions = {table: self._delta(table).version() for table in tables} | pins.versions
        self._lock.check()
        write_pins(self.folder, pins)
        for table, rows in tables.items():
            self.overwrite(table, rows)
        self._lock.check()
        pins.versions = {table: version for table, version in pins.versions.items() if table not in tables}
        write_pins(self.folder, pins)

    def _delta(self, table: str) -> DeltaTable:
        # Unlike Spark and pyarrow, delta-rs wants a second word before it uses an endpoint without TLS.
        is_plain = os.environ.get("AWS_ENDPOINT_URL", "").startswith("http://")
        return DeltaTable(f"{self.folder}/{table}", storage_options={"allow_http": "true"} if is_plain else None)


def is_current(folder: str) -> bool:
    """If not, Spark must first migrate the tables, or make those that are missing."""
    versions = (latest_version(f"{folder}/{table}") for table in table_names())
    return stored_format(folder) == TABLE_FORMAT and None not in versions


@contextmanager
def opened_directly(folder: str) -> Iterator[DirectStore]:
    with locked(folder) as lock:
        try:
            yield DirectStore(folder, lock)
        except DeltaError as error:
            lock.check()
            raise NamerecError(f"{folder}: {error}") from error
