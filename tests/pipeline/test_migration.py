"""Tables that commit 76fbafd wrote."""

import json
import shutil
from datetime import UTC, datetime

import pytest
from pyarrow import parquet

from namerec_core import open_tables
from namerec_core.analysis.tables import Tables
from namerec_core.cli.main import main
from namerec_core.document.urls import doc_id
from namerec_core.pipeline.store import Store
from tests.support.crawls import day, page_about, response, write
from tests.support.graph_crawl import OKAFOR
from tests.support.tables import rows

KEPT = ("person_redirects", "person_links", "corrections")


def ids(tables, name, column):
    return {row[column] for row in rows(tables, name)}


def given(tables, name):
    """The rows without their nulls, as new columns have."""
    return sorted(repr({k: v for k, v in row.items() if v is not None}) for row in rows(tables, name))


def test_they_answer_query_report_and_export_as_they_are(released, tmp_path, capsys):
    tables, before = str(released / "tables"), set(released.rglob("*"))
    assert main(["query", tables, "SELECT count(*) FROM pages JOIN page_owners USING (doc_id)", "--format", "csv"]) == 0
    assert capsys.readouterr().out.split()[1] == "7"
    assert main(["report", tables, "--out", str(tmp_path / "report")]) == 0
    for kind in ("graphml", "jsonld", "csv"):
        assert main(["export", tables, "--format", kind, "--out", str(tmp_path / kind)]) == 0
    assert all("Adaeze" in file.read_text() for file in tmp_path.iterdir())
    assert set(released.rglob("*")) == before


@pytest.fixture(scope="module")
def migrated(spark, released, tmp_path_factory):
    """Without the old crawl, by a command that dies after each of the migration's writes."""
    folder = tmp_path_factory.mktemp("migrated")
    tables, overwrite, deaths = shutil.copytree(released / "bad-dates", folder / "tables"), Store.overwrite, []
    write(folder / "crawl/example.edu/~quint/index.html", page_about("Zacharias Zyxquint"))
    write(folder / "crawl/notes/private.html", page_about("Thomas Dubois"))
    fetches = [response(f"https://example.org/{name}", "New", day(2)) for name in ("future", "blocked", "gone.html")]
    write(folder / "crawl/b.warc", b"".join(fetches))

    def write_and_die(store, table, frame):
        overwrite(store, table, frame)
        if table in ("removals", "pages", "fetches", "file_urls") and table not in deaths:
            deaths.append(table)
            raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Store, "overwrite", write_and_die)
        while (status := main(["run", str(folder / "crawl"), "--out", str(tables)])) == 130:
            assert Tables(tables).dataset("pages").schema == Tables(released / "bad-dates").dataset("pages").schema
    assert (status, len(deaths)) == (0, 4)
    return tables


@pytest.mark.slow
def test_ids_redirects_links_and_corrections_are_kept(released, migrated):
    old = released / "tables"
    for table, column in (("people", "person_id"), ("works", "work_id")):
        assert ids(migrated, table, column) == ids(old, table, column)
    for table in KEPT:
        assert given(migrated, table) == given(old, table) != []
    assert json.loads((migrated / "_namerec.json").read_text()) == {"format": 2}


@pytest.mark.slow
def test_pages_get_their_documents_and_citations_from_the_stored_html(migrated):
    [page] = (page for page in rows(migrated, "pages") if page["url"] == OKAFOR)
    assert [page["text"][link["start_char"] : link["end_char"]] for link in page["links"]] == ["ORCID"]
    assert ([block["kind"] for block in page["blocks"]], page["language"]) == (["paragraph"] * 2, "en")
    assert len(rows(migrated, "citations")) == 6


@pytest.mark.slow
def test_forgotten_and_gone_pages_stay_out(migrated):
    out = ("https://example.edu/~quint/", "notes/private.html", "https://example.org/gone.html")
    assert ids(migrated, "pages", "doc_id").isdisjoint(map(doc_id, out))
    assert not any("Dubois" in page["text"] for page in rows(migrated, "pages"))


@pytest.mark.slow
def test_impossible_times_are_mended_and_hold_no_page_back(migrated):
    found = open_tables(migrated).sql("SELECT url[21:], text, fetched_at FROM pages WHERE host = 'example.org'")
    unknown = datetime(1970, 1, 1, tzinfo=UTC)
    assert set(found.fetchall()) == {
        *((name, "Old", unknown) for name in ("zero", "year")),
        *((name, "New", day(2)) for name in ("future", "blocked")),
    }


@pytest.mark.slow
def test_a_plain_folder_keeps_its_urls(migrated):
    assert rows(migrated, "file_urls") == [{"location": "/srv/namerec/crawl", "url": ""}]


def files_with(tables, word):
    def text_of(file):
        is_parquet = file.suffix == ".parquet"
        return str(parquet.read_table(file).to_pylist()) if is_parquet else file.read_text("latin1")

    return [file for file in tables.rglob("*") if file.is_file() and word in text_of(file).lower()]


@pytest.mark.slow
def test_after_forget_no_file_holds_a_pages_names_or_titles(spark, released, tmp_path):
    tables, words = (
        shutil.copytree(released / "tables", tmp_path / "tables"),
        ("aabtberg", "zyxquint", "sum(a1)", "tanaka"),
    )
    assert all(any("_delta_log" in file.parts for file in files_with(tables, word)) for word in words[1:3])
    pages = [f"https://example.edu/{path}" for path in ("~abt/", "~novak/", "staff.html")]
    assert main(["forget", str(tables), *pages]) == 0
    assert {word: files_with(tables, word) for word in words} == {word: [] for word in words}
    assert rows(tables, "corrections") == []
    assert "Sofia Silva" in ids(tables, "people", "display_name")
    assert ids(tables, "people", "person_id") <= ids(released / "tables", "people", "person_id")
    assert main(["graph", str(tables)]) == 0  # Spark, too, can still read them
