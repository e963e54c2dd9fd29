import shutil

import pytest

from namerec_core.cli.main import main
from namerec_core.pipeline.store import Store
from tests.support.crawls import PROJECT, page_about, write
from tests.support.graph_crawl import OKAFOR, STAFF, WANG
from tests.support.processes import BIN, FAULTY_DAEMON, background, call, wait_until
from tests.support.tables import NAME_TABLES, as_readers_see, content, n_commits, names_by_url, rows

pytestmark = pytest.mark.slow

ALSO_WRITTEN = ("fetches", "skipped", "citations", "page_claims")
SMALL_SLICES = ["--split-mb", "0.001", "--ingest-slice-mb", "0.04", "--extract-slice-mb", "0.004"]


def test_after_kills_of_the_driver_and_a_worker_the_tables_equal_a_clean_runs(clean_run, tmp_path, capsys):
    tables, log = tmp_path / "tables", tmp_path / "log"
    arguments = [str(clean_run.crawl), "--out", str(tables), "--model", str(clean_run.bundle), *SMALL_SLICES]
    local = ["--properties-file", PROJECT / "conf/spark/local.conf", "--master", "local[2]"]
    submit = [BIN / "spark-submit", *local, "--conf", FAULTY_DAEMON, PROJECT / "jobs/run.py", *arguments]
    fuse = write(tmp_path / "fuses/WORKER", "")

    def kill_when(condition):
        with background(*submit, log=log, FUSES=fuse.parent) as driver:
            wait_until(condition, driver, log)
            driver.suspend()
            assert main(["run", *arguments]) == 1
            assert "another run is writing" in capsys.readouterr().err

    def parsed_slices():
        return set(tables.glob("_work/parsed/*/_complete"))

    kill_when(parsed_slices)
    before = parsed_slices()
    kill_when(lambda: n_commits(tables, "pages") > 1)  # before `inputs` has its commit
    assert before < parsed_slices()
    kill_when(lambda: n_commits(tables, "mentions") > 2)  # the second slice has mentions, but no extractions yet
    committed = rows(tables, "extractions")
    assert 0 < len(committed) < len(rows(clean_run.tables, "extractions"))

    call(*submit, "--no-graph", FUSES=fuse.parent)
    assert " INFO " not in call(BIN / "spark-submit", *local, PROJECT / "jobs/graph.py", tables).stderr
    assert not fuse.exists()
    assert content(tables) == content(clean_run.tables)
    assert all(row in rows(tables, "extractions") for row in committed)
    assert sorted(run["status"] for run in rows(tables, "runs")) == ["interrupted"] * 3 + ["succeeded"] * 4


def stale_mentions(tables):
    texts = {(page["doc_id"], page["text_hash"]) for page in rows(tables, "pages")}
    return [one for one in rows(tables, "mentions") if (one["doc_id"], one["text_hash"]) not in texts]


def test_a_run_that_dies_after_any_write_is_finished_by_the_next(clean_run, tmp_path, monkeypatch):
    """Each try dies right after its first commit to a table of results, so the gaps between them are hit."""
    crawl, tables = (shutil.copytree(folder, tmp_path / folder.name) for folder in (clean_run.crawl, clean_run.tables))
    write(crawl / "example.edu/1.txt", "No one here.")
    write(crawl / "example.edu/2.txt", "Dr. Laura Tanaka teaches physics.")
    write(crawl / "example.edu/empty.html", "")
    write(crawl / "gone.jsonl", '{"url": "https://example.org/3", "status": 410}')
    undisturbed = shutil.copytree(tables, tmp_path / "undisturbed")
    arguments = ["run", str(crawl), "--model", str(clean_run.bundle), "--max-reject-rate", "1", "--out"]
    assert main([*arguments, str(undisturbed)]) == 0

    deaths = []

    def dying(write):
        def write_and_die(store, table, *frames, **options):
            before, write_kind = n_commits(tables, table), (table, len(frames) == 1 or frames[1] is None)
            write(store, table, *frames, **options)
            is_watched = table != "runs" and (write is not overwrite or table in ("people", "person_keys"))
            if is_watched and n_commits(tables, table) > before and write_kind not in deaths:
                deaths.append(write_kind)
                raise KeyboardInterrupt

        return write_and_die

    overwrite = Store.overwrite
    monkeypatch.setattr(Store, "replace", dying(Store.replace))
    monkeypatch.setattr(Store, "overwrite", dying(overwrite))
    seen = as_readers_see(tables)
    while (status := main([*arguments, str(tables)])) == 130:
        assert as_readers_see(tables) == seen
        assert stale_mentions(tables) == []
    assert status == 0
    assert {table for table, _ in deaths} == {*NAME_TABLES, *ALSO_WRITTEN, "people", "person_keys"}
    assert content(tables) == content(undisturbed)
    assert as_readers_see(tables)["people"] == content(undisturbed)["people"] != seen["people"]


