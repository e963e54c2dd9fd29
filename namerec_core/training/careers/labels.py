"""Pages with their labelled facts. A label gives words, and not the place that says it."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from namerec_core.crawl.formats import format_by_name
from namerec_core.document.limits import Limits
from namerec_core.document.parsing import parse_page
from namerec_core.errors import UsageError
from namerec_core.facts.careers.reading import Span
from namerec_core.facts.finding import find_facts
from namerec_core.facts.page import Mention, NamedPage
from namerec_core.inference.recognizer import Recognizer
from namerec_core.storage.config_files import read_text
from namerec_core.storage.ids import digest
from namerec_core.training.corpora.files import read_files

UNNAMED = "?"
"""In a label, the owner of a page that does not name them."""
_SPANS = ("person", "words", "organisation", "adviser")
_PLAIN_NAME = re.compile(r"[A-Z][\w ,'&.-]{2,70}\w")


class Label(NamedTuple):
    kind: str
    person: str
    role: str | None = None
    words: str | None = None
    organisation: str | None = None
    current: bool = False
    year: int | None = None
    adviser: str | None = None


class LabelledPage(NamedTuple):
    page: NamedPage
    owner: Mention | None
    citations: list[Span]
    labels: list[Label]
    other_organisations: tuple[str, ...] | None = None
    """Those in no label, if all are known."""
    true_owner: str | None = None
    """If known, though the page may not say."""


def read_labels(path: Path) -> dict[str, list[Label]]:
    """A line `# PAGE`, and under it a line for each fact. docs/careers.md gives their fields."""
    pages: dict[str, list[Label]] = {}
    labels: list[Label] = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.startswith("#"):
            labels = pages[line[1:].strip()] = []
        elif line.strip():
            try:
                labels.append(_label(line))
            except ValueError as error:
                raise UsageError(f"{path}, line {number}: not a position, a degree or an advising") from error
    return pages


def _label(line: str) -> Label:
    match [field.strip() if field.strip() != "-" else None for field in line.split("|")]:
        case ["P", str(person), role, words, organisation, tense]:
            return Label("position", person, role, words, organisation, current=tense == "now")
        case ["D", str(person), role, words, organisation, year]:
            return Label("degree", person, role, words, organisation, year=int(year) if year else None)
        case ["A", str(student), adviser]:
            return Label("advising", student, adviser=adviser)
    raise ValueError(line)


def pages_of_test_sites(pages_index: Path, sites_index: Path) -> set[str]:
    """Whole sites that are scored must not be trained on, through any of their pages."""
    pages, sites = (list(map(json.loads, path.read_bytes().splitlines())) for path in (pages_index, sites_index))
    scored = {site["repo"] for site in sites if site["split"] == "test"}
    return {page["id"] for page in pages if page["repo"] in scored}


def read_pages(labels: Path, archive: Path, held_out: Collection[str]) -> list[LabelledPage]:
    facts = {key: some for key, some in read_labels(labels).items() if key not in held_out}
    # Where a page has both, its HTML comes last and stays.
    files = sorted(read_files(archive, ".html", ".txt"), reverse=True)
    chosen = {Path(name).stem: (name, content) for name, content in files if Path(name).stem in facts}
    if missing := facts.keys() - chosen.keys():
        raise UsageError(f"{labels}: the page {min(missing)} is not in {archive}")
    pages = _named_pages([("https://example.org/", *file) for file in chosen.values()])
    return [labelled(page, facts[key]) for key, page in zip(chosen, pages, strict=True)]


def read_marked_pages(labels: Path, data: Path) -> list[LabelledPage]:
    """Labels with offsets in place of words, which hold nothing of their pages. docs/careers.md has the fields."""
    rows = list(map(json.loads, labels.read_bytes().splitlines()))
    archives = {row["archive"] for row in rows}
    files = {name: content for archive in archives for name, content in read_files(data / archive, ".html", ".txt")}
    names = [f"{data / row['archive']}/{row['member']}" for row in rows]
    if missing := [name for name in names if name not in files]:
        raise UsageError(f"{labels}: there is no page {missing[0]}")
    pages = _named_pages(
        [(f"https://{row['member']}", name, files[name]) for row, name in zip(rows, names, strict=True)]
    )
    marked = []
    for row, page in zip(rows, pages, strict=True):
        if digest(page.text) != row["text_hash"]:
            raise UsageError(
                f"{labels}: the text of {row['member']} is not the one that was labelled; move its offsets"
            )
        owner = row["owner"] and _words_at(page.text, row["owner"])
        marked.append(labelled(page, marked_labels(page.text, row["facts"]))._replace(true_owner=owner))
    return marked


def marked_labels(text: str, facts: Iterable[dict[str, Any]]) -> list[Label]:
    def in_words(fact: dict[str, Any]) -> dict[str, Any]:
        return fact | {key: _words_at(text, fact[key]) for key in _SPANS if key in fact}

    return [Label(**in_words(fact)) for fact in facts]


def _words_at(text: str, span: Span) -> str:
    return " ".join(text[span[0] : span[1]].split()) or UNNAMED


def read_sites(labels: Path, archive: Path) -> list[LabelledPage]:
    """All that is known of these pages is the present institution of their site's owner."""
    sites = [
        site for site in map(json.loads, labels.read_bytes().splitlines()) if site["last"] and site["organisation"]
    ]
    files = sorted(read_files(archive, ".html"))
    chosen = [(site, name, content) for site in sites for name, content in files if f"/{site['site']}/" in name]
    pages = _named_pages([(f"https://{name[name.index(site['site']) :]}", name, data) for site, name, data in chosen])
    return [
        labelled(page, [Label("affiliation", site["last"], organisation=site["organisation"], current=True)])
        for (site, _, _), page in zip(chosen, pages, strict=True)
    ]


def _named_pages(files: Sequence[tuple[str, str, bytes]]) -> Iterator[NamedPage]:
    """With the names that the shipped models find, so that the networks learn from what they will be given."""
    documents = [parse_page(data, format_by_name(name) or "text/plain", Limits())[0] for _, name, data in files]
    recognizer, titles = Recognizer.load(), [document.title or "" for document in documents]
    names = [found.names or [] for found in recognizer.attempt([document.text for document in documents], titles)]
    for (url, _, _), document, in_text, in_title in zip(
        files, documents, names, recognizer.title_names(titles, names), strict=True
    ):
        yield NamedPage.of(url, document, in_text, in_title)


def labelled(page: NamedPage, labels: list[Label]) -> LabelledPage:
    facts = find_facts(page.url, page)
    return LabelledPage(page, facts.claim.owner, [(one.start_char, one.end_char) for one in facts.citations], labels)


def alike(a: str | None, b: str | None) -> bool:
    """Whether the words of one name are among the other's."""
    left, right = (set(re.findall(r"\w+", (text or "").casefold())) - {"the"} for text in (a, b))
    return (left <= right or right <= left) if left and right else left == right


def read_organisations(path: Path) -> set[str]:
    """The universities and organisations in a file of CoNLL columns."""
    text = "".join(content.decode() for _, content in read_files(path))
    spans = re.findall(r"(?m)^(\S+\tB-(?:university|organisation)\n(?:\S+\tI-\w+\n)*)", text)
    names = (" ".join(line.split()[0] for line in span.splitlines()) for span in spans)
    return {name for name in (re.sub(r" (?=[,'])|^[Tt]he ", "", name) for name in names) if _PLAIN_NAME.fullmatch(name)}
