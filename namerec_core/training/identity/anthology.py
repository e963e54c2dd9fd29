"""The ACL Anthology's papers, with who wrote them."""

import gzip
from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass
from pathlib import Path

import yaml

from namerec_core.training.corpora.bibliographies import anthology_records
from namerec_core.works.titles import title_key

Name = tuple[str, str]
"""Given and family name."""


@dataclass(frozen=True)
class Paper:
    title: str
    venue: str
    year: int
    authors: tuple[str, ...]
    spellings: tuple[Name, ...]
    """How this paper writes each of them."""


def read_papers(archive: Path, years: Container[int]) -> list[Paper]:
    """An author without an id or a listed variant is one person a spelling, whatever its accents and case."""
    papers, variants = [], _variants(archive.with_name("name_variants.yaml.gz"))
    for title, venue, year, listed in anthology_records(archive, years):
        names = ((known, (given.strip(), family.strip())) for known, (given, family) in listed)
        authors = {known or variants.get(_key(name), _key(name)): name for known, name in names}
        if authors and all(map(all, authors.values())):
            papers.append(Paper(title.strip(), venue.strip(), year, (*authors,), (*authors.values(),)))
    return papers


def _variants(file: Path) -> dict[str, str]:
    """The person behind each spelling that the Anthology's editors have given to just one."""
    bearers = defaultdict(set)
    for person, keys in _listed_people(file):
        for key in keys:
            bearers[key].add(person)
    return {key: people.pop() for key, people in bearers.items() if len(people) == 1}


def _listed_people(file: Path) -> Iterator[tuple[str, list[str]]]:
    for person in yaml.safe_load(gzip.decompress(file.read_bytes())):
        names = person["canonical"], *person.get("variants", ())
        keys = [_key((name.get("first") or "", name["last"])) for name in names]
        yield person.get("id", keys[0]), keys


def _key(name: Name) -> str:
    return title_key("".join(name))
