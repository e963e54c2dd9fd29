"""The kinds of training text that a recipe can mix, read from the data folder when first needed."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from random import Random

from namerec_core.names.labelling import LabelledText
from namerec_core.training.corpora.bibliographies import Person, Publication, read_catalogues
from namerec_core.training.corpora.prose import read_prose
from namerec_core.training.corpora.tagged_names import Field, read_bylines, read_references
from namerec_core.training.recipe import Extra
from namerec_core.training.synthetic.bylines import Byline, byline_page
from namerec_core.training.synthetic.casing import recase
from namerec_core.training.synthetic.citations import publication_list, reference_list
from namerec_core.training.synthetic.long_names import LongNames
from namerec_core.training.synthetic.people_pages import PeoplePages
from namerec_core.training.synthetic.swapping import swap_names
from namerec_core.training.world.sources import WorldSources

_PROSE_FILES = (
    "wikigold/wikigold.conll.txt.gz",
    "wnut17/wnut17train.conll.gz",
    "wnut17/emerging.dev.conll.gz",
    "uner-ewt/en_ewt-ud-dev.iob2.gz",
    *(
        f"crossner/{domain}/{split}.txt.gz"
        for domain in ("ai", "science", "literature", "music", "politics")
        for split in ("train", "dev")
    ),
)
_BYLINE_FILES = (
    "grobid/name-header.tar.gz",
    "grobid/name-citation.tar.gz",
    "probablepeople/person_labeled.xml.gz",
)
_TWO_SURNAMES_RATE = 0.03


class Sources:
    def __init__(self, data: Path, pages: Sequence[LabelledText], *, commercial: bool = False) -> None:
        self._data, self._commercial = data, commercial
        self.pages = pages
        self.taught: list[LabelledText] = []

    def epoch(self, swap_rate: float, recase_rate: float, extra: dict[Extra, float], rng: Random) -> list[LabelledText]:
        """Every labelled page once, and of each extra kind its share of as much text again."""
        texts = [self._perhaps_swapped(page, swap_rate, rng) for page in self.pages]
        draws: dict[Extra, Callable[[], LabelledText]] = {
            "citations": lambda: publication_list(self._draw_publication, rng),
            "references": lambda: reference_list(self._references, self._draw_publication, rng),
            "bylines": lambda: byline_page(rng.choices(rng.choice(self._bylines), k=6)),
            "directories": lambda: self._people_pages.directory(rng),
            "rosters": lambda: self._people_pages.roster(rng),
            "biographies": lambda: self._people_pages.biography(rng),
            "taught": lambda: self._perhaps_swapped(rng.choice(self.taught), swap_rate, rng),
            "prose": lambda: self._perhaps_swapped(rng.choice(self._prose), swap_rate, rng),
            "world_pages": lambda: self._world.real_page(swap_rate, rng),
            "world_prose": lambda: self._world.prose(rng),
            "world_made_up": lambda: self._world.made_up_page(rng),
        }
        n_characters = sum(len(page.text) for page in self.pages)
        for kind, share in extra.items():
            wanted = share * n_characters
            while wanted > 0:
                texts.append(draws[kind]())
                wanted -= len(texts[-1].text)
        return [recase(text, recase_rate, rng) for text in texts] if recase_rate else texts

    def _perhaps_swapped(self, page: LabelledText, rate: float, rng: Random) -> LabelledText:
        return swap_names(page, self._draw_person, rng) if rng.random() < rate else page

    def _draw_publication(self, rng: Random) -> Publication:
        work = rng.choice(rng.choices(self._catalogues, weights=(6, 5, 4, 2, 2))[0])
        if rng.random() < _TWO_SURNAMES_RATE:
            return replace(work, authors=[self._long_names.with_two_surnames(rng) for _ in work.authors])
        return work

    def _draw_person(self, rng: Random) -> Person:
        if rng.random() < _TWO_SURNAMES_RATE:
            return self._long_names.with_two_surnames(rng)
        person = rng.choice(self._people)
        if rng.random() < 0.25:  # PubMed has the widest range of surnames, but no given names
            return Person(person.given, rng.choice(rng.choice(self._catalogues[1]).authors).family)
        return person

    @cached_property
    def _catalogues(self) -> list[list[Publication]]:
        return read_catalogues(self._data, commercial=self._commercial)

    @cached_property
    def _people(self) -> list[Person]:
        authors = (author for catalogue in self._catalogues for work in catalogue for author in work.authors)
        return [person for person in dict.fromkeys(authors) if not person.given[0].isupper()]

    @cached_property
    def _long_names(self) -> LongNames:
        return LongNames(self._people)

    @cached_property
    def _people_pages(self) -> PeoplePages:
        lines = {
            line: None
            for page in self.pages
            for line in "\0".join(page.between_names()).splitlines()
            if "\0" not in line and 2 < len(line.strip()) < 120
        }
        return PeoplePages(self._draw_person, self._long_names, list(lines))

    @cached_property
    def _world(self) -> WorldSources:
        return WorldSources(self._data, self._people)

    @cached_property
    def _references(self) -> list[list[Field]]:
        return list(read_references(self._data / "grobid/citation.tar.gz"))

    @cached_property
    def _bylines(self) -> list[list[Byline]]:
        return [list(read_bylines(self._data / file)) for file in _BYLINE_FILES]

    @cached_property
    def _prose(self) -> list[LabelledText]:
        return [text for file in _PROSE_FILES for text in read_prose(self._data / file)]
