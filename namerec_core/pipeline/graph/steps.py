"""What the steps of the last build gave, as Parquet files, so that the next does only what has changed."""

import uuid
from collections.abc import Sequence

from pyspark.sql import DataFrame
from pyspark.sql.types import StructType

from namerec_core.pipeline.graph.scopes import EVERYTHING, Scope, Update
from namerec_core.pipeline.scratch import Scratch, files_holding, n_rows, read_parquet
from namerec_core.pipeline.store import Store
from namerec_core.storage.files import delete_file, move, names_in, read_small, write_small
from namerec_core.storage.table_format import STEPS_FOLDER


class Steps:
    def __init__(self, store: Store, going_on_from: str | None) -> None:
        """They are used only if the build that left them was the one of that state. Else all is done again."""
        self._spark, self._lock, self._folder = store.spark, store.lock, f"{store.folder}/{STEPS_FOLDER}"
        self._scratch, self._state_file = store.scratch.below("graph"), f"{self._folder}/_state"
        self._replaced: list[str] = []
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
        return read_parquet(self._spark, self._files(name), schema)

    def has(self, name: str) -> bool:
        return bool(self._files(name))

    def update(self, name: str, scope: Scope, rows: DataFrame) -> Update:
        """`rows` take the place of the step's rows in `scope`. Only files that hold such a row are written again."""
        files, schema = self._files(name), rows.schema
        replaced = files
        if files and scope.keys is not None:
            names = files_holding(read_parquet(self._spark, files, schema), scope.keys)
            replaced = [file for file in files if file.rpartition("/")[2] in names]
        old, came = read_parquet(self._spark, replaced, schema), self._add(name, rows)
        if replaced and scope.keys is not None:
            self._add(name, scope.outside(old))
        self._replaced += replaced
        went = None if self.is_from_nothing else scope.of(old)
        return Update(self.stored(name, schema), read_parquet(self._spark, came, schema), went)

    def finish(self, state: str) -> None:
        self._lock.check()
        for file in self._replaced:
            delete_file(file)
        write_small(self._state_file, state)
        self._scratch.clear()

    def _files(self, name: str) -> list[str]:
        files = {f"{self._folder}/{name}/{file}" for file in names_in(f"{self._folder}/{name}")}
        return sorted(files.difference(self._replaced))

    def _add(self, name: str, rows: DataFrame) -> Sequence[str]:
        written = [file for file in self._scratch.below(uuid.uuid4().hex).write(rows) if n_rows(file)]
        self._lock.check()
        return [move(file, f"{self._folder}/{name}") for file in written]
