"""The new graph, until it is written: for each table, the rows that take the place of those in a scope."""

from pyspark.sql import DataFrame

from namerec_core.pipeline.graph.scopes import Scope
from namerec_core.pipeline.graph.steps import Steps
from namerec_core.pipeline.schemas import as_table
from namerec_core.pipeline.store import Store, each


class Draft:
    def __init__(self, store: Store, steps: Steps) -> None:
        self.store, self._steps = store, steps
        self.scopes: dict[str, Scope] = {}
        self.rows: dict[str, DataFrame] = {}
        self._written: set[str] = set()

    def put(self, table: str, scope: Scope, rows: DataFrame) -> None:
        self.scopes[table], self.rows[table] = scope, rows

    def put_whole(self, table: str, rows: DataFrame, *key: str) -> None:
        """For a table that is quickly made. Only the rows that differ are written."""
        rows = as_table(rows, table)
        rows = rows if self._steps.is_from_nothing else self._steps.keep(rows)
        scope = self._steps.fixed(self._steps.compared(rows, self.store.read(table)).changed(*key))
        self.put(table, scope, scope.of(rows))

    def whole(self, table: str) -> DataFrame:
        """As it will be."""
        if table in self._written or table not in self.rows:
            return self.store.read(table)
        if self.scopes[table].keys is None:
            return self.rows[table]
        kept = self.scopes[table].outside(self.store.read(table))
        return kept.unionByName(self.rows[table], allowMissingColumns=True).select(kept.columns)

    def write(self, *tables: str) -> None:
        """Those tables, or else all that are not yet written. Each changes in one commit."""
        due = tables or [table for table in self.rows if table not in self._written]
        each(self._write, due)
        self._written.update(due)

    def _write(self, table: str) -> None:
        if (keys := self.scopes[table].keys) is None:
            self.store.overwrite(table, self.rows[table])
        else:
            self.store.replace(table, keys, self.rows[table])
