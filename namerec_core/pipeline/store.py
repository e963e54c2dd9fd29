"""The Delta tables under one folder, for the one command that may write them."""

import uuid
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property, reduce
from operator import and_
from typing import TypeVar

from delta import DeltaTable
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import StructType

from namerec_core.pipeline.frames import from_driver
from namerec_core.pipeline.schemas import as_table, ddl, schema
from namerec_core.pipeline.scratch import Scratch, spark_path
from namerec_core.storage.lock import Lock
from namerec_core.storage.pins import latest_version, read_pins, write_pins
from namerec_core.storage.schemas import Row, definition, table_names
from namerec_core.storage.table_format import WORK_FOLDER, claim_folder, has_finished_graph

T = TypeVar("T")

CRAWL_TABLES = ("pages", "fetches", "inputs", "file_urls", "rejects", "skipped", "removals")
FINDING_TABLES = ("page_claims", "extractions", "citations", "career_facts", "title_mentions", "mentions")
"""A row in one of the first two vouches for the page's rows in the others."""
RESULT_TABLES = tuple(table for table in table_names() if table != "runs")

_PROPERTIES = {
    # Statistics on later columns would copy page text into the log.
    "delta.dataSkippingNumIndexedCols": "2",
    # A cluster's default must not switch on what other readers cannot read.
    "delta.enableDeletionVectors": "false",
}
_TABLES_AT_ONCE = 3


def each(function: Callable[[T], object], items: Iterable[T]) -> None:
    """Side by side, since planning and committing a small write keep only one core busy."""
    with ThreadPoolExecutor(_TABLES_AT_ONCE) as pool:
        list(pool.map(function, items))


def _holds(rows: DataFrame, keys: DataFrame) -> bool:
    return not rows.join(keys, keys.columns, "left_semi").isEmpty()


