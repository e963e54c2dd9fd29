"""Three nights of one crawl. A run takes many seconds, so each night has every kind of change at once."""

import shutil
from types import SimpleNamespace

import pytest
from deltalake import DeltaTable

from namerec_core.cli.main import main
from namerec_core.pipeline.schemas import schema
from namerec_core.storage.schemas import table_names
from tests.support.crawls import day, gzip_each, page_about, record, response, write
from tests.support.tables import n_commits, names_by_url, rows

SITE = "https://example.edu/"


def snapshot(tables, status):
    """A copy of the tables as a night left them, and that night's rows of `runs`."""
    copy = tables.with_name(f"after-{n_commits(tables, 'runs')}")
    shutil.copytree(tables, copy)
    runs = {run["stage"]: run for run in sorted(rows(tables, "runs"), key=lambda run: run["started_at"])}
    return SimpleNamespace(tables=copy, status=status, names=names_by_url(copy), **runs)


def counts(run, *names):
    return tuple(run[name if "_" in name else f"pages_{name}"] for name in names)


@pytest.fixture(scope="module")
def nights(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("nights") / "a [crawl]"
    crawl, tables = folder / "crawl", folder / "tables"
    site = crawl / "example.edu"

    def run(*flags):
        return snapshot(tables, main(["run", str(crawl), "--out", str(tables), *flags]))

    for name in ("same", "changed", "emptied", "gone", "back", "forgotten", "refetched"):
        write(site / f"{name}.html", page_about("Maria Okafor"), day(10))
    write(site / "nameless.html", "<p>Opening hours are nine to five.", day(10))
    write(site / "emoji.txt", "😀😀 Dr. Peter Novak teaches physics.", day(10))
    write(site / "bad.html", "%PDF-1.7", day(10))
    write(site / "mended.html", "", day(10))
    write(site / "logo.png", b"\x89PNG")
    archive = [
        record("request", SITE + "twice", b"GET /twice"),
        response(SITE + "twice", page_about("Anna Keller"), day(9)),
        response(SITE + "twice", page_about("David Silva"), day(8)),
        response(SITE + "back.html", "", day(11), status=404),
        response(SITE + "cut", page_about("James Dubois")),
    ]
    write(crawl / "first.warc.gz", gzip_each(archive)[:-30])
    first = run("--split-mb", "0.0003", "--max-reject-rate", "0.2")
    unchanged = run("--max-reject-rate", "0")

    forget_list = write(folder / "forget.txt", "http://EXAMPLE.edu/forgotten.html\r\n\r\n".encode("utf-16"))
    forgot = snapshot(tables, main(["forget", str(tables), "--list", str(forget_list)]))

    write(site / "changed.html", page_about("Laura Tanaka"), day(10))
    write(site / "emptied.html", "<p>Closed for the summer.", day(12))
    for name in ("back", "forgotten", "refetched", "mended"):
        write(site / f"{name}.html", page_about("Maria Okafor"), day(12))
    write(site / "bad.html", "%PDF-1.7", day(12))
    archive = [
        response(SITE + "gone.html", "", day(12), status=410),
        response(SITE + "same.html", page_about("Thomas Petrov"), day(2)),
        response(SITE + "emoji.txt", "", day(2), status=404),
    ]
    write(crawl / "second.warc", b"".join(archive))
    changed = run("--max-reject-rate", "0", "--no-graph")
    return SimpleNamespace(first=first, unchanged=unchanged, forgot=forgot, changed=changed)


def test_the_first_night_finds_the_names_of_each_pages_newest_fetch(nights):
    assert nights.first.names == {
        **{
            f"{SITE}{name}.html": ["Maria Okafor"]
            for name in ("same", "changed", "emptied", "gone", "forgotten", "refetched")
        },
        SITE + "nameless.html": [],
        SITE + "emoji.txt": ["Peter Novak"],
        SITE + "twice": ["Anna Keller"],
    }


def test_tables_have_their_schemas_and_need_only_the_oldest_reader(nights):
    for name in table_names():
        table = DeltaTable(str(nights.changed.tables / name))
        assert [field.name for field in table.schema().fields] == schema(name).names
        assert table.protocol().min_reader_version == 1


@pytest.mark.parametrize("night", ["first", "changed"])
def test_offsets_lead_from_each_mention_to_its_page(nights, night):
    tables = getattr(nights, night).tables
    texts = {(page["doc_id"], page["text_hash"]): page["text"] for page in rows(tables, "pages")}
    mentions = rows(tables, "mentions")
    assert [texts[m["doc_id"], m["text_hash"]][m["start_char"] : m["end_char"]] for m in mentions] == [
        m["text"] for m in mentions
    ]
    extractions = rows(tables, "extractions")
    assert {(one["doc_id"], one["text_hash"]) for one in extractions} == set(texts)
    assert sum(one["n_mentions"] for one in extractions) == len(mentions) > 0


def test_every_record_is_accounted_for(nights):
    first = nights.first
    assert counts(first.ingest, "seen", "processed", "rejected", "unchanged", "records_skipped") == (14, 9, 3, 2, 3)
    assert sorted(reject["reason"] for reject in rows(first.tables, "rejects")) == [
        "damaged_archive",
        "empty",
        "not_text",
    ]
    assert (first.ingest["status"], first.extract["status"]) == ("succeeded", "succeeded")


def test_too_many_new_rejects_give_status_3_but_known_ones_do_not(nights):
    assert (nights.first.status, nights.unchanged.status, nights.changed.status) == (3, 0, 0)


def test_an_unchanged_crawl_runs_no_inference_and_writes_only_its_run(nights):
    before, after = nights.first, nights.unchanged
    assert counts(after.ingest, "seen", "processed", "rejected", "records_skipped") == (14, 0, 0, 3)
    assert counts(after.extract, "seen", "processed") == (9, 0)
    assert [name for name in table_names() if n_commits(before.tables, name) != n_commits(after.tables, name)] == [
        "runs"
    ]


def test_a_changed_page_replaces_its_mentions_even_by_none(nights):
    names = nights.changed.names
    assert (names[SITE + "changed.html"], names[SITE + "emptied.html"]) == (["Laura Tanaka"], [])
    assert counts(nights.changed.ingest, "processed", "replaced", "removed") == (4, 2, 1)
    assert nights.changed.extract["pages_processed"] == 4


def test_skipped_records_are_listed_with_their_url_and_type(nights):
    assert sorted((one["kind"], one["url"], one["content_type"]) for one in rows(nights.first.tables, "skipped")) == [
        ("image", SITE + "logo.png", "image/png"),
        ("missing page", SITE + "back.html", None),
        ("request record", SITE + "twice", "application/http; msgtype=response"),
    ]


def test_an_older_fetch_or_404_changes_nothing(nights):
    assert nights.changed.names[SITE + "same.html"] == ["Maria Okafor"]
    assert nights.changed.names[SITE + "emoji.txt"] == ["Peter Novak"]


def test_a_newer_fetch_of_the_same_content_only_moves_the_time(nights):
    [page] = (page for page in rows(nights.changed.tables, "pages") if "refetched" in page["url"])
    assert (page["fetched_at"], page["run_id"]) == (day(12), nights.first.ingest["run_id"])


def test_a_newer_410_removes_a_page_and_a_still_newer_fetch_brings_one_back(nights):
    assert SITE + "gone.html" not in nights.changed.names
    assert nights.changed.names[SITE + "back.html"] == ["Maria Okafor"]


def test_a_forgotten_page_stays_out(nights):
    assert nights.forgot.forget["pages_removed"] == 1
    assert nights.forgot.graph["run_id"] == nights.forgot.forget["run_id"]
    assert set(nights.first.names) - set(nights.forgot.names) == {SITE + "forgotten.html"}
    assert SITE + "forgotten.html" not in nights.changed.names
    for table, column in (("page_owners", "doc_id"), ("person_keys", "key")):
        pages = {page["doc_id"] for page in rows(nights.forgot.tables, "pages")}
        assert {row[column].split()[0] for row in rows(nights.forgot.tables, table)} <= pages


def test_a_known_reject_is_listed_once_and_a_mended_one_no_more(nights):
    rejects = rows(nights.changed.tables, "rejects")
    assert sorted(reject["reason"] for reject in rejects) == ["damaged_archive", "not_text"]
    assert {reject["run_id"] for reject in rejects} == {nights.first.ingest["run_id"]}
