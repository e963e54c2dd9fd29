"""Cuts a stage's work into slices that are committed one by one, and a slice into equal tasks."""

import io
import math
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from pyspark import Accumulator
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F
from tqdm import tqdm

from namerec_core.pipeline.cores import cores_at_most, cores_now
from namerec_core.pipeline.scratch import Scratch

# More tasks than cores even out their differences in speed, and make the progress bar move.
_TASKS_IN_A_SHARE = 8
_SHARES_FOR_ONE_TASK = 0.002
"""So little work takes less time than dealing it out."""
_KEY_DIGITS, _DRAWS_A_TASK = 8, 30
_CHARACTERS_TO_START_A_PAGE = 200
_PACE = "{rate_fmt}, {remaining} left"

_Keys = tuple[str, str] | None


@dataclass(frozen=True)
class Slice:
    rows: DataFrame
    tasks: DataFrame
    """The same rows, in partitions of about the same weight."""
    keys: _Keys
    """The smallest key and the largest, unless it is the only slice."""
    progress: Accumulator[int]
    """Tasks add the weight that they have done."""


def page_weight() -> Column:
    return (F.col("n_chars") + _CHARACTERS_TO_START_A_PAGE).alias("weight")


def count_and_weight(work: DataFrame) -> tuple[int, int]:
    n_rows, weight = work.agg(F.count("*"), F.sum("weight")).collect()[0]
    return n_rows, weight or 0


def in_slices(
    work: DataFrame, scratch: Scratch, *, total: int, key: str, weight_per_core: float, title: str
) -> Iterator[Slice]:
    """`work` has a unique hexadecimal `key`, and a `weight` that adds up to `total`. A slice is a range of keys."""
    spark = work.sparkSession
    if not total:
        return
    n_slices = math.ceil(total / (weight_per_core * cores_at_most(spark)))
    progress = spark.sparkContext.accumulator(0)
    parts = _cut(work, scratch, key, n_slices) if n_slices > 1 else [(scratch.keep("slices", work), total, None)]
    with _progress_bar(title, total, progress) as bar:
        for number, (rows, weight, keys) in enumerate(parts, 1):
            if weight:
                n_shares = weight / weight_per_core
                is_tiny, n_tasks = n_shares < _SHARES_FOR_ONE_TASK, tasks_for(n_shares, cores_now(spark))
                yield Slice(rows, rows.coalesce(1) if is_tiny else balanced(rows, key, weight, n_tasks), keys, progress)
                if n_slices > 1 and not sys.stderr.isatty():
                    state = tqdm.format_meter(**bar.format_dict | {"bar_format": _PACE})
                    print(f"{title}: slice {number} of {n_slices} committed; {state}", file=sys.stderr, flush=True)


def _cut(work: DataFrame, scratch: Scratch, key: str, n_slices: int) -> Iterator[tuple[DataFrame, int, _Keys]]:
    position = F.conv(F.substring(key, 1, _KEY_DIGITS), 16, 10).cast("long") / 16**_KEY_DIGITS
    numbered = work.withColumn("slice", F.floor(position * n_slices))
    # Spark 3.5's `hint` takes no column.
    gathered = work.sparkSession.sql("SELECT /*+ REBALANCE(slice) */ * FROM {rows}", rows=numbered)
    scratch.keep("slices", gathered, partition_by=("slice",))
    for number in range(n_slices):
        rows = scratch.read([f"slices/slice={number}"], work.schema)
        weight, first, last = rows.agg(F.sum("weight"), F.min(key), F.max(key)).collect()[0]
        yield rows, weight, (first, last)


def tasks_for(n_full_shares: float, n_cores: int) -> int:
    """By the amount of work, in whole rounds of the cores that are there."""
    return n_cores * math.ceil(_TASKS_IN_A_SHARE * n_full_shares / n_cores)


def balanced(rows: DataFrame, key: str, total: int, n_tasks: int) -> DataFrame:
    """Heavy rows come first, so that no long task starts last."""
    so_far = F.sum("weight").over(Window.partitionBy(F.lit(0)).orderBy(F.desc("weight"), key))
    task = F.floor((so_far - F.col("weight") / 2) * n_tasks / total).cast("int")
    # Spark deals rows out by a hash, so each task gets a number that hashes to it.
    numbers = rows.sparkSession.range(0, _DRAWS_A_TASK * n_tasks, numPartitions=1)
    lots = numbers.groupBy(F.pmod(F.hash("id"), F.lit(n_tasks)).alias("task")).agg(F.min("id").alias("lot"))
    drawn = rows.select(key, task.alias("task")).join(F.broadcast(lots), "task", "left").select(key, "lot")
    return rows.join(F.broadcast(drawn), key).repartition(n_tasks, "lot").drop("lot")


@contextmanager
def _progress_bar(title: str, total: int, progress: Accumulator[int]) -> Iterator[tqdm]:
    """Without a terminal it only counts. Tasks report as they end, so the rate is that of the whole time."""
    finished, shown = threading.Event(), sys.stderr if sys.stderr.isatty() else io.StringIO()
    layout = {"bar_format": "{desc}: {percentage:3.0f}%|{bar}| " + _PACE, "unit": "B", "unit_scale": True}
    with tqdm(desc=title, total=total, file=shown, leave=False, smoothing=0, **layout) as bar:

        def follow() -> None:
            while not finished.wait(0.5):
                bar.update(min(total, progress.value) - bar.n)

        threading.Thread(target=follow, daemon=True).start()
        try:
            yield bar
        finally:
            finished.set()
