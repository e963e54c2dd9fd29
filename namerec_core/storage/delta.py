"""One Delta table, for its only writer. delta-rs keeps the log, so Spark needs no more than Parquet."""

import json
import os
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import CommitProperties, DeltaTable, Schema
from deltalake.transaction import AddAction, RemoveAction
from pyarrow import fs

from namerec_core.errors import NamerecError
from namerec_core.storage.column_types import arrow_schema, described
from namerec_core.storage.files import filesystem
from namerec_core.storage.pins import latest_version
from namerec_core.storage.schemas import Row, ddl, definition

# Statistics on later columns would copy page text into the log.
_N_INDEXED_COLUMNS = 2
_PROPERTIES = {"delta.dataSkippingNumIndexedCols": str(_N_INDEXED_COLUMNS), "delta.checkpointInterval": "10"}
# A commit that we did not make is from a run that has taken the lock over.
_NO_RETRY = CommitProperties(max_commit_retries=0)
_ROWS_AT_ONCE, _REQUESTS_AT_ONCE = 2048, 16


class DataFile(NamedTuple):
    name: str
    size: int
    n_rows: int | None
    first_doc_id: str | None
    last_doc_id: str | None

    def may_hold(self, first: str, last: str) -> bool:
        return (self.first_doc_id or first) <= last and first <= (self.last_doc_id or last)


def open_delta(location: str, version: int | None = None) -> DeltaTable:
    return DeltaTable(location, version, storage_options=_storage_options())


class Table:
    def __init__(self, folder: str, name: str, check_lock: Callable[[], None]) -> None:
        """Makes the table if there is none."""
        self.location, self._name, self._check_lock = f"{folder}/{name}", name, check_lock
        self._system, self._path = filesystem(self.location)
        self._delta = self._created() if latest_version(self.location) is None else open_delta(self.location)
        if self._delta.protocol().min_reader_version > 1:
            cause = "another program has switched on a Delta feature, such as deletion vectors or column mapping"
            raise NamerecError(f"{self.location}: {cause}; drop it with ALTER TABLE ... DROP FEATURE")

    @property
    def version(self) -> int:
        return self._delta.version()

    def files(self, version: int | None = None) -> list[DataFile]:
        delta = self._delta if version in (None, self.version) else open_delta(self.location, version)
        columns = ("size_bytes", "num_records", "min.doc_id", "max.doc_id")
        added = pa.table(delta.get_add_actions(flatten=True)).to_pylist()
        return [DataFile(unquote(one["path"]), *map(one.get, columns)) for one in added]

    def rows(self, columns: Sequence[str] = ()) -> Iterator[Row]:
        dataset = self._delta.to_pyarrow_dataset(filesystem=fs.SubTreeFileSystem(self._path, self._system))
        for batch in dataset.to_batches(columns=list(columns) or None, batch_size=_ROWS_AT_ONCE, fragment_readahead=1):
            yield from batch.to_pylist()

    def overwrite(self, rows: Iterable[Row]) -> None:
        name, content = _new_name(), pa.Table.from_pylist(list(rows), arrow_schema(ddl(self._name)))
        pq.write_table(content, f"{self._path}/{name}", filesystem=self._system, compression="zstd")
        self._commit([self._added(name, changes_data=True)], self.files(), changes_data=True)

    def swap(self, old: Sequence[DataFile], new: Sequence[str], *, changes_data: bool = True) -> None:
        """In one commit. `new` are Parquet files on the same file system, which are moved here."""

        def moved(location: str) -> AddAction | None:
            self._system.move(filesystem(location)[1], f"{self._path}/{(name := _new_name())}")
            return self._added(name, changes_data=changes_data)

        self._check_lock()
        with ThreadPoolExecutor(_REQUESTS_AT_ONCE) as pool:
            self._commit(pool.map(moved, new), old, changes_data=changes_data)

    def add_missing_columns(self) -> None:
        present = {field.name for field in self._delta.schema().fields}
        if missing := [field for field in self._schema().fields if field.name not in present]:
            self._check_lock()
            self._delta.alter.add_columns(missing, commit_properties=_NO_RETRY)

    def set_properties(self, properties: Mapping[str, str]) -> None:
        if not properties.items() <= self._delta.metadata().configuration.items():
            self._check_lock()
            self._delta.alter.set_table_properties(dict(properties), False, commit_properties=_NO_RETRY)

    def fence(self) -> None:
        """Whoever opened the table before this can no longer commit."""
        self.set_properties({"namerec.writer": uuid.uuid4().hex})

    def checkpoint(self) -> None:
        self._check_lock()
        self._delta.create_checkpoint()

    def vacuum(self, keep_hours: int) -> None:
        self._check_lock()
        # The check protects concurrent writers, and the lock rules those out.
        self._delta.vacuum(keep_hours, dry_run=False, enforce_retention_duration=False, full=True)

    def _commit(self, added: Iterable[AddAction | None], old: Sequence[DataFile], *, changes_data: bool) -> None:
        removed = (RemoveAction(file.name, changes_data, _now_ms(), file.size, {}) for file in old)
        actions: list[AddAction | RemoveAction] = [*filter(None, added), *removed]
        if actions:
            self._check_lock()
            version = self.version
            self._delta.create_write_transaction(actions, "append", self._delta.schema(), commit_properties=_NO_RETRY)
            self._delta.load_as_version(version + 1)

    def _added(self, name: str, *, changes_data: bool) -> AddAction | None:
        """None for a file without rows, which is deleted."""
        with self._system.open_input_file(f"{self._path}/{name}") as file:
            size, footer = file.size(), pq.read_metadata(file)
        if footer.num_rows:
            return AddAction(name, size, {}, _now_ms(), changes_data, json.dumps(_statistics(footer)))
        self._system.delete_file(f"{self._path}/{name}")
        return None

    def _schema(self) -> Schema:
        schema, columns = described(ddl(self._name)), definition(self._name)["columns"]
        for field in schema["fields"]:
            field["metadata"] = {"comment": columns[field["name"]]["meaning"]}
        return Schema.from_json(json.dumps(schema))

    def _created(self) -> DeltaTable:
        return DeltaTable.create(
            self.location,
            self._schema(),
            description=f"One row per {definition(self._name)['one_row_per']}.",
            configuration=_PROPERTIES,
            storage_options=_storage_options(),
        )


def _statistics(footer: pq.FileMetaData) -> dict[str, Any]:
    found: dict[str, Any] = {"numRecords": footer.num_rows, "minValues": {}, "maxValues": {}, "nullCount": {}}
    for number in range(_N_INDEXED_COLUMNS):
        column = footer.schema.column(number)
        groups = [footer.row_group(group).column(number).statistics for group in range(footer.num_row_groups)]
        is_text = column.logical_type.type == "STRING" and column.path == column.name
        if is_text and all(group and group.has_min_max and group.has_null_count for group in groups):
            found["minValues"][column.name] = min(group.min for group in groups)
            found["maxValues"][column.name] = max(group.max for group in groups)
            found["nullCount"][column.name] = sum(group.null_count for group in groups)
    return found


def _storage_options() -> dict[str, str] | None:
    """Unlike Spark and pyarrow, delta-rs wants a second word before it uses an endpoint without TLS."""
    return {"allow_http": "true"} if os.environ.get("AWS_ENDPOINT_URL", "").startswith("http://") else None


def _new_name() -> str:
    return f"part-{uuid.uuid4()}.zstd.parquet"


def _now_ms() -> int:
    return time.time_ns() // 1_000_000
