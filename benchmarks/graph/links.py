"""The links of the `edges` benchmark: its list of known people, and that list with half of it on no page."""

import csv
from collections.abc import Hashable, Iterator, Mapping
from pathlib import Path
from random import Random

from benchmarks.graph.anthology_crawl import Truth
from benchmarks.watching import watch
from namerec_core.analysis.tables import Tables
from namerec_core.works.titles import title_key

Figures = tuple[str, int, int, int]
"""A title, and how many links were right, made and expected."""


def link_figures(
    tables: Tables, known: Path, truth: Truth, stands_for: Mapping[Hashable, str], spelled_for: Mapping[Hashable, str]
) -> Iterator[Figures]:
    """The mappings say which true person is behind each person found, and behind each spelling."""
    for title, file in (("links", known), ("links, half on no page", with_half_absent(known, truth))):
        watch("link", tables.folder, file)
        rows = list(Tables(tables.folder).rows("person_links"))
        links = {row["external_id"]: row["person_id"] for row in rows if row["person_id"]}
        yield f"{title}, namerec", _n_right(links, stands_for), len(links), len(truth.findable)
        spellings = {person: title_key("".join(truth.names[person])) for person, *_ in _rows(file)[1:]}
        links = {person: key for person, key in spellings.items() if key in spelled_for}
        yield f"{title}, by spelling", _n_right(links, spelled_for), len(links), len(truth.findable)


def with_half_absent(known: Path, truth: Truth) -> Path:
    """A longer list, beside the first. Of those whom it adds it gives only the name."""
    present = {author for paper in truth.papers for author in paper.authors}
    unused = sorted(truth.names.keys() - present - truth.known)
    added = Random(0).sample(unused, 2 * len(truth.findable) - len(truth.known))
    longer = known.with_stem("half-absent")
    with longer.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([*_rows(known), *((x, " ".join(truth.names[x]), "", "") for x in added)])
    return longer


def _n_right(links: Mapping[str, Hashable], stands_for: Mapping[Hashable, str]) -> int:
    return sum(stands_for.get(found) == person for person, found in links.items())


def _rows(file: Path) -> list[list[str]]:
    with file.open(encoding="utf-8", newline="") as lines:
        return list(csv.reader(lines))
