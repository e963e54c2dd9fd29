"""Parquet files beside the tables. A lazy UDF would run again for every action, so results go here first."""

import re
import uuid
from collections.abc import Sequence
from contextlib import suppress

import pyarrow.parquet as pq
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.types import StructType

from namerec_core.storage.files import filesystem, names_in, stat, write_small

_COMPLETE = "_complete"


def read_parquet(spark: SparkSession, locations: Sequence[str], schema: StructType) -> DataFrame:
    if not locations:  # with the limit, Spark knows that it is empty and drops it from its plans
        nulls = (f"cast(null as {field.dataType.simpleString()}) as `{field.name}`" for field in schema)
        return spark.range(0).selectExpr(*nulls).limit(0)
    without_globs = (re.sub(r"[][{}*?\\]", r"\\\g<0>", _spark_path(location)) for location in locations)
    return spark.read.schema(schema).parquet(*without_globs)


def n_rows(location: str) -> int:
    system, path = filesystem(location)
    return int(pq.read_metadata(path, filesystem=system).num_rows)


def _spark_path(location: str) -> str:
    """Hadoop calls S3 `s3a`, and on a cluster takes a bare path to be in HDFS."""
    return f"file:{location}" if location.startswith("/") else re.sub(r"^s3:", "s3a:", location)


class Scratch:
    def __init__(self, spark: SparkSession, folder: str) -> None:
        self._spark, self._folder = spark, folder

    def below(self, name: str) -> "Scratch":
        return Scratch(self._spark, f"{self._folder}/{name}")

    def keep(self, name: str, rows: DataFrame, *, partition_by: tuple[str, ...] = ()) -> DataFrame:
        """Computes the rows once, and returns them as read from their files."""
        self.below(name).clear()
        files = self.below(name).write(rows, partition_by)
        write_small(f"{self._folder}/{name}/{_COMPLETE}", "")
        is_empty = len(files) == 1 and not n_rows(files[0])
        return self.read([] if is_empty else [name], rows.schema)

    def write(self, rows: DataFrame, partition_by: tuple[str, ...] = ()) -> list[str]:
        """Into this folder, which must be new. Returns the files that lie right in it."""
        rows.write.partitionBy(*partition_by).parquet(_spark_path(self._folder))
        return [f"{self._folder}/{name}" for name in names_in(self._folder) if name.endswith(".parquet")]

    def new_file(self) -> str:
        """A place in this folder for a Parquet file that Spark does not write."""
        system, path = filesystem(self._folder)
        system.create_dir(path)
        return f"{self._folder}/part-{uuid.uuid4()}.zstd.parquet"

    def read(self, names: list[str], schema: StructType) -> DataFrame:
        return read_parquet(self._spark, list(filter(stat, (f"{self._folder}/{name}" for name in names))), schema)

    def completed(self) -> list[str]:
        """What has been kept here, by this run or by one that died."""
        return [name for name in names_in(self._folder) if stat(f"{self._folder}/{name}/{_COMPLETE}")]

    def clear(self) -> None:
        """The marks go first: a kill must not leave half a result that looks whole."""
        system, path = filesystem(self._folder)
        for name in self.completed():
            system.delete_file(f"{path}/{name}/{_COMPLETE}")
        with suppress(FileNotFoundError):
            system.delete_dir(path)
