"""A page, its names and its owner -> its career facts."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from namerec_core.facts.careers import questions
from namerec_core.facts.careers.fact import DEGREES, ROLES, CareerFact
from namerec_core.facts.careers.institutions import same_institution
from namerec_core.facts.careers.networks import Judge, Networks, shipped_networks
from namerec_core.facts.careers.organisations import Floats, Organisation, softmax
from namerec_core.facts.careers.questions import Option, Statement
from namerec_core.facts.careers.reading import Reading, Span
from namerec_core.facts.careers.repeats import without_repeats
from namerec_core.facts.page import Mention, NamedPage

T = TypeVar("T")

LABELS = (*ROLES, *DEGREES)
HOLDS, IS_CURRENT, FIRST_LABEL = range(3)
"""The outputs of the judge of subjects."""
_LIKELY = 0.45
_LIKELY_AFFILIATION = 0.2
_LONGEST_EVIDENCE = 300
_AND = re.compile(r",? (?:and|&) (?:at )?(?:the )?")


def find_careers(
    page: NamedPage, owner: Mention | None, citations: Iterable[Span], networks: Networks | None = None
) -> list[CareerFact]:
    """`citations` are not read. Each fact stands once, at the words that say it best."""
    networks = networks or shipped_networks()
    reading = Reading(page, owner, citations, networks.tagger)
    statements = statements_in(reading, networks.judges["subject"])
    facts, placed = [], defaultdict(list)
    for statement, confidence in statements.items():
        for organisation, fact in _completed(reading, statement, confidence, networks):
            facts.append(fact)
            if organisation:
                placed[organisation].append(statement)
    facts += _advising(reading, list(statements), networks.judges["pair"])
    if reading.organisations or reading.in_title:
        facts += _affiliation(reading, questions.affiliations(reading, placed), networks.judges["affiliation"])
    return without_repeats(facts)


def statements_in(reading: Reading, judge: Judge) -> dict[Statement, float]:
    """Who has which role or degree, with the probability of each."""
    statements = {}
    for shared, options in questions.subjects(reading):
        scores = judge.scores([option.traits for option in options], shared)
        for index in np.flatnonzero(_sigmoid(scores[:, HOLDS]) >= _LIKELY):
            holds, is_current = _sigmoid(scores[index, :FIRST_LABEL]).tolist()
            labels = softmax(scores[index, FIRST_LABEL:])
            role = LABELS[labels.argmax()]
            confidence = holds * float(labels.max()) * (1 if role in DEGREES else max(is_current, 1 - is_current))
            statements[Statement(options[index].answer, role, role in ROLES and is_current >= 0.5)] = confidence
    return statements


def _completed(
    reading: Reading, statement: Statement, confidence: float, networks: Networks
) -> Iterator[tuple[Organisation | None, CareerFact]]:
    (cue, person, place, is_below), role, is_current = statement
    first, sureness = best_answer(questions.organisations(reading, statement), networks.judges["organisation"])
    date, is_degree = None, role in DEGREES
    if is_degree:
        date, date_sureness = best_answer(questions.years(reading, statement), networks.judges["year"])
        sureness *= date_sureness
    anchor = place if place and is_below else cue[:2]
    for one in [first] if is_degree or not first else _with_those_listed(reading, first):
        near = [anchor, *(part[:2] for part in (one, date) if part and abs(part.start - anchor[0]) < _LONGEST_EVIDENCE)]
        yield (
            one,
            CareerFact(
                "degree" if is_degree else "position",
                person.name,
                min(start for start, _ in near),
                max(end for _, end in near),
                confidence * sureness,
                role=role,
                title=" ".join(reading.text[cue.start : cue.end].split()),
                organisation=one.text if one else None,
                current=None if is_degree else is_current,
                year=date.year if date else None,
            ),
        )


def _with_those_listed(reading: Reading, first: Organisation) -> list[Organisation]:
    """A professor "at Leeds and York" has two positions."""
    following = (one for one in reading.organisations if _AND.fullmatch(reading.text, first.end, one.start))
    return [first, *following]


def _advising(reading: Reading, statements: Sequence[Statement], judge: Judge) -> Iterator[CareerFact]:
    options = list(questions.pairs(reading, statements))
    probabilities = _sigmoid(judge.scores([option.traits for option in options])[:, 0]).tolist()
    for ((student, adviser, span), _), probability in zip(options, probabilities, strict=True):
        if probability >= _LIKELY:
            yield CareerFact("advising", student.name, *span, probability, adviser=adviser.name)


def _affiliation(
    reading: Reading, options: Sequence[Option[tuple[Organisation, bool] | None]], judge: Judge
) -> Iterator[CareerFact]:
    """An institution may be named several times, and the probabilities of those add up."""
    probabilities = softmax(judge.scores([option.traits for option in options])[:, 0]).tolist()
    named = [(probability, answer) for probability, (answer, _) in zip(probabilities, options, strict=True) if answer]
    totals = [sum(p for p, (other, _) in named if same_institution(one.text, other.text)) for _, (one, _) in named]
    total, (_, (one, is_in_title)) = max(zip(totals, named, strict=True))
    if total >= _LIKELY_AFFILIATION:
        start, end = (None, None) if is_in_title else one[:2]
        yield CareerFact("affiliation", reading.owner.name, start, end, total, organisation=one.text, current=True)


def best_answer(options: Sequence[Option[T]], judge: Judge) -> tuple[T, float]:
    if len(options) == 1:
        return options[0].answer, 1.0
    probabilities = softmax(judge.scores([option.traits for option in options])[:, 0])
    return options[probabilities.argmax()].answer, float(probabilities.max())


def _sigmoid(scores: Floats) -> Floats:
    probabilities: Floats = (1 + np.tanh(scores / 2)) / 2
    return probabilities
