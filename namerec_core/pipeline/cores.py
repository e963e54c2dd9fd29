"""How many tasks a session can run at once."""

import os
import re

from pyspark.sql import SparkSession

_MOST_EXECUTORS = 100
"""Assumed of a cluster that sets no limit."""


def local_cores(master: str) -> int:
    """0 if the master is not local."""
    if not (local := re.fullmatch(r"local(?:\[(\*|\d+)(?:\s*,\s*\d+)?\])?", master)):
        return 0
    return os.cpu_count() or 1 if local[1] == "*" else int(local[1] or 1)


def cores_now(spark: SparkSession) -> int:
    return spark.sparkContext.defaultParallelism


def cores_at_most(spark: SparkSession) -> int:
    """Under dynamic allocation executors come only for tasks that wait, so work is cut for those that could come."""
    setting = spark.sparkContext.getConf().get
    if local_cores(str(spark.sparkContext.master)) or str(setting("spark.dynamicAllocation.enabled")).lower() != "true":
        n_executors = int(setting("spark.executor.instances") or 0)  # they may not have arrived yet
    else:
        n_executors = int(setting("spark.dynamicAllocation.maxExecutors") or _MOST_EXECUTORS)
    per_executor = int(setting("spark.executor.cores") or 1) // int(setting("spark.task.cpus") or 1)
    return max(cores_now(spark), n_executors * per_executor)
