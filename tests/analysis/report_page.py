"""The report as a reviewer uses it, in headless Chromium and offline.

    with open_report(tables, tmp_path) as report:   # runs `namerec report` into that folder, and opens the file
        report.search("okafor")                     # the names found, in order
        report.open_person("Adaeze N. Okafor")      # by search and a click; gives the text of their page
        report.accept_duplicate("W. Wang", "Wei Wang")   # on the card of a possible duplicate; or reject_duplicate
        report.merge("Jane Doe", "Jane Roe")        # any two people, with "Same as…"
        report.n_choices                            # as the header counts them
        path = report.save()                        # the downloaded corrections.csv
        report.go("Changes")                        # by the menu; gives the text of that part

`report.page` is Playwright's page. Leaving the block fails if a script raised, or anything else was fetched.
"""

import re
import shutil
from contextlib import ExitStack, contextmanager

from playwright.sync_api import sync_playwright

from namerec_core.cli.main import main

# A view is built after its address has changed, and may wait for data to be unpacked.
_SETTLE = """async () => {
    do await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    while (document.querySelector("[aria-busy=true]"));
}"""


@contextmanager
def chromium():
    path = shutil.which("chromium") or shutil.which("google-chrome")
    assert path, "these tests need chromium on the path"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@contextmanager
def open_report(tables, folder, browser=None, flags=()):
    file = folder / "report.html"
    assert main(["report", str(tables), "--out", str(file), *flags]) == 0
    with ExitStack() as stack:
        context = stack.enter_context((browser or stack.enter_context(chromium())).new_context(offline=True))
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(file.as_uri()) or faults.append(request.url))
        page.goto(file.as_uri())
        report = ReportPage(page, folder)
        report.text()
        yield report
        assert faults == []


class ReportPage:
    def __init__(self, page, folder):
        self.page, self._folder = page, folder

    def text(self, selector="main"):
        return "\n".join(self.texts(selector))

    def texts(self, selector):
        self.page.evaluate(_SETTLE)
        return self.page.locator(selector).all_inner_texts()

    def go(self, part):
        self.page.locator("nav a", has_text=part).click()
        return self.text()

    def press(self, button, within="body", having=None):
        """The first button of that name, in the first of `within` whose text has `having`."""
        self.page.locator(within, has_text=having).get_by_role("button", name=button, exact=True).first.click()

    def search(self, query):
        self.page.get_by_role("searchbox", name="Find a person").fill(query)
        return self.texts("main td a.person")

    def open_person(self, name):
        self.page.locator("main td a.person").nth(self.search(name).index(name)).click()
        return self.text()

    def pick(self, name):
        """In the dialog that is open."""
        self.page.locator("dialog input").fill(name)
        self.page.locator("dialog .picks strong").get_by_text(name, exact=True).first.click()

    def merge(self, name, other):
        self.open_person(name)
        self.press("Same as…")
        self.pick(other)

    def accept_duplicate(self, name, other):
        self._duplicate(name, other).get_by_role("button", name="Same person").click()

    def reject_duplicate(self, name, other):
        self._duplicate(name, other).get_by_role("button", name="Different").click()

    @property
    def n_choices(self):
        return int(re.match(r"\d+", self.text("#count"))[0])

    def save(self):
        """The text of the dialog that follows is then in `saved_message`."""
        with self.page.expect_download() as download:
            self.press("Save corrections")
        path = self._folder / download.value.suggested_filename
        download.value.save_as(path)
        self.saved_message = self.text("dialog")
        self.press("Close", "dialog")
        return path

    def _duplicate(self, name, other):
        self.go("Duplicates")
        names = self.texts(".card h3")
        pairs = [sorted(pair) for pair in zip(names[::2], names[1::2], strict=True)]
        return self.page.locator(".card").nth(pairs.index(sorted((name, other))))
