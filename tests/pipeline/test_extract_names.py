import shutil

import pytest
from chispa import assert_df_equality

from namerec_core import extract_names
from namerec_core.errors import UsageError
from namerec_core.inference.bundles import find_bundle
from namerec_core.pipeline.schemas import schema
from tests.support.crawls import publications, write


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


@pytest.mark.slow
def test_a_users_bundle_reaches_the_executors(spark, tmp_path):
    mine = shutil.copytree(find_bundle("cognn").folder, tmp_path / "mine")
    write(mine / "config.json", (mine / "config.json").read_text() + "\n")  # which gives it another version
    [name] = extract_names(spark.createDataFrame([(1, "Ask Jane Doe.")], "id int, text string"), model=mine).collect()
    assert (name.text, name.model) == ("Jane Doe", find_bundle(mine).label)
