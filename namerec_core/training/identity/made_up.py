"""Made-up homepages that list real papers.

A bibliography takes one spelling for one person, and knows one field. So namesakes are added, the more the commoner a
name is: some in the field, and more outside it.
"""

import math
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from random import Random

from namerec_core.facts.citations.citation import Citation
from namerec_core.facts.name_links import HOMEPAGE, Identifier
from namerec_core.facts.owners import Candidate, Claim
from namerec_core.facts.page import Mention
from namerec_core.facts.page_facts import PageFacts
from namerec_core.identity.evidence import words_of
from namerec_core.identity.lexicon import Lexicon
from namerec_core.names.person_name import person_name
from namerec_core.training.corpora.bibliographies import Publication
from namerec_core.training.identity.anthology import Name, Paper

_MAX_PAPERS, _MAX_STRANGERS = 30, 3
_PER_CENT_FOREIGN, _LEAST_PAPERS_OF_A_SURNAME = 6, 100
_IN_THE_FIELD = 0.06
_LINKED, _MISLINKED, _PLACED, _NAMED_IN_PROSE = 0.12, 0.01, 0.1, 0.5


@dataclass(frozen=True)
class World:
    n_owners: int
    years: tuple[int, int]
    initials: float
    """The share of sites that give authors' initials only."""
    population: int
    """How many researchers there are to share a name with."""
    completeness: float
    """The share of owners who list all their papers."""
    venues: float = 0.8
    renamed_owners: float = 0.02
    """The share of owners who get another one's name, however rare it is."""


@dataclass(frozen=True)
class Material:
    papers: Sequence[Paper]
    other_fields: Sequence[Publication]
    institutions: Sequence[str]
    lexicon: Lexicon

    @cached_property
    def by_surname(self) -> dict[str, list[Publication]]:
        works = defaultdict(list)
        for work in self.other_fields:
            for surname in {" ".join(author.family) for author in work.authors[:9]}:
                works[surname].append(work)
        return {surname: own for surname, own in works.items() if len(own) >= _LEAST_PAPERS_OF_A_SURNAME}


