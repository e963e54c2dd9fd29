import shutil
from collections import defaultdict
from random import Random

import pytest

from namerec_core.pipeline.graph import stage
from namerec_core.pipeline.opening import opened
from namerec_core.pipeline.runs import new_run_id
from namerec_core.pipeline.settings import Settings
from namerec_core.pipeline.store import GRAPH_TABLES
from tests.support.random_crawl import RandomCrawl
from tests.support.tables import content, n_commits, rows

pytestmark = pytest.mark.slow
WITH_HISTORY = (*GRAPH_TABLES, "person_redirects", "work_redirects")


@pytest.fixture
def build(spark, monkeypatch):
    def built(crawl, tables, *, by_update):
        monkeypatch.setattr(stage, "LEAST_TO_UPDATE", 0 if by_update else 10**9)
        about = {"as_one": (), "must_exist": False, "verbose": True}
        with opened(str(tables), Settings(), "", **about):
            crawl.store(tables)
        with opened(str(tables), Settings(), "", **about) as store:
            stage.graph(store, Settings(), new_run_id(), crawl.corrections)
        return tables

    return built


def without_ids(tables):
    """A person is called by their keys, and a work by where it is cited."""
    meanings = defaultdict(list)
    for row in rows(tables, "person_keys"):
        meanings[row["person_id"]].append(row["key"])
    meanings |= {row["work_id"]: [*map(str, row["citations"])] for row in rows(tables, "works")}

    def plain(value):
        if isinstance(value, list):
            return sorted(map(repr, map(plain, value)))
        return sorted(meanings[value]) if isinstance(value, str) and value in meanings else value

    def cells(row):
        pair = plain([row.pop(column) for column in ("person_a", "person_b") if column in row])
        return repr([pair, *(plain(value) for column, value in row.items() if column != "first_seen")])

    return {table: sorted(map(cells, rows(tables, table))) for table in GRAPH_TABLES if table != "changes"}


@pytest.mark.parametrize("seed", [0])
def test_after_any_history_an_update_gives_what_a_whole_build_does(build, tmp_path, seed):
    crawl, tables = RandomCrawl(Random(seed), 36), tmp_path / "tables"
    build(crawl, tables, by_update=True)
    for night in range(3):
        crawl.change()
        whole = build(crawl, shutil.copytree(tables, tmp_path / f"night {night}"), by_update=False)
        assert content(build(crawl, tables, by_update=True), WITH_HISTORY) == content(whole, WITH_HISTORY)
    assert without_ids(tables) == without_ids(build(crawl, tmp_path / "from nothing", by_update=False))
    assert all(rows(tables, table) for table in WITH_HISTORY)
    assert {row["change"] for row in rows(tables, "changes")} == {"came", "went", "merged", "split"}


def test_a_new_page_leaves_the_files_of_other_people_alone(build, tmp_path):
    crawl, tables = RandomCrawl(Random(0), 3), tmp_path / "tables"
    build(crawl, tables, by_update=True)
    commits = {table: n_commits(tables, table) for table in GRAPH_TABLES}
    steps = {
        file for step in ("reaches", "block_0", "people", "works") for file in (tables / "_steps" / step).iterdir()
    }
    crawl.pages["https://example.net/index.html"] = "<h1>{Sofia|Silva}</h1>"
    build(crawl, tables, by_update=True)
    written = {table for table in GRAPH_TABLES if n_commits(tables, table) > commits[table]}
    assert written == {"people", "person_keys", "person_mentions", "page_owners", "changes"}
    assert all(file.exists() for file in steps)
