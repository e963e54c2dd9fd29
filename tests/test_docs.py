import re

from scripts.document_tables import PAGE, render
from tests.support.crawls import PROJECT


def test_the_page_on_tables_agrees_with_the_schemas():
    assert PAGE.read_text() == render(), "run scripts/document_tables.py"


def test_links_between_pages_lead_somewhere():
    pages = [PROJECT / "README.md", *PROJECT.glob("docs/*.md"), *PROJECT.glob("namerec_core/weights/*/README.md")]
    links = [page.parent / link for page in pages for link in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text())]
    assert len(links) > 10
    assert [link for link in links if not link.exists()] == []
