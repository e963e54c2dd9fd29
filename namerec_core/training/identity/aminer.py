"""AMiner's ambiguous names. Each paper is taken as a page of its own."""

import html
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from namerec_core.facts.citations.citation import Citation
from namerec_core.identity.evidence import note_circle, note_work
from namerec_core.identity.lexicon import Lexicon
from namerec_core.identity.profile import SEED, Profile
from namerec_core.names.person_name import PersonName, compatible, typed_name
from namerec_core.training.corpora.files import read_files
from namerec_core.training.identity.crawls import Labelled


class Entry(NamedTuple):
    authors: list[PersonName]
    """The ambiguous one first."""
    title: str
    venue: str
    year: int | None
    institution: str
    person: str


def read_names(archive: Path, half: Literal["tuning", "reporting"]) -> list[list[Entry]]:
    """The names are split in two halves by alphabetical turns."""
    files = sorted(read_files(archive, ".xml"))[half == "reporting" :: 2]
    return [list(_entries(content.decode())) for _, content in files]


def _entries(xml: str) -> Iterator[Entry]:
    """The files are not well-formed XML."""

    def field(text: str, tag: str) -> str:
        found = re.search(f"<{tag}>(.*?)</{tag}>", text, re.DOTALL)
        value = html.unescape(found[1]).strip() if found else ""
        return "" if value == "null" else value

    name = typed_name(field(xml, "FullName"))
    for paper in xml.split("<publication>")[1:]:
        others = (other for other in map(typed_name, field(paper, "authors").split(",")) if other.is_whole)
        authors = [name, *(other for other in others if not compatible(other, name))]
        title, venue, year, *rest = (field(paper, tag) for tag in ("title", "jconf", "year", "organization", "label"))
        yield Entry(authors, title, venue, int(year) if year.isdigit() else None, *rest)


def labelled_name(entries: Iterable[Entry], lexicon: Lexicon) -> Labelled:
    profiles, truth = [], {}
    for number, entry in enumerate(entries):
        authors = [Profile({f"{number} {place}": SEED}, {name}) for place, name in enumerate(entry.authors)]
        note_work(authors, Citation(entry.title, 0, 0, year=entry.year, venue=entry.venue), str(number))
        note_circle(authors, lexicon)
        authors[0].affiliations.update(filter(None, [entry.institution]))
        profiles.append(authors[0])
        truth[authors[0].seed] = entry.person
    return Labelled(profiles, truth)
