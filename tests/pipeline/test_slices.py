from types import SimpleNamespace

import pytest
from pyspark.sql import functions as F

from namerec_core.pipeline.cores import cores_at_most
from namerec_core.pipeline.slices import balanced, tasks_for


def test_tasks_are_balanced_by_weight_not_by_rows(spark):
    rows = spark.range(404).select(F.hex("id").alias("key"), F.when(F.col("id") < 4, 100).otherwise(1).alias("weight"))
    tasks = balanced(rows, "key", 800, 4).groupBy(F.spark_partition_id()).agg(F.sum("weight").alias("weight"))
    assert [task.weight for task in tasks.collect()] == [200] * 4


@pytest.mark.parametrize(("n_full_shares", "n_cores", "expected"), [(0.01, 16, 16), (400, 2, 3200), (3, 16, 32)])
def test_the_number_of_tasks_follows_the_work(n_full_shares, n_cores, expected):
    assert tasks_for(n_full_shares, n_cores) == expected


@pytest.mark.parametrize(
    ("master", "settings", "expected"),
    [
        ("local[2]", {"dynamicAllocation.enabled": "true"}, 2),
        ("yarn", {"executor.instances": "5", "executor.cores": "4"}, 20),
        ("yarn", {"dynamicAllocation.enabled": "true", "dynamicAllocation.maxExecutors": "50", "task.cpus": "1"}, 50),
    ],
)
def test_work_is_cut_for_the_executors_that_may_yet_come(master, settings, expected):
    given = {f"spark.{key}": value for key, value in settings.items()}
    context = SimpleNamespace(master=master, defaultParallelism=2, getConf=lambda: given)
    assert cores_at_most(SimpleNamespace(sparkContext=context)) == expected
