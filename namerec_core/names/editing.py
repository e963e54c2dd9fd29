"""Takes names apart into words that know their place in the text, and puts such words together again."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from namerec_core.names.labelling import word_offsets
from namerec_core.names.labels import Part, Size, positions
from namerec_core.names.name import Name, Word
from namerec_core.names.person_name import PersonName, person_name

RULES = "rules"
"""The `model` of a name that no network found."""


class Placed(NamedTuple):
    start: int
    end: int
    part: Part
    size: Size = "Full"


def person_of(name: Name) -> PersonName:
    return person_name(*name.parts)


def placed_words(*names: Name) -> list[Placed]:
    return [
        Placed(name.start_char + offset, name.start_char + offset + len(word.text), word.part, word.size)
        for name in names
        for word, offset in zip(name.words, word_offsets(name), strict=True)
    ]


def as_part(part: Part, words: Iterable[Placed]) -> list[Placed]:
    return [word._replace(part=part) for word in words]


def as_given(words: Sequence[Placed]) -> list[Placed]:
    return as_part("First", words[:1]) + as_part("Middle", words[1:])


def name_of(text: str, words: Sequence[Placed], confidence: float, model: str | None = RULES) -> Name:
    labelled = tuple(
        Word(text[word.start : word.end], position, word.part, word.size)
        for word, position in zip(words, positions(len(words)), strict=True)
    )
    start, end = words[0].start, words[-1].end
    return Name(text[start:end], start, end, labelled, confidence, model)


def remade(text: str, words: Sequence[Placed], *sources: Name) -> Name:
    """A name in the place of `sources`, and as sure as the least sure of them."""
    return name_of(text, words, min(name.confidence for name in sources), sources[0].model)


def overlaid(names: Sequence[Name], winners: Sequence[Name]) -> list[Name]:
    """`winners`, and those of `names` that touch none of them, in the order of the text."""
    taken = {place for name in winners for place in range(name.start_char, name.end_char)}
    kept = [name for name in names if taken.isdisjoint(range(name.start_char, name.end_char))] if taken else names
    return sorted([*kept, *winners], key=lambda name: name.start_char)
