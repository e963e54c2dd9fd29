"""Entities of any type, with a class for each character: what Chinese corpora label."""

from collections.abc import Sequence
from typing import NamedTuple

from namerec_core.names.labels import Span, span_may_follow

PERSON = "PER"
PERSON_TYPES = frozenset({PERSON, "PERSON", "NAME", "PER.NAM"})
_N_PLACES = len(Span) - 1


class Entity(NamedTuple):
    start: int
    end: int
    kind: str
    probability: float = 1.0


class EntitySentence(NamedTuple):
    text: str
    entities: Sequence[Entity]


def entity_class(type_number: int, span: Span) -> int:
    """Class 0 is outside; then each type has a class for each place in a span."""
    return _N_PLACES * type_number + span


def split_class(number: int) -> tuple[int, Span]:
    type_number, place = divmod(number - 1, _N_PLACES)
    return (type_number, Span(place + 1)) if number else (0, Span.OUTSIDE)


def entity_may_follow(previous: int, following: int) -> bool:
    (type_a, a), (type_b, b) = split_class(previous), split_class(following)
    return span_may_follow(a, b) and (type_a == type_b or b not in (Span.INSIDE, Span.END))