class MadeUpCrawl:
    def __init__(self, world: World, material: Material, rng: Random) -> None:
        self._world, self._material, self._rng = world, material, rng
        self.truth: dict[str, str] = {}
        """Who each mention is."""
        self._papers = defaultdict(list)
        self._names: dict[str, Name] = {}
        for paper in material.papers:
            if world.years[0] <= paper.year <= world.years[1]:
                self._names |= zip(paper.authors, paper.spellings, strict=True)
                for author in paper.authors:
                    self._papers[author].append(paper)
        owners = rng.sample(sorted(x for x, own in self._papers.items() if len(own) > 2), world.n_owners)
        self._sites = {owner: f"u{number}.example.org" for number, owner in enumerate(owners)}
        present = sorted({author for owner in owners for paper in self._papers[owner] for author in paper.authors})
        self._renamed = dict(self._namesakes_in_the_field(present, owners))
        self.pages = [self._homepage(owner, site) for owner, site in self._sites.items()]
        self.pages += [
            self._homepage(owner, f"old.{site}") for owner, site in self._sites.items() if rng.random() < 0.03
        ]
        self.pages += [page for person in present for page in self._strangers(person)]

    def _frequency(self, name: Name, *, of_initial: bool = False) -> float:
        lexicon, (given, family) = self._material.lexicon, person_name(name[0], None, name[1])
        given = tuple(word[0] for word in given) if of_initial else given
        return math.exp(-lexicon.surname_rarity(family) - lexicon.given_rarity(given, family))

    def _namesakes_in_the_field(self, present: Sequence[str], owners: Sequence[str]) -> Iterator[tuple[str, Name]]:
        rng, names = self._rng, [self._names[person] for person in present]
        bearers = [min(1.0, _IN_THE_FIELD * self._world.population * self._frequency(name)) for name in names]
        n = round(sum(bearers))
        yield from zip(rng.sample(present, n), rng.choices(names, cum_weights=[*accumulate(bearers)], k=n), strict=True)
        for owner in rng.sample(owners, round(self._world.renamed_owners * len(owners))):
            yield owner, self._names[rng.choice(owners)]

    def _homepage(self, owner: str, site: str) -> PageFacts:
        rng, papers = self._rng, self._papers[owner]
        if rng.random() > self._world.completeness:  # a selection, or a page that was left years ago
            last_year, share = rng.choice(papers).year + rng.choice((0, 99)), rng.random() * 1.2
            papers = [paper for paper in papers if paper.year <= last_year and rng.random() < share]
        page = _Page(f"https://{site}/", self.truth)
        me = page.name(owner, self._renamed.get(owner, self._names[owner]))
        has_initials, has_venues = rng.random() < self._world.initials, rng.random() < self._world.venues
        has_links = rng.random() < _LINKED
        for paper in rng.sample(papers, min(len(papers), _MAX_PAPERS)):
            people = zip(paper.authors, paper.spellings, strict=True)
            authors = [page.name(x, self._renamed.get(x, name), initials=has_initials) for x, name in people]
            if zlib.crc32(paper.title.encode()) % 100 < _PER_CENT_FOREIGN:  # in a language that the lexicon lacks
                page.cite(authors, " ".join(f"{word}xq" for word in words_of(paper.title)), None, paper.year)
            else:
                page.cite(authors, paper.title, self._venue(paper) if has_venues else None, paper.year)
            for author, person in zip(authors, paper.authors, strict=True) if has_links else ():
                page.identifiers.append(Identifier(author, HOMEPAGE, self._address(person)))
        while rng.random() < _NAMED_IN_PROSE:  # an adviser or a student
            person = rng.choice(rng.choice(self._papers[owner]).authors)
            named = page.name(person, self._renamed.get(person, self._names[person]))
            page.identifiers += [Identifier(named, HOMEPAGE, self._address(person))] * (rng.random() < 0.4)
        return page.facts(me, self._institution(owner))

    def _venue(self, paper: Paper) -> str:
        """Pages give the whole name, or letters for it."""
        if self._rng.random() < 0.6:
            return paper.venue
        return "".join(word[0] for word in paper.venue.split()[3:] if word.istitle())[-4:]

    def _address(self, person: str) -> str:
        """People move, and a few links are pasted on the wrong name."""
        if self._rng.random() < _MISLINKED:
            return f"example.org/{self._names[person][1]}"
        return self._sites.get(person, f"example.org/{person}") + "/old" * (self._rng.random() < 0.3)

    def _institution(self, person: str) -> str:
        job = self._rng.choice((0, 0, 1))
        return Random(f"{person} {job}").choice(self._material.institutions)

    def _strangers(self, person: str) -> Iterator[PageFacts]:
        """People of other fields with this one's name, or surname and initial."""
        rng, world, name = self._rng, self._world, self._renamed.get(person, self._names[person])
        for initials, share in ((False, 1), (True, 0.05 * world.initials)):
            expected = share * world.population * self._frequency(name, of_initial=initials)
            for number in range(min(_MAX_STRANGERS, int(expected + rng.random()))):
                stranger = f"stranger {len(self.truth)}"
                page = _Page(f"https://s{len(self.truth)}.example.org/", self.truth)
                if rng.random() < 0.35 and not (initials and number):
                    page.name(stranger, name, initials=initials)
                else:
                    self._cite_stranger(page, stranger, name, initials=initials)
                is_owner = not initials and rng.random() < _PLACED
                yield page.facts(page.name(stranger, name) if is_owner else None, self._institution(stranger))

    def _cite_stranger(self, page: "_Page", stranger: str, name: Name, *, initials: bool) -> None:
        """The papers are those of someone with that surname, as a Wang's co-authors are more often a Li."""
        rng, material = self._rng, self._material
        works = material.by_surname.get(name[1]) or material.other_fields
        start, has_venues = rng.randrange(len(works)), rng.random() < self._world.venues
        for work in works[start : start + rng.choice((1, 1, 1, 2, 4))]:
            names = [(" ".join(x.given), " ".join(x.family)) for x in work.authors[: rng.randint(2, 9)]]
            authors = [page.name(None, other) for other in names if other[1] != name[1]]
            authors.insert(rng.randint(0, len(authors)), page.name(stranger, name, initials=initials))
            page.cite(authors, work.title, work.venue if has_venues else None, rng.randint(*self._world.years))


class _Page:
    def __init__(self, url: str, truth: dict[str, str]) -> None:
        self._url, self._truth = url, truth
        self._mentions: list[Mention] = []
        self._citations: list[Citation] = []
        self.identifiers: list[Identifier] = []

    def name(self, person: str | None, name: Name, *, initials: bool = False) -> Mention:
        (given, family), place = name, len(self._mentions)
        first, *middle = [f"{word[0]}." if initials else word for word in given.split()] or [""]
        text = " ".join((first, *middle, family))
        self._mentions.append(Mention(f"{self._url} {place}", place, place, text, first, " ".join(middle), family))
        if person:
            self._truth[self._mentions[-1].mention_id] = person
        return self._mentions[-1]

    def cite(self, authors: Sequence[Mention], title: str, venue: str | None, year: int) -> None:
        place = len(self._mentions)
        self._citations.append(Citation(title, place, place, authors, year=year, venue=venue))

    def facts(self, owner: Mention | None, institution: str) -> PageFacts:
        claim = Claim(owner, "personal", [Candidate(owner, {"title": 4})], True) if owner else Claim(None, "other")
        facts = PageFacts(self._url, self._url, self._mentions, self._citations, claim, identifiers=self.identifiers)
        return facts._replace(institutions=[(None, institution)] if owner else [])
