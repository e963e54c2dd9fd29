"""Spark's settings for many small rows. The session's suit small queries and rows that hold a whole page."""

from collections.abc import Iterator
from contextlib import contextmanager

from pyspark.sql import SparkSession

# Below this, compiling the queries takes longer than it saves.
_MANY_ROWS = 50_000
_FOR_MANY_SMALL_ROWS = {
    "spark.sql.codegen.wholeStage": "true",
    "spark.sql.codegen.factoryMode": "FALLBACK",
    "spark.sql.parquet.columnarReaderBatchSize": "1024",
    "spark.sql.execution.arrow.maxRecordsPerBatch": "4096",
}


@contextmanager
def tuned_for(spark: SparkSession, n_rows: int) -> Iterator[None]:
    changes = _FOR_MANY_SMALL_ROWS if n_rows >= _MANY_ROWS else {}
    usual = {key: str(spark.conf.get(key)) for key in changes}
    for key, value in changes.items():
        spark.conf.set(key, value)
    try:
        yield
    finally:
        for key, value in usual.items():
            spark.conf.set(key, value)
