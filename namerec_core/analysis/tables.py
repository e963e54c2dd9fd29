from collections.abc import Iterator
from pathlib import Path

from pyarrow import RecordBatch
from pyarrow.dataset import Dataset
from pyarrow.fs import SubTreeFileSystem

from namerec_core.errors import UsageError
from namerec_core.storage.delta import open_delta
from namerec_core.storage.files import absolute, filesystem
from namerec_core.storage.pins import latest_version, read_pins
from namerec_core.storage.schemas import Row, table_names
from namerec_core.storage.table_format import check_format, has_finished_graph

_ROWS_AT_ONCE = 2048


class Tables:
    """The Delta tables under one folder, through delta-rs, as the last command that finished left them."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = absolute(folder)
        check_format(self.folder, must_exist=True)
        before, state = None, self._state()
        while state != before:  # a writer may start or finish while the tables are looked at
            before, state = state, self._state()
        self._versions, self.has_graph = state

    @property
    def names(self) -> list[str]:
        """Tables of an older format lack some."""
        return list(self._versions)

    def dataset(self, table: str) -> Dataset:
        if table not in self._versions:
            raise UsageError(f"{table}: no such table; there are {', '.join(self.names)}")
        location = f"{self.folder}/{table}"
        system, path = filesystem(location)
        # Arrow's threads read ahead, also after a query has ended. With delta-rs's own file system they call into
        # Python, which aborts or hangs the process if the interpreter is exiting.
        files = SubTreeFileSystem(path, system)
        return open_delta(location, self._versions[table]).to_pyarrow_dataset(filesystem=files)

    def rows(self, table: str, *columns: str) -> Iterator[Row]:
        for batch in self.batches(table, *columns):
            yield from batch.to_pylist()

    def batches(self, table: str, *columns: str) -> Iterator[RecordBatch]:
        """File by file: a scan of the whole table would read ahead of a slow caller, without a limit."""
        dataset = self.dataset(table)
        for file in dataset.get_fragments():
            yield from file.to_batches(dataset.schema, columns=list(columns) or None, batch_size=_ROWS_AT_ONCE)

    def rows_if_any(self, table: str, *columns: str) -> Iterator[Row]:
        """None, where the tables' format is older than that table."""
        return self.rows(table, *columns) if table in self._versions else iter(())

    def has_unseen_writes(self, table: str) -> bool:
        """By a command that is running, has died, or finished after these tables were opened."""
        return latest_version(f"{self.folder}/{table}") != self._versions.get(table)

    def _state(self) -> tuple[dict[str, int], bool]:
        pins = read_pins(self.folder)
        versions = {name: pins.versions.get(name) for name in table_names()}
        versions |= {name: latest_version(f"{self.folder}/{name}") for name in versions.keys() - pins.versions.keys()}
        has_graph = pins.had_graph if "people" in pins.versions else has_finished_graph(self.folder)
        return {name: version for name, version in versions.items() if version is not None}, has_graph
