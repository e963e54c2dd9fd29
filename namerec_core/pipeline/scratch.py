"""Parquet files beside the tables. A lazy UDF would run again for every action, so results go here first."""

import re
from contextlib import suppress

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.types import StructType

from namerec_core.storage.files import filesystem, names_in, stat, write_small

_COMPLETE = "_complete"


def spark_path(location: str) -> str:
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
        rows.write.partitionBy(*partition_by).parquet(spark_path(f"{self._folder}/{name}"))
        write_small(f"{self._folder}/{name}/{_COMPLETE}", "")
        return self.read([name], rows.schema)

    def read(self, names: list[str], schema: StructType) -> DataFrame:
        paths = [spark_path(f"{self._folder}/{name}") for name in names if stat(f"{self._folder}/{name}")]
        return self._spark.read.schema(schema).parquet(*(re.sub(r"[][{}*?\\]", r"\\\g<0>", path) for path in paths))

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
