import re

from tests.support.crawls import PROJECT


def code_of(page, language, after=""):
    """The first block of code in that language, on a page of the manual."""
    return re.search(rf"(?s){after}.*?```{language}\n(.*?)```", (PROJECT / "docs" / page).read_text("utf-8"))[1]
