import pytest
from chispa import assert_df_equality
from pyspark.sql import functions as F

from namerec_core import extract_names
from namerec_core.errors import UsageError
from namerec_core.pipeline.extract.worker_models import ModelSpec, task_device
from namerec_core.pipeline.schemas import schema
from namerec_core.pipeline.slices import balanced
from tests.support.crawls import publications


def test_names_do_not_depend_on_the_number_of_partitions(spark, recognizer):
    texts = [publications(seed, n_papers) for seed, n_papers in enumerate([1, 40, 3, 0, 12, 7])]
    df = spark.createDataFrame([*enumerate(texts), (9, None)], "key int, `page.body` string")
    one, many = (extract_names(df.repartition(n), "key", "page.body").drop("confidence").cache() for n in (1, 5))

    assert_df_equality(one, many, ignore_row_order=True)
    expected = {
        (str(i), n.start_char, n.text, n.form) for i, names in enumerate(recognizer.recognize(texts)) for n in names
    }
    assert set(map(tuple, one.select("doc_id", "start_char", "text", "form").collect())) == expected
    assert one.select("mention_id").distinct().count() == len(expected) == 3 * 63


def test_extract_names_has_the_columns_of_mentions_and_checks_its_own(spark):
    df = spark.createDataFrame([], "id int, text string")
    assert extract_names(df).schema.simpleString() == schema("mentions").simpleString()
    with pytest.raises(UsageError, match="no column 'body'; it has id, text"):
        extract_names(df, text_column="body")


@pytest.mark.slow
def test_extract_names_fails_rather_than_drop_a_text(spark):
    df = spark.createDataFrame([("a7", "EXHAUST-MEMORY")], "id string, text string")
    with pytest.raises(Exception, match="a7: the model ran out of memory"):
        extract_names(df, model="ada-isbert").collect()


def test_tasks_are_balanced_by_weight_not_by_rows(spark):
    rows = spark.range(404).select(F.hex("id").alias("key"), F.when(F.col("id") < 4, 100).otherwise(1).alias("weight"))
    tasks = balanced(rows, "key", 800, 4).groupBy(F.spark_partition_id()).agg(F.sum("weight").alias("weight"))
    assert [task.weight for task in tasks.collect()] == [200] * 4


@pytest.mark.parametrize(
    ("asked", "gpu", "is_local", "visible", "has_cuda", "expected"),
    [
        ("auto", "2", False, "", True, "cuda:2"),
        ("auto", "5", False, "4,5", True, "cuda:1"),
        ("auto", "2", False, "", False, "cpu"),
        ("auto", None, False, "", True, "cpu"),
        ("auto", None, True, "", True, "auto"),
        ("cpu", "2", False, "", True, "cpu"),
    ],
)
def test_a_task_uses_the_gpu_that_it_was_given_and_no_other(
    monkeypatch, asked, gpu, is_local, visible, has_cuda, expected
):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
    assert task_device(ModelSpec("auto", (), asked, (), gpu=gpu, may_take_any_gpu=is_local), has_cuda) == expected