class Store:
    def __init__(self, spark: SparkSession, folder: str, lock: Lock) -> None:
        self.spark, self.folder, self._lock = spark, folder, lock
        self.scratch = Scratch(spark, f"{folder}/{WORK_FOLDER}")
        self.stored_format = claim_folder(folder)
        self._pinned_here: set[str] = set()
        lock.on_loss = spark.sparkContext.cancelAllJobs
        versions = {table: self.version(table) for table in table_names()}
        # Delta runs Spark jobs even to find that a table is empty.
        self._unwritten = {table for table, version in versions.items() if not version}
        each(self._create, (table for table, version in versions.items() if version is None))
        if lock.was_taken_over:
            self._fence()

    def read(self, table: str) -> DataFrame:
        if table in self._unwritten:
            return self.rows(table, []).limit(0)
        return self.spark.read.format("delta").load(self._path(table))

    def as_seen(self, table: str) -> DataFrame:
        """As readers see it, which is without what this command, or one that died, has written."""
        if not self.has_unseen_commits(table):
            return self.read(table)
        version = read_pins(self.folder).versions[table]
        rows = self.rows(table, []).limit(0)
        if not version:
            return rows
        old = self.spark.read.format("delta").option("versionAsOf", version).load(self._path(table))
        return rows.unionByName(old, allowMissingColumns=True)  # it may be from before a migration

    def has_unseen_commits(self, table: str) -> bool:
        return read_pins(self.folder).versions.get(table) not in (None, self.version(table))

    def lookup(self, table: str, column: str, values: Collection[str], columns: Sequence[str]) -> list[Row]:
        return self.rows_with(self.read(table), column, values, columns) if values else []

    def rows_with(self, rows: DataFrame, column: str, values: Collection[str], columns: Sequence[str]) -> list[Row]:
        """The few that have one of the values in that column."""
        wanted = from_driver(self.spark, ({column: value} for value in values), f"{column} string")
        found: list[Row] = rows.join(F.broadcast(wanted), column, "left_semi").select(*columns).toArrow().to_pylist()
        return found

    def rows(self, table: str, rows: Iterable[Row]) -> DataFrame:
        return from_driver(self.spark, rows, ddl(table))

    @cached_property
    def runs(self) -> list[Row]:
        """For this command's stages to add to. We hold the lock, so a run that is still running has died."""
        rows: list[Row] = self.read("runs").replace("running", "interrupted", ["status"]).toArrow().to_pylist()
        return rows

    def version(self, table: str) -> int | None:
        return latest_version(f"{self.folder}/{table}")

    def is_unwritten(self, table: str) -> bool:
        return table in self._unwritten

    @contextmanager
    def unseen(self, tables: Iterable[str]) -> Iterator[None]:
        """Readers see these tables as they were, until this block, or the one around it, has run to its end."""
        ours, pins = set(tables) - self._pinned_here, read_pins(self.folder)
        if "people" not in pins.versions:
            pins.had_graph = has_finished_graph(self.folder)
        # A pin that is there already is from a command that died.
        pins.versions |= {table: self.version(table) or 0 for table in sorted(ours - pins.versions.keys())}
        write_pins(self.folder, pins)
        self._pinned_here |= ours
        yield
        self._lock.check()
        self._pinned_here -= ours
        pins = read_pins(self.folder)
        pins.versions = {table: version for table, version in pins.versions.items() if table not in ours}
        write_pins(self.folder, pins)

    def replace(
        self, table: str, keys: DataFrame, rows: DataFrame | None = None, *, doc_ids: tuple[str, str] | None = None
    ) -> None:
        """In one commit, delete the rows that match one of `keys` and add `rows`. Doing it twice is harmless.

        `doc_ids` is the range that the keys lie in, which lets Delta skip the other files.
        """
        in_range = F.col("old.doc_id").between(*doc_ids) if doc_ids else F.lit(True)
        if table in self._unwritten or not _holds(self.read(table).alias("old").where(in_range), keys):
            if rows is not None and not rows.isEmpty():
                self._write(table, rows, "append")
            return
        # New rows have no key, so they match nothing and are inserted.
        changes = keys.distinct().select(F.struct(*keys.columns).alias("key"))
        if rows is not None:
            changes = changes.unionByName(as_table(rows, table), allowMissingColumns=True)
        matches = reduce(and_, (F.col(f"old.{column}") == F.col(f"new.key.{column}") for column in keys.columns))
        merge = self.delta(table).alias("old").merge(changes.alias("new"), matches & in_range).whenMatchedDelete()
        if rows is not None:
            values = {column: F.col(f"new.{column}") for column in schema(table).names}
            merge = merge.whenNotMatchedInsert(F.col("new.key").isNull(), dict(values))
        merge.execute()

    def drop_findings(self, pages: DataFrame, *, doc_ids: tuple[str, str] | None = None) -> None:
        """What vouches for a page's findings goes before they do."""
        for tables in (FINDING_TABLES[:1], FINDING_TABLES[1:2], FINDING_TABLES[2:]):
            each(lambda table: self.replace(table, pages, doc_ids=doc_ids), tables)

    def append(self, table: str, rows: DataFrame) -> None:
        self._write(table, rows, "append")

    def overwrite(self, table: str, rows: DataFrame) -> None:
        self._write(table, rows, "append" if table in self._unwritten else "overwrite")

    def add_missing_columns(self, table: str) -> None:
        present = self.spark.read.format("delta").load(self._path(table)).columns
        if missing := [field for field in schema(table) if field.name not in present]:
            self._lock.check()
            empty = self.spark.createDataFrame([], StructType(missing))
            empty.write.format("delta").mode("append").option("mergeSchema", True).save(self._path(table))

    def set_properties(self, table: str, properties: Mapping[str, str]) -> None:
        """Keys and values are our own."""
        self._lock.check()
        pairs = ", ".join(f"'{key}' = '{value}'" for key, value in properties.items())
        self.spark.sql(f"ALTER TABLE delta.`{self._path(table).replace('`', '``')}` SET TBLPROPERTIES ({pairs})")

    def delta(self, table: str) -> DeltaTable:
        """For a change that follows at once."""
        self._lock.check()
        return DeltaTable.forPath(self.spark, self._path(table))

    def _fence(self) -> None:
        """Delta refuses a commit if the metadata has changed since its job began, as the last holder's would have."""
        each(lambda table: self.set_properties(table, {"namerec.writer": uuid.uuid4().hex}), table_names())

    def _write(self, table: str, rows: DataFrame, mode: str) -> None:
        self._lock.check()
        self._unwritten.discard(table)
        as_table(rows, table).write.format("delta").mode(mode).save(self._path(table))

    def _create(self, table: str) -> None:
        builder = DeltaTable.create(self.spark).location(self._path(table)).addColumns(schema(table))
        for key, value in _PROPERTIES.items():
            builder = builder.property(key, value)
        builder.comment(f"One row per {definition(table)['one_row_per']}.").execute()

    def _path(self, table: str) -> str:
        return spark_path(f"{self.folder}/{table}")
