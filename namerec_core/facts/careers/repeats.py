"""A page says the same in its heading, its biography and its CV. That is one fact."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from namerec_core.facts.careers.fact import STUDENT_FOR, STUDENTS, CareerFact
from namerec_core.facts.careers.institutions import same_institution
from namerec_core.facts.page import Mention

_MOST_OF_A_KIND, _DOUBTFUL, _LIKELY, _SECOND_DOCTORATE = 50, 0.3, 0.5, 0.85


def without_repeats(facts: Iterable[CareerFact]) -> list[CareerFact]:
    kept: dict[tuple[str, Mention | None, str | None, Mention | None], list[CareerFact]] = defaultdict(list)
    for fact in sorted(facts, key=_fullest_first):
        alike = kept[fact.kind, fact.person, fact.role, fact.adviser]
        index = next((index for index, other in enumerate(alike) if _repeats(fact, other)), None)
        if index is None and len(alike) < _MOST_OF_A_KIND:
            alike.append(fact)
        elif index is not None and _details(fact) == _details(alike[index]):
            alike[index] = _confirmed(alike[index], fact)
        elif index is not None and fact.year and not alike[index].year and fact.confidence >= _LIKELY:
            alike[index] = replace(
                alike[index], year=fact.year, confidence=min(fact.confidence, alike[index].confidence)
            )

    def gives_way(fact: CareerFact) -> bool:
        """To the degree that a student's time ended in, or to a surer claim that says otherwise."""
        if fact.kind == "advising":
            return any(
                o.confidence > fact.confidence for o in kept.get(("advising", fact.adviser, None, fact.person), ())
            )
        student = STUDENT_FOR.get(fact.role or "", fact.role)
        others = (
            *kept.get(("position", fact.person, student, None), ()),
            *kept.get(("degree", fact.person, STUDENTS.get(student or ""), None), ()),
        )
        if any(other.confidence > fact.confidence and _differ_in_tense(fact, other) for other in others):
            return True
        if fact.role == "phd":  # a second doctorate is rarer than a misreading
            surest = max(other.confidence for other in kept["degree", fact.person, "phd", None])
            return fact.confidence < min(surest, _SECOND_DOCTORATE)
        degrees = kept.get(("degree", fact.person, STUDENTS.get(fact.role or ""), None), ())
        return fact.current is False and any(_may_be_one(fact.organisation, one.organisation) for one in degrees)

    found = (fact for alike in kept.values() for fact in alike if not gives_way(fact))
    return sorted(found, key=lambda fact: fact.start_char or 0)


def _fullest_first(fact: CareerFact) -> tuple[bool, bool, bool, float]:
    """They take in those that leave something out, unless they are in much doubt."""
    return fact.confidence < _DOUBTFUL, not fact.organisation, not fact.year, -fact.confidence


def _confirmed(fact: CareerFact, again: CareerFact) -> CareerFact:
    doubt = (1 - fact.confidence) * (1 - again.confidence / 2)  # two readings are not independent
    is_spelled_out = (fact.organisation or "").isupper() and not (again.organisation or "").isupper()
    return replace(again if is_spelled_out else fact, confidence=1 - doubt)


def _repeats(fact: CareerFact, other: CareerFact) -> bool:
    if not _may_be_one(fact.organisation, other.organisation):
        return False
    if fact.kind == "degree":
        return fact.role == "phd" or fact.year == other.year or not (fact.year and other.year)
    if fact.current != other.current:
        return not fact.organisation and fact.role in STUDENTS
    # One is promoted within a role, but holds one rank at a time.
    return (
        bool(fact.current)
        or fact.role not in ("professor", "lecturer", "researcher", "staff", "other")
        or _title(fact) == _title(other)
    )


def _differ_in_tense(a: CareerFact, b: CareerFact) -> bool:
    """Whether one has it that a post or a study goes on, and the other that the same one has ended."""
    is_same = a.role in (*STUDENTS, *STUDENT_FOR) or _title(a) == _title(b)
    return bool(a.current) != bool(b.current) and is_same and _may_be_one(a.organisation, b.organisation)


def _may_be_one(a: str | None, b: str | None) -> bool:
    return not a or not b or same_institution(a, b) or _is_part(a, b) or _is_part(b, a)


def _is_part(a: str, b: str) -> bool:
    return f" {a.casefold()} " in f" {b.casefold()} ".replace(",", " ")


def _title(fact: CareerFact) -> str:
    return (fact.title or "").casefold().removesuffix("s")


def _details(fact: CareerFact) -> tuple[bool, int | None, bool | None]:
    return bool(fact.organisation), fact.year, fact.current
