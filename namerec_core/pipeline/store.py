"""The Delta tables under one folder."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from operator import and_
from typing import Any

import pyarrow as pa
from delta import DeltaTable
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import to_arrow_schema

from namerec_core.pipeline.schemas import as_table, schema
from namerec_core.pipeline.scratch import Scratch, spark_path
from namerec_core.storage.schemas import definition, table_names
from namerec_core.storage.table_format import mark_format

_PROPERTIES = {
    # Statistics on later columns would copy page text into the log.
    "delta.dataSkippingNumIndexedCols": "2",
    # A cluster's default must not switch on what other readers cannot read.
    "delta.enableDeletionVectors": "false",
}


class Store:
    def __init__(self, spark: SparkSession, folder: str, check_lock: Callable[[], None]) -> None:
        self.spark, self.folder = spark, folder
        self.scratch = Scratch(spark, f"{folder}/_work")
        self._check_lock = check_lock
        # Made by this run and not written since. Delta runs Spark jobs even to find that a table is empty.
        self._unwritten: set[str] = set()
        mark_format(folder)
        with ThreadPoolExecutor() as pool:
            list(pool.map(self._create, table_names()))

    def read(self, table: str) -> DataFrame:
        if table in self._unwritten:
            return self.rows(table, []).limit(0)
        return self.spark.read.format("delta").load(self._path(table))

    def rows(self, table: str, rows: Iterable[dict[str, Any]]) -> DataFrame:
        """A few rows made on the driver. Through Arrow they need no Python worker."""
        return self.spark.createDataFrame(
            pa.Table.from_pylist(list(rows), to_arrow_schema(schema(table), timezone="UTC"))
        )

    def replace(
        self, table: str, keys: DataFrame, rows: DataFrame | None = None, *, doc_ids: tuple[str, str] | None = None
    ) -> None:
        """In one commit, delete the rows that match one of `keys` and add `rows`. Doing it twice is harmless.

        `doc_ids` is the range that the keys lie in, which lets Delta skip the other files.
        """
        self._check_lock()
        in_range = F.col("old.doc_id").between(*doc_ids) if doc_ids else F.lit(True)
        old = self.read(table).alias("old").where(in_range)
        if table in self._unwritten or old.join(keys, keys.columns, "left_semi").isEmpty():
            if rows is not None and not rows.isEmpty():
                self._write(table, rows, "append")
            return
        # New rows have no key, so they match nothing and are inserted.
        changes = keys.distinct().select(F.struct(*keys.columns).alias("key"))
        if rows is not None:
            changes = changes.unionByName(as_table(rows, table), allowMissingColumns=True)
        matches = reduce(and_, (F.col(f"old.{column}") == F.col(f"new.key.{column}") for column in keys.columns))
        merge = self._delta(table).alias("old").merge(changes.alias("new"), matches & in_range).whenMatchedDelete()
        if rows is not None:
            values = {column: F.col(f"new.{column}") for column in schema(table).names}
            merge = merge.whenNotMatchedInsert(F.col("new.key").isNull(), dict(values))
        merge.execute()

    def overwrite(self, table: str, rows: DataFrame) -> None:
        self._check_lock()
        self._write(table, rows, "append" if table in self._unwritten else "overwrite")

    def compact(self, table: str, keep_hours: float) -> None:
        """Join small files, and delete those that no version of the last `keep_hours` needs."""
        self._check_lock()
        # The check protects concurrent writers, and the lock rules those out.
        self.spark.conf.set("spark.databricks.delta.retentionDurationCheck.enabled", "false")
        self.spark.conf.set("spark.databricks.delta.optimize.maxFileSize", str(128 << 20))
        self.spark.conf.set("spark.databricks.delta.optimize.minFileSize", str(64 << 20))
        self.spark.conf.set(
            "spark.sql.sources.parallelPartitionDiscovery.parallelism", self.spark.sparkContext.defaultParallelism
        )
        self._delta(table).optimize().executeCompaction()
        self._delta(table).vacuum(keep_hours)

    def _write(self, table: str, rows: DataFrame, mode: str) -> None:
        self._unwritten.discard(table)
        as_table(rows, table).write.format("delta").mode(mode).save(self._path(table))

    def _create(self, table: str) -> None:
        if not DeltaTable.isDeltaTable(self.spark, self._path(table)):
            builder = DeltaTable.create(self.spark).location(self._path(table)).addColumns(schema(table))
            for key, value in _PROPERTIES.items():
                builder = builder.property(key, value)
            builder.comment(f"One row per {definition(table)['one_row_per']}.").execute()
            self._unwritten.add(table)

    def _delta(self, table: str) -> DeltaTable:
        return DeltaTable.forPath(self.spark, self._path(table))

    def _path(self, table: str) -> str:
        return spark_path(f"{self.folder}/{table}")
