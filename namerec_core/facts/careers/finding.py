"""A page, its names and its owner -> its career facts."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from namerec_core.facts.careers.fact import DEGREES, LABELS, STUDENTS, CareerFact
from namerec_core.facts.careers.forest import Forest
from namerec_core.facts.careers.institutions import same_institution
from namerec_core.facts.careers.networks import Networks, shipped_networks
from namerec_core.facts.careers.organisations import Floats, Organisation, softmax
from namerec_core.facts.careers.questions import advisers, details
from namerec_core.facts.careers.questions.affiliations import affiliations_of
from namerec_core.facts.careers.questions.answers import Option, Statement
from namerec_core.facts.careers.questions.subjects import subjects_of
from namerec_core.facts.careers.reading import Reading, Span
from namerec_core.facts.careers.repeats import without_repeats
from namerec_core.facts.page import Mention, NamedPage
from namerec_core.facts.page_facts import PageFacts
from namerec_core.models.probabilities import sigmoid

T = TypeVar("T")

_LIKELY = 0.3
_KEPT, _CLEAR_AFFILIATION = 0.3, 0.8
_LONGEST_EVIDENCE = 300
_STUDENT_FOR = {degree: student for student, degree in STUDENTS.items()}
_AND = re.compile(r",? (?:and|&) (?:at )?(?:the )?")


def careers_on(page: NamedPage, facts: PageFacts) -> list[CareerFact]:
    return find_careers(page, facts.claim.owner, [(one.start_char, one.end_char) for one in facts.citations])


def find_careers(
    page: NamedPage, owner: Mention | None, citations: Iterable[Span], networks: Networks | None = None
) -> list[CareerFact]:
    """`citations` are not read. Each fact stands once, at the words that say it best."""
    networks = networks or shipped_networks()
    reading = Reading(page, owner, citations, networks.tagger)
    statements = statements_in(reading, networks.forests)
    facts, placed = [], defaultdict(list)
    for statement, confidence in statements.items():
        for organisation, fact in _completed(reading, statement, confidence, networks):
            facts.append(fact)
            if organisation:
                placed[organisation].append(statement)
    facts += _advising(reading, list(statements), networks.forests["pair"])
    if home := _affiliation(reading, placed, networks.forests["affiliation"]):
        facts = [*(_at_home(fact, home) for fact in without_repeats(facts)), home]
    return [fact for fact in without_repeats(facts) if fact.confidence >= _KEPT]


def _at_home(fact: CareerFact, home: CareerFact) -> CareerFact:
    """The address block says where the owner holds a present position."""
    if fact.person == home.person and fact.current and not fact.organisation and home.confidence >= _CLEAR_AFFILIATION:
        return replace(fact, organisation=home.organisation, confidence=min(fact.confidence, home.confidence))
    return fact


def statements_in(reading: Reading, forests: Mapping[str, Forest]) -> dict[Statement, float]:
    """Who has which role or degree, with the probability of each."""
    subjects, traits, probabilities = [], [], []
    for shared, options in subjects_of(reading):
        held = _sigmoid(forests["subject"].scores([option.traits for option in options], shared))
        # A cue heads a list, or else is said of one person.
        highest = max(held)
        is_heading = options[held.index(highest)].answer.is_below
        for option, probability in zip(options, held, strict=True):
            if probability >= _LIKELY and (option.answer.is_below or (probability == highest and not is_heading)):
                subjects.append(option.answer)
                traits.append(shared + option.traits)
                probabilities.append(probability)
    roles, tenses = softmax(forests["role"].scores(traits)), _sigmoid(forests["tense"].scores(traits))
    statements = {}
    for subject, probability, shares, present in zip(subjects, probabilities, roles, tenses, strict=True):
        role = LABELS[shares.argmax()]
        probability *= float(shares.max()) * (1 if role in DEGREES else max(present, 1 - present))
        statements[Statement(subject, role, role not in DEGREES and present >= 0.5)] = probability
    return statements


def _completed(
    reading: Reading, statement: Statement, confidence: float, networks: Networks
) -> Iterator[tuple[Organisation | None, CareerFact]]:
    (cue, person, place, is_below), role, is_current = statement
    first, sureness = best_answer(details.organisations(reading, statement), networks.forests["organisation"])
    date, is_degree = None, role in DEGREES
    if is_degree:
        date, date_sureness = best_answer(details.years(reading, statement), networks.forests["year"])
        sureness *= date_sureness
        if date and date.symbol == "P":  # "2021 to present": it is not finished
            role, is_current, date, is_degree = _STUDENT_FOR[role], True, None, False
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
    index = bisect_left(reading.organisation_starts, first.end)
    following = reading.organisations[index : index + 1]
    return [first, *(one for one in following if _AND.fullmatch(reading.text, first.end, one.start))]


def _advising(reading: Reading, statements: Sequence[Statement], forest: Forest) -> Iterator[CareerFact]:
    options = list(advisers.pairs(reading, statements))
    probabilities = _sigmoid(forest.scores([option.traits for option in options]))
    for ((student, adviser, span), _), probability in zip(options, probabilities, strict=True):
        if probability >= _LIKELY:
            yield CareerFact("advising", student.name, *span, probability, adviser=adviser.name)


def _affiliation(
    reading: Reading, placed: Mapping[Organisation, Sequence[Statement]], forest: Forest
) -> CareerFact | None:
    """An institution may be named several times, and the probabilities of those add up."""
    if not (reading.organisations or reading.in_title):
        return None
    options = affiliations_of(reading, placed)
    probabilities = softmax(forest.scores([option.traits for option in options])[:, 0]).tolist()
    named = [(probability, answer) for probability, (answer, _) in zip(probabilities, options, strict=True) if answer]
    totals = [sum(p for p, (other, _) in named if same_institution(one.text, other.text)) for _, (one, _) in named]
    total, (_, (one, is_in_title)) = max(zip(totals, named, strict=True))
    start, end = (None, None) if is_in_title else one[:2]
    return CareerFact("affiliation", reading.owner.name, start, end, total, organisation=one.text, current=True)


def best_answer(options: Sequence[Option[T]], forest: Forest) -> tuple[T, float]:
    if len(options) == 1:
        return options[0].answer, 1.0
    probabilities = softmax(forest.scores([option.traits for option in options])[:, 0])
    return options[int(probabilities.argmax())].answer, float(probabilities.max())


def _sigmoid(scores: Floats) -> list[float]:
    probabilities: list[float] = sigmoid(scores[:, 0]).tolist()
    return probabilities
