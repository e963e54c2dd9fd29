"""The marked text, as headless Chromium shows it."""

import pytest

from namerec_core import mark_names
from namerec_core.cli.main import main
from tests.support.crawls import write

pytestmark = pytest.mark.slow

MARKUP = "\"'></text></svg><script>document.title='run'</script><img src=x.png>"
TEXT = f"😀 {MARKUP}\nProfessor Jane A. Doe teaches physics.\n\n王小明教授研究物理。"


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
