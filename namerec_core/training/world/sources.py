"""Real pages, prose and made-up pages in other languages, in the shares that each language gets."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from random import Random

from namerec_core.names.labelling import LabelledText
from namerec_core.names.name import Name
from namerec_core.names.scripts import HAN_RUN, cut
from namerec_core.training.corpora.bibliographies import Person
from namerec_core.training.corpora.pages import named_pages
from namerec_core.training.corpora.world_prose import read_world_prose
from namerec_core.training.synthetic.swapping import swap_names
from namerec_core.training.world.made_up import WorldPages
from namerec_core.training.world.people import people_of

_MADE_UP_SHARES = {"ja": 34, "ko": 17, "ru": 9, "uk": 3, "de": 7, "fr": 6, "es": 8, "pt": 7}
_PROSE_SHARES = {"ja": 38, "ko": 30, "ru": 18, "pt": 14}
_IN_LATIN_LETTERS = ("de", "fr", "es", "pt")
_PART_CHARACTERS = 350


class WorldSources:
    def __init__(self, data: Path, authors: Sequence[Person]) -> None:
        self._data = data
        self._people = {language: people_of(language, authors) for language in _MADE_UP_SHARES}

    def real_page(self, swap_rate: float, rng: Random) -> LabelledText:
        """A part of one. Those with names are drawn more often."""
        [(language, part)] = rng.choices(self._parts, [1 + 2 * bool(part.names) for _, part in self._parts])
        if rng.random() >= swap_rate:
            return part
        return swap_names(part, self._people[language].draw, rng, lambda name: _is_native(name, language))

    def prose(self, rng: Random) -> LabelledText:
        return rng.choice(self._prose[_draw_language(_PROSE_SHARES, rng)])

    def made_up_page(self, rng: Random) -> LabelledText:
        return self._made_up[_draw_language(_MADE_UP_SHARES, rng)].page(rng)

    @cached_property
    def _parts(self) -> list[tuple[str, LabelledText]]:
        pages = named_pages(self._data / "world-pages/train.tar.gz")
        return [(name.partition("-")[0], part) for name, page in pages for part in _in_parts(page)]

    @cached_property
    def _prose(self) -> dict[str, list[LabelledText]]:
        corpora = read_world_prose(self._data / "world-ner", held_out=False)
        return {language: [part for text in texts for part in _in_parts(text)] for language, texts in corpora.items()}

    @cached_property
    def _made_up(self) -> dict[str, WorldPages]:
        return {language: WorldPages(people, self._nameless(language)) for language, people in self._people.items()}

    def _nameless(self, language: str) -> list[str]:
        parts = [part for its_language, part in self._parts if its_language == language]
        lines = (line.strip() for part in parts for line in "\0".join(part.between_names()).splitlines())
        return [line for line in dict.fromkeys(lines) if "\0" not in line and 1 < len(line) < 70]


def _draw_language(shares: dict[str, int], rng: Random) -> str:
    return rng.choices(list(shares), list(shares.values()))[0]


def _is_native(name: Name, language: str) -> bool:
    if language == "ja":
        return bool(HAN_RUN.match(name.text))
    return language in _IN_LATIN_LETTERS or name.text[0] > "\u03ff"


def _in_parts(page: LabelledText) -> list[LabelledText]:
    starts = [start for start, _ in cut(page.text, 0, len(page.text), _PART_CHARACTERS)]
    starts = [start for start in starts if not any(name.start_char < start < name.end_char for name in page.names)]
    return [
        LabelledText(
            page.text[start:end],
            [
                Name(name.text, name.start_char - start, name.end_char - start, name.words)
                for name in page.names
                if start <= name.start_char < end
            ],
        )
        for start, end in pairwise([*starts, len(page.text)])
    ]
