"""Rows in and out of a pandas UDF."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import pandas as pd
from pyspark.sql import DataFrame

from namerec_core.batching import batched
from namerec_core.pipeline.schemas import struct

Row = dict[str, Any]

_ROW_OVERHEAD = 1_000
_FRAME_CHARACTERS = 8_000_000


def map_rows(rows: DataFrame, function: Callable[[Iterator[Row]], Iterable[Row]], schema: str) -> DataFrame:
    """`mapInPandas`, with frames of bounded size. A column that a row lacks is null."""
    columns = struct(schema).names

    def map_frames(frames: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
        results = function(row for frame in frames for row in _rows(frame))
        for batch in batched(results, _size, _FRAME_CHARACTERS):
            yield pd.DataFrame([list(map(row.get, columns)) for row in batch], columns=columns, dtype=object)

    return rows.mapInPandas(map_frames, schema)


def _rows(frame: pd.DataFrame) -> Iterator[Row]:
    names = list(frame.columns)
    return (dict(zip(names, values, strict=True)) for values in frame.to_numpy(object).tolist())


def _size(row: Row) -> int:
    return _ROW_OVERHEAD + sum(len(value) for value in row.values() if isinstance(value, str | bytes))
