"""The ACL Anthology's papers, with who wrote them."""

import gzip
from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import yaml

from namerec_core.training.corpora.files import read_files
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

    def text(element: ElementTree.Element, query: str) -> str:
        return "".join(part for found in element.findall(query) for part in found.itertext()).strip()

    papers, variants = [], _variants(archive.with_name("name_variants.yaml.gz"))
    for _, content in sorted(read_files(archive, ".xml")):
        for volume in ElementTree.fromstring(content).iter("volume"):
            if (year := text(volume, "meta/year")).isdigit() and int(year) in years:
                for paper in volume.iter("paper"):
                    authors = {}
                    for author in paper.iter("author"):
                        name = text(author, "first"), text(author, "last")
                        authors[author.get("id") or variants.get(_key(name), _key(name))] = name
                    if authors and all(map(all, authors.values())):
                        title, venue = text(paper, "title"), text(volume, "meta/booktitle")
                        papers.append(Paper(title, venue, int(year), (*authors,), (*authors.values(),)))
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
