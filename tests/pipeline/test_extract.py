import shutil

import pytest
from chispa import assert_df_equality

from namerec_core.cli.main import main
from namerec_core.pipeline.extract.names import pending_pages
from tests.support.crawls import page_about, publications, write
from tests.support.tables import rows

FLAGS = ["--token-budget", "100", "--max-reject-rate", "1"]


@pytest.fixture(scope="module")
def first_run(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("extract")
    write(folder / "crawl/fine.html", page_about("Maria Okafor"))
    write(folder / "crawl/hungry.html", page_about("Peter Novak") + "<p>EXHAUST-MEMORY")
    write(folder / "crawl/long.txt", publications(0, 10))
    assert main(["run", str(folder / "crawl"), "--out", str(folder / "tables"), "--no-graph", *FLAGS]) == 0
    return folder / "tables"


def outcomes(tables):
    """For each page: status, reason, attempts, and the models that its mentions name."""
    mentions, urls = rows(tables, "mentions"), {page["doc_id"]: page["url"] for page in rows(tables, "pages")}
    return {
        urls[one["doc_id"]]: (
            *(one[column] for column in ("status", "fallback_reason", "attempts")),
            {mention["model"].partition("@")[0] for mention in mentions if mention["doc_id"] == one["doc_id"]},
        )
        for one in rows(tables, "extractions")
    }


def test_out_of_memory_ends_in_cognn_rows_that_say_so(first_run):
    assert outcomes(first_run) == {
        "fine.html": ("ok", None, 1, {"cognn"}),
        "hungry.html": ("fallback", "out_of_memory", 1, {"cognn"}),
        "long.txt": ("fallback", "too_long", 1, {"cognn"}),
    }
    assert [run["pages_fallback"] for run in rows(first_run, "runs") if run["stage"] == "extract"] == [2]


def test_a_later_run_retries_only_the_out_of_memory_page(first_run, tmp_path):
    tables = shutil.copytree(first_run, tmp_path / "tables")
    assert main(["extract", str(tables), *FLAGS]) == 0
    assert outcomes(tables) == outcomes(first_run) | {"hungry.html": ("fallback", "out_of_memory", 2, {"cognn"})}
    assert len(rows(tables, "mentions")) == len(rows(first_run, "mentions"))


def test_another_model_reads_all_again_and_by_name_it_rejects_instead_of_falling_back(first_run, tmp_path):
    tables = shutil.copytree(first_run, tmp_path / "tables")
    assert main(["extract", str(tables), "--model", "isbert", "--token-budget", "100"]) == 3
    assert outcomes(tables) == {
        "fine.html": ("ok", None, 1, {"isbert"}),
        "hungry.html": ("rejected", "out_of_memory", 1, set()),
        "long.txt": ("rejected", "too_long", 1, set()),
    }
    assert sorted((reject["url"], reject["stage"], reject["reason"]) for reject in rows(tables, "rejects")) == [
        ("hungry.html", "extract", "out_of_memory"),
        ("long.txt", "extract", "too_long"),
    ]


def test_out_of_memory_is_retried_three_times_and_a_crash_never(spark):
    extractions = spark.createDataFrame(
        [
            ("read", "t", "c", None, 1),
            ("third retry due", "t", "c", "out_of_memory", 3),
            ("retries spent", "t", "c", "out_of_memory", 4),
            ("crashed", "t", "c", "worker_crashed", 1),
            ("crashed, then changed", "old", "c", "worker_crashed", 1),
            ("older model", "t", "old", None, 1),
        ],
        "doc_id string, text_hash string, config_hash string, fallback_reason string, attempts int",
    )
    pages = extractions.selectExpr("doc_id", "'t' as text_hash", "1 as n_chars")
    expected = [("third retry due", 4), ("crashed, then changed", 1), ("older model", 1)]
    assert_df_equality(
        pending_pages(pages, extractions, config_hash="c").drop("weight"),
        spark.createDataFrame(expected, "doc_id string, attempts int"),
        ignore_row_order=True,
        ignore_nullable=True,
    )
