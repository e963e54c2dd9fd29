"""Rows in and out of Python on the executors. Through Arrow alone, lists and structs cost far less than in pandas."""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import reduce
from itertools import groupby
from operator import itemgetter
from typing import Any

import pandas as pd
import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from namerec_core.batching import batched
from namerec_core.pipeline.schemas import struct
from namerec_core.pipeline.scratch import read_parquet
from namerec_core.storage.column_types import arrow_schema
from namerec_core.storage.schemas import Row

_ROW_BYTES, _ITEM_BYTES, _BATCH_BYTES = 1_000, 300, 4_000_000
_FEW_KEYS = 200_000
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def size_of(row: Row) -> int:
    """Roughly, in bytes."""
    sizes = (len(x) * (1 if type(x) is str else _ITEM_BYTES) for x in row.values() if type(x) in (str, list))
    return _ROW_BYTES + sum(sizes)


def map_rows(
    rows: DataFrame,
    function: Callable[[Iterator[Row]], Iterable[Row]],
    schema: str,
    size: Callable[[Row], int] = size_of,
) -> DataFrame:
    """`mapInArrow`, with batches of bounded size. A column that a row lacks is null."""
    row_type = pa.struct(arrow_schema(schema))

    def map_batches(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        with _seldom_collecting():
            results = function(row for batch in batches for row in batch.to_pylist())
            for batch in batched(results, size, _BATCH_BYTES):
                yield pa.RecordBatch.from_struct_array(pa.array(batch, row_type))

    return rows.mapInArrow(map_batches, struct(schema))


def map_groups(
    rows: DataFrame, key: str, function: Callable[[Any, list[Row]], Iterable[Row]], schema: str
) -> DataFrame:
    """Like `applyInArrow`, which makes a batch of each group: too slow for a million small ones."""

    def map_sorted(sorted_rows: Iterator[Row]) -> Iterator[Row]:
        for value, group in groupby(sorted_rows, itemgetter(key)):
            yield from function(value, list(group))

    return map_rows(rows.repartition(key).sortWithinPartitions(key), map_sorted, schema)


def from_driver(spark: SparkSession, rows: Iterable[Row], schema: str) -> DataFrame:
    """A few rows. Through Arrow they need no Python worker."""
    columns = struct(schema)
    if cells := [[row.get(name) for name in columns.names] for row in rows]:
        return spark.createDataFrame(pd.DataFrame(cells, columns=columns.names, dtype=object), columns)
    return read_parquet(spark, [], columns)


def sent_if_few(keys: DataFrame, n_rows: int) -> DataFrame:
    """For a join with a large table, which Spark would otherwise shuffle before it saw how few the keys are."""
    return F.broadcast(keys) if n_rows <= _FEW_KEYS else keys


def checksum(*tables: DataFrame) -> str:
    sums = (table.agg(F.lit(n), F.bit_xor(F.xxhash64(*table.columns))) for n, table in enumerate(tables))
    return " ".join(str(one) for _, one in sorted(reduce(lambda a, b: a.union(b), sums).collect()))


def collected(rows: DataFrame) -> list[Row]:
    return [row.asDict(recursive=True) for row in rows.collect()]


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """The stages make millions of small objects, and hardly a cycle among them."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
