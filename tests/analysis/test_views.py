"""The marked text and the report, as headless Chromium shows them."""

import shutil

import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake
from playwright.sync_api import sync_playwright

from namerec_core import mark_names
from namerec_core.cli.main import main
from tests.support.crawls import write
from tests.support.tables import rows

pytestmark = pytest.mark.slow

MARKUP = "\"'></text></svg><script>document.title='run'</script><img src=x.png>"
TEXT = f"😀 {MARKUP}\nProfessor Jane A. Doe teaches physics.\n\n王小明教授研究物理。"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    assert chromium, "these tests need chromium on the path"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def show(browser):
    page, requests = browser.new_page(offline=True), []
    page.on("request", lambda request: requests.append(request.url))

    def shown(file):
        page.goto(file.as_uri())
        assert requests == [file.as_uri()]
        assert page.locator("script, img").count() == 0
        return page

    yield shown
    page.close()


def check_marks(page):
    assert page.locator(".text").inner_text() == TEXT
    parts = [page.locator(f"mark .{part}") for part in ("First", "Middle.Initial", "Last")]
    assert [part.all_inner_texts() for part in parts] == [["Jane", "小明"], ["A."], ["Doe", "王"]]
    styles = [part.first.evaluate("x => ({...getComputedStyle(x)})") for part in parts]
    assert len({style["backgroundColor"] for style in styles}) == 3
    assert [style["textDecorationLine"] for style in styles] == ["none", "underline", "none"]
    assert page.locator("mark").first.get_attribute("title").startswith("confidence ")


def test_tag_writes_the_text_with_each_part_marked(show, tmp_path):
    assert main(["tag", str(write(tmp_path / "<b>.txt", TEXT)), "--html", str(tmp_path / "out.html")]) == 0
    page = show(tmp_path / "out.html")
    check_marks(page)
    assert page.locator("h2").inner_text().endswith("<b>.txt")


def test_a_notebook_gets_the_same_view(show, recognizer, tmp_path):
    inline = mark_names(TEXT, recognizer.recognize([TEXT])[0])._repr_html_()
    check_marks(show(write(tmp_path / "cell.html", "<meta charset=utf-8>" + inline)))


def test_the_report_shows_what_the_tables_hold(show, graph_tables, tmp_path):
    assert main(["report", str(graph_tables), "--out", str(tmp_path / "report.html")]) == 0
    page, mentions = show(tmp_path / "report.html"), rows(graph_tables, "mentions")
    assert page.locator("dd").all_inner_texts()[:2] == ["5", str(len(mentions))]
    assert page.locator("#runs .succeeded").count() == 3
    assert sum(map(int, page.locator("#confidence .n").all_inner_texts())) == len(mentions)
    assert page.locator("#people td").first.inner_text().endswith("Okafor")
    assert (page.locator("#graph circle").count(), page.locator("#graph line").count()) == (4, 4)
    least_sure = min(mentions, key=lambda mention: (mention["confidence"], mention["mention_id"]))
    assert page.locator("#unsure mark").first.inner_text() == least_sure["text"]


def test_crawled_markup_stays_text_in_the_report(show, graph_tables, tmp_path):
    tables = shutil.copytree(graph_tables, tmp_path / "tables")

    def overwrite(table, changed):
        schema = pa.schema(DeltaTable(tables / table).schema().to_arrow())
        write_deltalake(tables / table, pa.Table.from_pylist(changed, schema), mode="overwrite")

    for table, columns in (("mentions", ("text", "context", "url")), ("people", ("display_name", "homepage_url"))):
        overwrite(table, [row | dict.fromkeys(columns, MARKUP) for row in rows(tables, table)])
    overwrite("rejects", [{"url": MARKUP, "detail": MARKUP, "reason": "not_text", "stage": "ingest"}])
    overwrite("pages", [page | {"url": MARKUP} for page in rows(tables, "pages")])
    overwrite("page_claims", [claim | {"has_missed_works": True} for claim in rows(tables, "page_claims")])
    first, *others = rows(tables, "extractions")
    overwrite("extractions", [first | {"status": "fallback", "fallback_reason": "too_long"}, *others])

    assert main(["report", str(tables), "--out", str(tmp_path / "report.html")]) == 0
    page = show(tmp_path / "report.html")
    for section in ("rejects", "missed", "people", "graph", "unsure"):
        assert MARKUP in page.locator(f"#{section}").inner_text()
    assert "20.0% of the pages in place of the chosen model: 1 too_long" in page.locator("#fallback").inner_text()
