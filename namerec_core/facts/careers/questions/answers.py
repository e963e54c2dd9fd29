"""What the questions are answered with."""

from typing import Generic, NamedTuple, TypeVar

from namerec_core.facts.careers.cues import Cue
from namerec_core.facts.careers.people import Person
from namerec_core.facts.careers.reading import Span
from namerec_core.facts.careers.traits import Traits

T = TypeVar("T")


class Option(NamedTuple, Generic[T]):
    answer: T
    traits: Traits


class Subject(NamedTuple):
    cue: Cue
    person: Person
    place: Span | None
    """Where the person is named, if near the cue or below it."""
    is_below: bool


class Statement(NamedTuple):
    subject: Subject
    role: str
    is_current: bool


class Pair(NamedTuple):
    student: Person
    adviser: Person
    span: Span
