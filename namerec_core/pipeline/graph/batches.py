"""Many small rows in and out of Python. Through Arrow alone, lists and structs cost a fraction of what pandas takes."""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from operator import itemgetter
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql.pandas.types import to_arrow_schema

from namerec_core.batching import batched
from namerec_core.pipeline.frames import Row
from namerec_core.pipeline.schemas import struct

_ROW_OVERHEAD = 1_000
_BATCH_BYTES = 4_000_000
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def map_small_rows(rows: DataFrame, function: Callable[[Iterator[Row]], Iterable[Row]], schema: str) -> DataFrame:
    """`mapInArrow`, with batches of bounded size. A column that a row lacks is null."""
    columns = struct(schema)
    row_type = pa.struct(to_arrow_schema(columns, timezone="UTC"))

    def map_batches(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        with _seldom_collecting():
            results = function(row for batch in batches for row in batch.to_pylist())
            for batch in batched(results, _size, _BATCH_BYTES):
                yield pa.RecordBatch.from_struct_array(pa.array(batch, row_type))

    return rows.mapInArrow(map_batches, columns)


def map_groups(
    rows: DataFrame, key: str, function: Callable[[Any, list[Row]], Iterable[Row]], schema: str
) -> DataFrame:
    """Like `applyInArrow`, which makes a batch of each group: too slow for a million small ones."""

    def map_sorted(sorted_rows: Iterator[Row]) -> Iterator[Row]:
        for value, group in groupby(sorted_rows, itemgetter(key)):
            yield from function(value, list(group))

    return map_small_rows(rows.repartition(key).sortWithinPartitions(key), map_sorted, schema)


def _size(row: Row) -> int:
    return _ROW_OVERHEAD + sum([len(value) for value in row.values() if type(value) is bytes])


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """The rules make millions of small objects, and hardly a cycle among them."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
