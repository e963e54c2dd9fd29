"""A crawl of any size whose pages are as real ones are, and all distinct."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.made_up import citations, word
from namerec_core import Recognizer
from namerec_core.document.limits import Limits
from namerec_core.document.parsing import parse_page
from namerec_core.facts.citations.finding import find_citations
from namerec_core.facts.page import NamedPage
from namerec_core.training.corpora.bibliographies import read_catalogues
from namerec_core.training.corpora.files import read_files

_TOKEN = re.compile(r"\b10\.\d{4,5}/|\b\d{4}\.\d{4,5}\b|\w+")


class _Original(NamedTuple):
    host: str
    path: str
    markup: str
    surnames: set[str]
    titles: set[str]


def distinct_pages(data: Path) -> Iterator[tuple[str, bytes]]:
    """Paths and contents, without end: the sites of `whole-sites/dev`, again and again.

    Each copy has other hosts, titles and identifiers, and other surnames, drawn as often as catalogues have them.
    """
    originals, rng = list(_originals(data / "whole-sites/dev.tar.gz")), Random(0)
    authors = (author for catalogue in read_catalogues(data) for work in catalogue for author in work.authors)
    drawn = [" ".join(author.family) for author in authors]
    surnames = defaultdict(set)
    for page in originals:
        surnames[page.host] |= page.surnames
    for copy in count():
        stand_ins, mark = {name: rng.choice(drawn) for name in sorted(set().union(*surnames.values()))}, word(rng, 4)
        for page in originals:
            own, host = {name: stand_ins[name] for name in surnames[page.host]}, f"{mark}-{page.host}"
            markup = page.markup.replace(page.host, host)
            for title in page.titles:
                markup = markup.replace(title, f"{mark.title()} {title}")
            yield f"{host}/{page.path}", _respelled(markup, own, copy).encode()


def _originals(archive: Path) -> Iterator[_Original]:
    recognizer = Recognizer.load("cognn", "cpu")
    for name, content in sorted(read_files(archive, ".html")):
        host, _, path = name.removeprefix(f"{archive}/").partition("/")
        document, markup = parse_page(content, "text/html", Limits())
        [names] = recognizer.recognize([document.text])
        works = find_citations(NamedPage.of(f"https://{host}/{path}", document, names, []))
        surnames = {one.last_name for one in names if one.last_name and one.last_name.istitle()}
        yield _Original(host, path, markup or "", surnames, {one.title for one in works if len(one.title or "") > 15})


def _respelled(markup: str, surnames: dict[str, str], copy: int) -> str:
    def other(found: re.Match[str]) -> str:
        if found[0].endswith("/"):  # a DOI
            return f"{found[0]}{copy}."
        if "." in found[0]:  # an arXiv id
            return f"{found[0][:5]}{(int(found[0][5:]) + 997 * copy) % 100_000:05}"
        return surnames.get(found[0], found[0])

    return "\ufeff" + _TOKEN.sub(other, markup)


def add_a_paper_to(n_pages: int, crawl: Path) -> None:
    rng = Random(0)
    for page in rng.sample(sorted(crawl.rglob("*.html")), n_pages):
        page.write_bytes(page.read_bytes() + f"<p>{citations(rng, 1)[0]}".encode())