def test_a_run_that_dies_between_redirects_and_ids_loses_no_redirect_or_link(graph_tables, tmp_path, monkeypatch):
    """Wang has taken in an id and has a link; the run that dies would merge Wang into Okafor."""
    tables, overwrite = shutil.copytree(graph_tables, tmp_path / "tables"), Store.overwrite
    first = f"relation,url_a,name_a,url_b,name_b\nsame,{STAFF},Wei Wang,{WANG},Wei Wang\n"
    second = f"{first}same,{WANG},Wei Wang,{OKAFOR},Adaeze Okafor\n"

    def graph(corrections, dies_after=None):
        def write_and_die(store, table, frame):
            overwrite(store, table, frame)
            if table == dies_after:
                raise KeyboardInterrupt

        monkeypatch.setattr(Store, "overwrite", write_and_die)
        status = main(["graph", str(tables), "--corrections", str(write(tmp_path / "fixes.csv", corrections))])
        assert status == (130 if dies_after else 0)

    graph(first)
    assert main(["link", str(tables), str(write(tmp_path / "known.csv", f"id,name,homepage\nw,Wei Wang,{WANG}"))]) == 0
    before, [redirect] = content(tables), rows(tables, "person_redirects")
    graph(second, dies_after="person_redirects")
    assert as_readers_see(tables) == before
    assert main(["export", str(tables), "--format", "graphml", "--out", str(tmp_path / "graph.xml")]) == 0
    graph(first)  # the merge is called off
    assert content(tables) == before

    graph(second, dies_after="person_keys")
    graph(second)
    [okafor] = (one["person_id"] for one in rows(tables, "people") if "Wei Wang" in one["variants"])
    redirects = {row["old_id"]: row["person_id"] for row in rows(tables, "person_redirects")}
    assert redirects == dict.fromkeys(redirect.values(), okafor)
    assert [link["person_id"] for link in rows(tables, "person_links")] == [okafor]


def test_a_page_that_kills_its_worker_every_time_ends_in_rejects(spark, tmp_path):
    crawl, tables = tmp_path / "crawl", tmp_path / "tables"
    for name in ("a", "b", "KILL-PARSER", "KILL-MODEL"):
        write(crawl / f"{name}.html", page_about("Maria Okafor") + f"<p>{name}")
    assert main(["run", str(crawl), "--out", str(tables), "--no-graph", "--model", "cognn"]) == 3
    assert sorted((reject["url"], reject["stage"], reject["reason"]) for reject in rows(tables, "rejects")) == [
        ("KILL-MODEL.html", "extract", "worker_crashed"),
        ("KILL-PARSER.html", "ingest", "worker_crashed"),
    ]
    assert names_by_url(tables) == {"a.html": ["Maria Okafor"], "b.html": ["Maria Okafor"], "KILL-MODEL.html": []}
    assert (
        main(["run", str(crawl), "--out", str(tables), "--no-graph", "--model", "cognn", "--max-reject-rate", "0"]) == 0
    )
