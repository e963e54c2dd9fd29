"""What the steps of the last build gave, as Parquet files, so that the next does only what has changed."""

import uuid
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from pyspark.sql import DataFrame
from pyspark.sql.types import StructType

from namerec_core.pipeline.deleting import Deletion
from namerec_core.pipeline.graph.scopes import EVERYTHING, Scope, Update
from namerec_core.pipeline.scratch import Scratch, n_rows, read_parquet
from namerec_core.pipeline.store import Store
from namerec_core.storage.files import children, delete_file, move, read_small, stat, write_small
from namerec_core.storage.table_format import STEPS_FOLDER


class Steps:
    def __init__(self, store: Store, going_on_from: str | None) -> None:
        """They are used only if the build that left them was the one of that state. Else all is done again."""
        self._spark, self._lock, self._folder = store.spark, store.lock, f"{store.folder}/{STEPS_FOLDER}"
        self._scratch, self._state_file = store.scratch.below("graph"), f"{self._folder}/_state"
        self._replaced: set[str] = set()
        self.is_from_nothing = not going_on_from or read_small(self._state_file) != going_on_from
        delete_file(self._state_file)
        if self.is_from_nothing:
            Scratch(self._spark, self._folder).clear()

    def keep(self, rows: DataFrame) -> DataFrame:
        """For this build alone."""
        return self._scratch.keep(uuid.uuid4().hex, rows)

    def fixed(self, scope: Scope) -> Scope:
        """Computed once. Spark then knows how small it is, and filters by it without a shuffle."""
        return scope if scope.keys is None else Scope(self.keep(scope.keys.distinct()))

    def scope(self, keys: DataFrame) -> Scope:
        return EVERYTHING if self.is_from_nothing else self.fixed(Scope(keys))

    def compared(self, now: DataFrame, before: DataFrame) -> Update:
        return Update(now, now, None if self.is_from_nothing else before)

    def looked_up(self, rows: DataFrame, table: DataFrame, column: str) -> DataFrame:
        """A left join, which leaves most of a large table unshuffled."""
        return rows.join(self.scope(rows.select(column)).of(table), column, "left")

    def stored(self, name: str, schema: StructType) -> DataFrame:
        return read_parquet(self._spark, list(self._files(name)), schema)

    def has(self, name: str) -> bool:
        return bool(self._files(name))

    def update(self, name: str, scope: Scope, rows: DataFrame) -> Update:
        """`rows` take the place of the step's rows in `scope`. Only files that hold such a row are written again."""
        files, schema = self._files(name), rows.schema
        with ThreadPoolExecutor(1) as pool:  # the driver copies files while Spark computes
            removing = pool.submit(self._remove, name, files, schema, scope)
            came = self._add(name, self._scratch.below(uuid.uuid4().hex).write(rows))
            went = removing.result()
        before = None if self.is_from_nothing else read_parquet(self._spark, went, schema)
        return Update(self.stored(name, schema), read_parquet(self._spark, came, schema), before)

    def finish(self, state: str) -> None:
        self._lock.check()
        for file in self._replaced:
            delete_file(file)
        write_small(self._state_file, state)
        self._scratch.clear()

    def _remove(self, name: str, files: dict[str, int], schema: StructType, scope: Scope) -> list[str]:
        """Returns files with the rows that were in `scope`. They can be read until `finish`."""
        if scope.keys is None:
            self._replaced.update(files)
            return list(files)
        deletion = Deletion(files, schema, scope.keys, self._scratch)
        self._add(name, deletion.rest())
        self._replaced.update(deletion.touched)
        return deletion.deleted()

    def _files(self, name: str) -> dict[str, int]:
        """Each with its size."""
        found = children(folder) if stat(folder := f"{self._folder}/{name}") else ()
        return {file.location: file.size for file in found if file.location not in self._replaced}

    def _add(self, name: str, files: Sequence[str]) -> list[str]:
        self._lock.check()
        return [move(file, f"{self._folder}/{name}") for file in files if n_rows(file)]
