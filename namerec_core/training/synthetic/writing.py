"""Builds a labelled text piece by piece, and writes a person's name in any of the usual styles."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Literal

from namerec_core.names.labelling import LabelledText
from namerec_core.names.labels import Part, Size, positions
from namerec_core.names.name import Name, Word
from namerec_core.training.corpora.bibliographies import Person

_SYLLABLE = re.compile(r"(?i)(?:[bcdfghjklmnpqrstwxyz]h?|ts|hs)?[yw]?[aeiou]{1,3}(?:ng?|k)?")

Piece = tuple[str, str, Part, Size]
"""What comes before a word, the word, and its labels."""


class Writer:
    def __init__(self) -> None:
        self._text = ""
        self._names: list[Name] = []

    def write(self, *items: str | Name) -> None:
        for item in items:
            if isinstance(item, Name):
                start = len(self._text)
                self._names.append(Name(item.text, start, start + len(item.text), item.words))
            self._text += item if isinstance(item, str) else item.text

    def ends_with(self, suffix: str) -> bool:
        return self._text.endswith(suffix)

    def finish(self) -> LabelledText:
        return LabelledText(self._text, self._names)


def make_name(pieces: Sequence[Piece]) -> Name:
    text = pieces[0][1] + "".join(before + word for before, word, _, _ in pieces[1:])
    words = (
        Word(word, position, part, size)
        for (_, word, part, size), position in zip(pieces, positions(len(pieces)), strict=True)
    )
    return Name(text, 0, len(text), tuple(words))


def with_nickname(person: Person, nickname: str, opening: str, closing: str) -> Name:
    given: list[Piece] = [("", person.given[0], "First", "Full"), (f" {opening}", nickname, "Middle", "Full")]
    family: list[Piece] = [(" " if i else f"{closing} ", word, "Last", "Full") for i, word in enumerate(person.family)]
    return make_name(given + family)


def given_parts(person: Person) -> list[Part]:
    """Later given names are middle names, except in "Xiao Ming Wang"."""
    in_syllables = all(len(word) > 1 and _SYLLABLE.fullmatch(word) for word in person.given + person.family)
    return ["First" if i == 0 or in_syllables else "Middle" for i in range(len(person.given))]


@dataclass(frozen=True)
class NameStyle:
    order: Literal["given first", "family first", "family, given", "family alone"] = "given first"
    initials: bool = False
    dot: str = "."
    between_initials: str = " "
    capitals: Literal["none", "family", "all"] = "none"
    after_family: str | None = None
    """Where the family name comes first: what follows it instead of the usual comma or space."""

    def write(self, person: Person) -> Name:
        given = self._given(person)
        family: list[Piece] = [
            (" ", word if self.capitals == "none" else word.upper(), "Last", "Full") for word in person.family
        ]
        if self.order == "family alone" or not given:
            return make_name(family)
        if self.order == "given first":
            return make_name(given + family)
        before = self.after_family or (", " if self.order == "family, given" else " ")
        return make_name([*family, (before, *given[0][1:]), *given[1:]])

    def _given(self, person: Person) -> list[Piece]:
        pieces: list[Piece] = []
        for word, part in zip(person.given, given_parts(person), strict=True):
            if not self.initials and not word.isupper():
                pieces.append((" ", word.upper() if self.capitals == "all" else word, part, "Full"))
                continue
            initial = "-".join(half[0].upper() + self.dot for half in word.split("-"))
            if not pieces or pieces[-1][3] == "Full":
                pieces.append((" ", initial, part, "Initial"))
            elif self.dot or self.between_initials:
                pieces.append((self.between_initials, initial, "Middle", "Initial"))
            else:
                before, letters, part, size = pieces.pop()
                pieces.append((before, letters + initial, part, size))
        return pieces


def random_style(rng: Random, *, initials: float, inverted: float) -> NameStyle:
    """`initials` and `inverted` are the chances of "J. Doe" and of "Doe, Jane"."""
    has_initials = rng.random() < initials
    dot = "" if rng.random() < (0.35 if has_initials else 0.15) else "."
    order: Literal["given first", "family first", "family, given"] = "given first"
    if rng.random() < inverted:
        without_comma = 0.2 if not has_initials else 0.25 if dot else 0.8
        order = "family first" if rng.random() < without_comma else "family, given"
    capitals: Literal["none", "family", "all"] = "none"
    if rng.random() < (0.5 if order == "family first" and not has_initials else 0.12):
        capitals = "family" if rng.random() < 0.65 else "all"
    return NameStyle(order, has_initials, dot, "" if rng.random() < (0.5 if dot else 0.8) else " ", capitals)
