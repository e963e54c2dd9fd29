"""Made-up Chinese homepages: the corpora are mostly news, and have no lists, menus or citations."""

import re
import tomllib
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from pathlib import Path
from random import Random

from namerec_core.names.chinese import DOUBLE_SURNAMES, SURNAMES
from namerec_core.names.entities import PERSON, PERSON_TYPES, Entity, EntitySentence
from namerec_core.names.scripts import HAN_RUN

_PHRASES: dict[str, list[str]] = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))
_SLOT = re.compile(r"\{(\w+)\}")
_SURNAME_ODDS = list(accumulate(1 / (rank + 15) for rank in range(len(SURNAMES))))
_PADS = ("\u3000", "\u3000", " ", " ", "\u00a0\u00a0", "\u00a0 ", "\u00a0 \u00a0")

Piece = tuple[str, str | None]
"""Text, and its entity type if it has one."""


class MadeUpChinese:
    def __init__(self, sentences: Iterable[EntitySentence], dictionary: Sequence[tuple[str, int, str]]) -> None:
        names = sorted(
            {one.text[start:end] for one in sentences for start, end, kind, _ in one.entities if kind in PERSON_TYPES}
        )
        listed = [word for word, _, tag in dictionary if tag in ("nr", "nrfg") and len(word) == 3]
        self._given = [name[1:] for name in names * 3 + listed if _is_ordinary(name) and len(name) == 3] or ["小明"]
        self._foreign = [part for name in names if "·" in name for part in name.split("·") if HAN_RUN.fullmatch(part)]
        self._transcribed = [name for name in names if _is_transcribed(name)]
        self._words = [word for word, count, tag in dictionary if count > 30 and len(word) > 1 and tag in ("n", "vn")]
        self._places = [word for word, count, tag in dictionary if count > 300 and len(word) > 1 and tag == "ns"]

    def swapped(self, sentence: EntitySentence, rng: Random) -> EntitySentence:
        """With other people in place of its own."""
        pieces: list[Piece] = []
        cursor = 0
        for start, end, kind, _ in sentence.entities:
            name = self._like(sentence.text[start:end], rng) if kind == PERSON else sentence.text[start:end]
            pieces += [(sentence.text[cursor:start], None), (name, kind)]
            cursor = end
        return _joined([*pieces, (sentence.text[cursor:], None)])

    def page(self, rng: Random) -> EntitySentence:
        pieces, pads = [], rng.choice(_PADS) * (rng.random() < 0.25)
        for _ in range(rng.randint(1, 4)):
            line = rng.choice(_PHRASES[rng.choice(("sentence", "sentence", "row", "row", "citation", "no_names"))])
            for _ in range(rng.randint(1, 5) if line in _PHRASES["row"] else 1):
                pieces += [*self._filled(line, pads, rng), ("\n" * rng.randint(1, 2), None)]
        return _joined(pieces[: -1 if rng.random() < 0.5 else None])

    def _filled(self, phrase: str, pads: str, rng: Random) -> list[Piece]:
        def name() -> str:
            drawn = self._name(rng)
            return pads.join(drawn) if len(drawn) == 2 or (len(pads) == 1 and rng.random() < 0.05) else drawn

        def names() -> list[Piece]:
            between: Piece = (rng.choice(_PHRASES["separator"]), None)
            return [piece for _ in range(rng.randint(2, 6)) for piece in (between, (name(), PERSON))][1:]

        slots: dict[str, Callable[[], list[Piece]]] = {
            "name": lambda: [(name(), PERSON)],
            "names": names,
            "surname": lambda: [(self._surname(rng), PERSON)],
            "foreign": lambda: [("·".join(rng.choices(self._foreign or ["约翰"], k=rng.choice((2, 2, 2, 3)))), PERSON)],
            "honoured": lambda: [(self._name(rng), None)],
            "word": lambda: [(rng.choice(self._words), None)],
            "place": lambda: [(rng.choice(self._places), None)],
            "year": lambda: [(str(rng.randint(1980, 2026)), None)],
            "number": lambda: [(str(rng.randint(1, 10 ** rng.randint(1, 3))), None)],
        }
        pieces: list[Piece] = []
        for number, part in enumerate(_SLOT.split(phrase)):
            if number % 2 == 0:
                pieces.append((part, None))
            else:
                pieces += slots[part]() if part in slots else self._filled(rng.choice(_PHRASES[part]), pads, rng)
        return pieces

    def _like(self, name: str, rng: Random) -> str:
        """A few statesmen are most of the foreign names in news, so new ones are made from halves of two."""
        if _is_transcribed(name):
            head, tail = rng.choices(self._transcribed, k=2)
            return head[: rng.randint(1, len(head) - 1)] + tail[len(tail) // 2 :]
        return self._name(rng) if _is_ordinary(name) else name

    def _surname(self, rng: Random) -> str:
        return (
            rng.choice(DOUBLE_SURNAMES) if rng.random() < 0.03 else rng.choices(SURNAMES, cum_weights=_SURNAME_ODDS)[0]
        )

    def _name(self, rng: Random) -> str:
        first, second = rng.choices(self._given, k=2)
        return self._surname(rng) + rng.choice((first[1], first[0] + second[1], first))


def _is_ordinary(name: str) -> bool:
    return len(name) in (2, 3) and name[0] in SURNAMES and HAN_RUN.fullmatch(name) is not None


def _is_transcribed(name: str) -> bool:
    is_chinese = _is_ordinary(name) or name.startswith(tuple(DOUBLE_SURNAMES))
    return len(name) >= 3 and not is_chinese and HAN_RUN.fullmatch(name) is not None


def _joined(pieces: Sequence[Piece]) -> EntitySentence:
    ends = accumulate(len(text) for text, _ in pieces)
    names = [Entity(end - len(text), end, kind) for (text, kind), end in zip(pieces, ends, strict=True) if kind]
    return EntitySentence("".join(text for text, _ in pieces), names)
