"""Catalogue records -> publications whose authors have their given and family names apart."""

import logging
import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from namerec_core.training.corpora.files import read_files

# Later papers are kept back, so that text made from them is new to the shipped models.
_LAST_ANTHOLOGY_YEAR = 2019
_FIRST_CC_BY_YEAR = 2016
_NAME_WORD = re.compile(r"[^\W\d_]+(?:\.?[-'\u2019][^\W\d_]+)*")
_NOT_A_PERSON = re.compile(
    r"(?i)\b(?:others|al|eds?|jr|sr|iii?|anonymous|group|team|collaboration|consortium|committee|society"
    r"|institute|university|association|council|study|network|of|for|the|and|rev|dr)\b"
)
# Such titles name people, and we could not label them.
_ABOUT_A_PERSON = re.compile(r"(?i)honou?r|memor(?:y of|iam)|festschrift|review of|reply|response to|obituary|\beds?\.")
_PUBMED_RECORD = re.compile(r"\d+: ([^.]+)\. (.+?[.?]) ([^.]+)\. (\d{4})")
_PUBMED_AUTHOR = re.compile(r"(.+) ([A-Z]{1,3})")


class AnthologyRecord(NamedTuple):
    title: str
    venue: str
    year: int
    authors: list[tuple[str | None, tuple[str, str]]]
    """Each one's id, which few have, and given and family name."""


@dataclass(frozen=True)
class Person:
    given: tuple[str, ...]
    """Whole words or single letters, without dots."""
    family: tuple[str, ...]


@dataclass(frozen=True)
class Publication:
    authors: list[Person]
    title: str
    venue: str
    year: str
    kind: str
    """BibTeX's type of entry."""


def read_catalogues(data: Path, *, commercial: bool = False) -> list[list[Publication]]:
    """`commercial` leaves out the papers whose licence forbids such use."""
    anthology = read_anthology(data / "acl-anthology/xml.tar.gz")
    return [
        [paper for paper in anthology if not commercial or int(paper.year) >= _FIRST_CC_BY_YEAR],
        list(read_pubmed(data / "pubmed-citations/summaries-2024.tar.gz")),
        list(read_bibtex(data / "bib-linguistics/glottolog.tar.gz")),
        list(read_bibtex(data / "bib-political-science/references.bib.gz")),
        list(read_bibtex(data / "bib-physics/references.tar.gz")),
    ]


def read_anthology(path: Path) -> Iterator[Publication]:
    for title, venue, year, authors in anthology_records(path, range(_LAST_ANTHOLOGY_YEAR + 1)):
        yield from _publication((name for _, name in authors), title, venue, str(year), "inproceedings")


def anthology_records(path: Path, years: Container[int]) -> Iterator[AnthologyRecord]:
    def text(element: ElementTree.Element, query: str) -> str:
        found = element.find(query)
        return "" if found is None else "".join(found.itertext())

    for _, content in read_files(path, ".xml"):
        for volume in ElementTree.fromstring(content).iter("volume"):
            year, venue = text(volume, "meta/year"), text(volume, "meta/booktitle")
            if year.isdigit() and int(year) in years:
                for paper in volume.iter("paper"):
                    authors = [(x.get("id"), (text(x, "first"), text(x, "last"))) for x in paper.iter("author")]
                    yield AnthologyRecord(text(paper, "title"), venue, int(year), authors)


def read_bibtex(path: Path) -> Iterator[Publication]:
    from bibtexparser.entrypoint import parse_string

    logging.getLogger("bibtexparser").setLevel(logging.ERROR)
    for _, content in read_files(path, ".bib"):
        for entry in parse_string(content.decode(errors="replace")).entries:
            fields = {field.key.lower(): " ".join(str(field.value).split()) for field in entry.fields}
            # Without the comma, BibTeX only guesses where the family name starts.
            names = [name.split(",") for name in _plain(fields.get("author", "")).split(" and ")]
            authors = [(name[1], name[0]) for name in names if len(name) == 2]
            venue = fields.get("journal") or fields.get("booktitle") or fields.get("publisher", "")
            title = fields.get("title", "")
            if "\\" not in title + venue:
                year, kind = fields.get("year", ""), entry.entry_type.lower()
                yield from _publication(authors, _plain(title), _plain(venue), year, kind)


def read_pubmed(path: Path) -> Iterator[Publication]:
    for _, content in read_files(path, ".txt"):
        for record in re.split(r"\n\s*\n", content.decode()):
            if match := _PUBMED_RECORD.match(" ".join(record.split())):
                names = filter(None, map(_PUBMED_AUTHOR.fullmatch, match[1].split(", ")))
                authors = [(" ".join(name[2]), name[1]) for name in names]
                yield from _publication(authors, match[2], match[3], match[4], "article")


def _publication(
    names: Iterable[tuple[str, str]], title: str, venue: str, year: str, kind: str
) -> Iterator[Publication]:
    """The publication, unless it is unfit for labelling."""
    authors = list(filter(None, (_person(given.strip(), family.strip()) for given, family in names)))
    if authors and title and venue and year and not _ABOUT_A_PERSON.search(f"{title} {venue}"):
        yield Publication(authors, title.rstrip("."), venue.rstrip("."), year[:4], kind)


@cache
def _person(given: str, family: str) -> Person | None:
    if _NOT_A_PERSON.search(given + " " + family.removeprefix("Al").removeprefix("al")):
        return None
    if not all(_is_plain(name) for name in (given, family)) or len(family) < 2 or family.islower():
        return None
    givens, families = _NAME_WORD.findall(given), _NAME_WORD.findall(family)
    while givens and givens[-1].islower():  # "Beethoven, Ludwig van"
        families.insert(0, givens.pop())
    givens = [part for word in givens for part in (word if word.isupper() and word.isalpha() else [word])]
    return Person(tuple(givens), tuple(families)) if 0 < len(givens) <= 3 and len(families) <= 4 else None


def _is_plain(name: str) -> bool:
    return bool(name) and not _NAME_WORD.sub("", name).strip(". ")


def _plain(latex: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text

    text = LatexNodes2Text().latex_to_text(latex) if "\\" in latex else latex
    return re.sub(r"[{}$]", "", text).replace("~", " ")
