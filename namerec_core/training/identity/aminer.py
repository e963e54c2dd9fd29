"""AMiner's ambiguous names. Each paper is taken as a page of its own."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from random import Random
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
    place: int
    """That of the ambiguous one."""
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
        listed = [other for other in map(typed_name, field(paper, "authors").split(",")) if other.is_whole]
        place = next((place for place, other in enumerate(listed) if compatible(other, name)), 0)
        authors = [other for other in listed if not compatible(other, name)]
        authors.insert(place, name)
        title, venue, year, *rest = (field(paper, tag) for tag in ("title", "jconf", "year", "organization", "label"))
        yield Entry(authors, place, title, venue, int(year) if year.isdigit() else None, *rest)


def labelled_name(entries: Iterable[Entry], lexicon: Lexicon) -> Labelled:
    profiles, truth = [], {}
    for number, entry in enumerate(entries):
        authors = [Profile({f"{number} {place}": SEED}, {name}) for place, name in enumerate(entry.authors)]
        note_work(authors, Citation(entry.title, 0, 0, year=entry.year, venue=entry.venue), str(number))
        note_circle(authors, lexicon)
        profiles.append(author := authors[entry.place])
        author.affiliations.update(filter(None, [entry.institution]))
        truth[author.seed] = entry.person
    return Labelled(profiles, truth)


def recombined(names: Sequence[Sequence[Entry]], rng: Random) -> Iterator[list[Entry]]:
    """As many new ambiguous names, each borne by people of any of the old ones. Few names are soon learned by heart."""
    careers = defaultdict(list)
    for number, entries in enumerate(names):
        for entry in entries:
            person = f"{number} {entry.person}"
            careers[person].append(entry._replace(person=person))
    for entries in names:
        name, n_people = entries[0].authors[entries[0].place], len({entry.person for entry in entries})
        yield [
            entry._replace(authors=[*entry.authors[: entry.place], name, *entry.authors[entry.place + 1 :]])
            for career in rng.sample(list(careers.values()), n_people)
            for entry in career
        ]
