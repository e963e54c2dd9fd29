"""A page, its names and its owner -> its career facts."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from namerec_core.facts.careers.fact import DEGREES, GRADUATED, PRESENT, ROLES, STUDENT_FOR, STUDENTS, CareerFact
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
_MOST_LISTED = 4
_NEXT_IN_LIST = re.compile(r"(?:, [a-z]{2,15})?(?: \([^()]{1,30}\))?(?:(?P<last>,? (?:and|&))|,) (?:at )?(?:the )?")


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
    roles, tenses = softmax(forests["role"].scores(traits)), softmax(forests["tense"].scores(traits))
    statements = {}
    for subject, probability, of_role, of_tense in zip(subjects, probabilities, roles, tenses, strict=True):
        role = ROLES[of_role.argmax()]
        possible = of_tense if role in STUDENTS else of_tense[:GRADUATED] / of_tense[:GRADUATED].sum()
        tense = int(possible.argmax())
        statement = Statement(subject, STUDENTS[role] if tense == GRADUATED else role, tense == PRESENT)
        statements[statement] = probability * float(of_role.max() * possible.max())
    return statements


def _completed(
    reading: Reading, statement: Statement, confidence: float, networks: Networks
) -> Iterator[tuple[Organisation | None, CareerFact]]:
    (cue, person, place, is_below), role, is_current = statement
    sureness, first = best_organisation(reading, statement, networks.forests["organisation"])
    date, is_degree = None, role in DEGREES
    if is_degree:
        years = details.years(reading, statement)
        date_sureness, date = _supported(years, networks.forests["year"], lambda a, b: a.year == b.year)[0]
        sureness *= date_sureness
        if date and date.symbol == "P":  # "2021 to present": it is not finished
            role, is_current, date, is_degree = STUDENT_FOR[role], True, None, False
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
    """A professor "at Leeds, Hull and York" has three positions. Without the "and", it is an address."""
    index, listed = bisect_left(reading.organisation_starts, first.end), [first]
    for one in reading.organisations[index : index + _MOST_LISTED]:
        if not (joint := _NEXT_IN_LIST.fullmatch(reading.masked, listed[-1].end, one.start)):
            break
        listed.append(one)
        if joint["last"]:
            return listed
    return [first]


def _advising(reading: Reading, statements: Sequence[Statement], forest: Forest) -> Iterator[CareerFact]:
    options = list(advisers.pairs(reading, statements))
    probabilities = _sigmoid(forest.scores([option.traits for option in options]))
    for ((student, adviser, span), _), probability in zip(options, probabilities, strict=True):
        if probability >= _LIKELY:
            yield CareerFact("advising", student.name, *span, probability, adviser=adviser.name)


def _affiliation(
    reading: Reading, placed: Mapping[Organisation, Sequence[Statement]], forest: Forest
) -> CareerFact | None:
    if not (reading.organisations or reading.in_title):
        return None
    options = affiliations_of(reading, placed)
    supported = _supported(options, forest, lambda a, b: same_institution(a[0].text, b[0].text))
    total, (one, is_in_title) = next((total, answer) for total, answer in supported if answer)
    start, end = (None, None) if is_in_title else one[:2]
    return CareerFact("affiliation", reading.owner.name, start, end, total, organisation=one.text, current=True)


def best_organisation(reading: Reading, statement: Statement, forest: Forest) -> tuple[float, Organisation | None]:
    options = details.organisations(reading, statement)
    return _supported(options, forest, lambda a, b: same_institution(a.text, b.text))[0]


def _supported(
    options: Sequence[Option[T | None]], forest: Forest, agree: Callable[[T, T], bool]
) -> list[tuple[float, T | None]]:
    """The likeliest answer first. A page may give one several times, and the probabilities of those add up."""
    probabilities = softmax(forest.scores([option.traits for option in options])[:, 0]).tolist()
    ranked = sorted(zip(probabilities, (option.answer for option in options), strict=True), key=lambda pair: -pair[0])
    totals = [
        (sum(share for share, other in ranked if other is one or (one and other and agree(one, other))), one)
        for _, one in ranked
    ]
    return sorted(totals, key=lambda pair: -pair[0])


def _sigmoid(scores: Floats) -> list[float]:
    probabilities: list[float] = sigmoid(scores[:, 0]).tolist()
    return probabilities
