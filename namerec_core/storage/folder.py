"""The tables under one folder, for the one command that may write them. This needs no Spark."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property

from deltalake.exceptions import DeltaError

from namerec_core.errors import NamerecError
from namerec_core.storage.delta import Table
from namerec_core.storage.lock import Lock, locked
from namerec_core.storage.pins import read_pins, write_pins
from namerec_core.storage.schemas import Row, table_names
from namerec_core.storage.table_format import claim_folder, has_finished_graph


class TableFolder:
    def __init__(self, folder: str, lock: Lock) -> None:
        self.folder, self.lock = folder, lock
        self.stored_format = claim_folder(folder)
        self.tables = {name: Table(folder, name, lock.check) for name in table_names()}
        self._pinned_here: set[str] = set()
        if lock.was_taken_over:
            for table in self.tables.values():
                table.fence()

    @cached_property
    def runs(self) -> list[Row]:
        """For this command's stages to add to. We hold the lock, so a run that is still running has died."""
        rows = self.tables["runs"].rows()
        return [row | {"status": "interrupted"} if row["status"] == "running" else row for row in rows]

    def is_empty(self, table: str) -> bool:
        return not self.tables[table].files()

    def has_unseen_commits(self, table: str) -> bool:
        return read_pins(self.folder).versions.get(table) not in (None, self.tables[table].version)

    @contextmanager
    def unseen(self, tables: Iterable[str]) -> Iterator[None]:
        """Readers see these tables as they were, until this block, or the one around it, has run to its end."""
        ours, pins = set(tables) - self._pinned_here, read_pins(self.folder)
        if "people" not in pins.versions:
            pins.had_graph = has_finished_graph(self.folder)
        # A pin that is there already is from a command that died.
        pins.versions |= {table: self.tables[table].version for table in sorted(ours - pins.versions.keys())}
        self.lock.check()
        write_pins(self.folder, pins)
        self._pinned_here |= ours
        yield
        self.lock.check()
        self._pinned_here -= ours
        pins = read_pins(self.folder)
        pins.versions = {table: version for table, version in pins.versions.items() if table not in ours}
        write_pins(self.folder, pins)


@contextmanager
def writing_to(folder: str) -> Iterator[Lock]:
    with locked(folder) as lock:
        try:
            yield lock
        except DeltaError as error:
            lock.check()
            raise NamerecError(f"{folder}: {error}") from error
