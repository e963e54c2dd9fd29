"""Spark's settings for many small rows. The session's suit small queries and rows that hold a whole page."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager

from pyspark.sql import SparkSession

# Below this, compiling the queries takes longer than it saves.
_MANY_ROWS = 50_000
_FOR_MANY_SMALL_ROWS = {
    "spark.sql.codegen.wholeStage": "true",
    "spark.sql.codegen.factoryMode": "FALLBACK",
    "spark.sql.parquet.columnarReaderBatchSize": "1024",
    "spark.sql.execution.arrow.maxRecordsPerBatch": "4096",
}
_FEW_ROWS_A_TASK = 10_000
# The graph reads no text of pages, so Spark's estimates from the sizes of files can be trusted.
_FOR_THE_GRAPH = {"spark.sql.autoBroadcastJoinThreshold": "8m"}


def tuned_for(spark: SparkSession, n_rows: int) -> AbstractContextManager[None]:
    return _set(spark, _FOR_MANY_SMALL_ROWS if n_rows >= _MANY_ROWS else {})


def tuned_for_graph(spark: SparkSession, n_mentions: int) -> AbstractContextManager[None]:
    # For few rows, planning a query anew after each shuffle takes longer than running it.
    n_tasks = 1 + n_mentions // _FEW_ROWS_A_TASK
    for_few = {"spark.sql.adaptive.enabled": "false", "spark.sql.shuffle.partitions": str(n_tasks)}
    return _set(spark, _FOR_THE_GRAPH | (_FOR_MANY_SMALL_ROWS if n_mentions >= _MANY_ROWS else for_few))


@contextmanager
def _set(spark: SparkSession, changes: Mapping[str, str]) -> Iterator[None]:
    usual = {key: str(spark.conf.get(key)) for key in changes}
    for key, value in changes.items():
        spark.conf.set(key, value)
    try:
        yield
    finally:
        for key, value in usual.items():
            spark.conf.set(key, value)
