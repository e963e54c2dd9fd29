"""One career fact on a page, and its row of `career_facts`."""

from dataclasses import dataclass
from typing import Literal

from namerec_core.facts.careers.institutions import institution_key
from namerec_core.facts.page import Mention
from namerec_core.storage.schemas import Row

FactKind = Literal["position", "degree", "advising", "affiliation"]

STUDENTS = {"phd_student": "phd", "masters_student": "masters", "undergraduate": "bachelors"}
"""With the degree that each works for."""
ROLES = ("professor", "lecturer", "researcher", "postdoc", *STUDENTS, "staff", "other")
DEGREES = tuple(STUDENTS.values())
STUDENT_FOR = {degree: student for student, degree in STUDENTS.items()}
PRESENT, PAST, GRADUATED = TENSES = range(3)
"""A degree is learned as the third tense of a student's role, so that all levels share what marks it."""


@dataclass(frozen=True, slots=True)
class CareerFact:
    kind: FactKind
    person: Mention | None
    """None for the page's owner, if the text does not name them. So is `adviser`."""
    start_char: int | None
    """None if the words stand in the page's title."""
    end_char: int | None
    confidence: float
    role: str | None = None
    title: str | None = None
    organisation: str | None = None
    current: bool | None = None
    year: int | None = None
    adviser: Mention | None = None

    @property
    def names_its_people(self) -> bool:
        return self.person is not None and (self.kind != "advising" or self.adviser is not None)


_PLAIN_COLUMNS = ("kind", "role", "title", "organisation", "current", "year", "start_char", "end_char", "confidence")


def fact_row(fact: CareerFact) -> Row:
    people = {"mention_id": fact.person, "adviser_mention_id": fact.adviser}
    row = {column: mention and mention.mention_id for column, mention in people.items()}
    return _plain(fact) | row | {"organisation_key": fact.organisation and institution_key(fact.organisation)}


def fact_with_names(fact: CareerFact) -> Row:
    return {"person": fact.person and fact.person.text, "adviser": fact.adviser and fact.adviser.text} | _plain(fact)


def _plain(fact: CareerFact) -> Row:
    return {column: getattr(fact, column) for column in _PLAIN_COLUMNS}
