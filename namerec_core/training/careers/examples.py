"""Labels -> the right answers to the questions that the finder asks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from namerec_core.facts.careers.fact import DEGREES, GRADUATED, PAST, PRESENT, ROLES, STUDENT_FOR
from namerec_core.facts.careers.institutions import same_institution
from namerec_core.facts.careers.organisations import Organisation
from namerec_core.facts.careers.people import Person
from namerec_core.facts.careers.questions import advisers, details
from namerec_core.facts.careers.questions.affiliations import affiliations_of
from namerec_core.facts.careers.questions.answers import Option, Statement, Subject
from namerec_core.facts.careers.questions.subjects import subjects_of
from namerec_core.facts.careers.reading import Reading
from namerec_core.facts.careers.traits import Traits
from namerec_core.training.careers.labels import UNNAMED, Label, LabelledPage, alike

T = TypeVar("T")

_FAR = 400


class Question(NamedTuple):
    answers: list[Traits]
    labels: list[int]


class PageExamples:
    def __init__(self, reading: Reading, page: LabelledPage) -> None:
        self.reading, self._labels = reading, page.labels
        # A page that opens with its owner's name but claims none has that name for its facts.
        is_named = any(alike(mention.text, page.true_owner) for mention in reading.mentions[:1])
        self._unnamed_owner, self._is_complete = None if is_named else page.true_owner, page.true_owner is not None
        self._options = [(shared, option) for shared, options in subjects_of(reading) for option in options]
        self._said: dict[Subject, list[Label]] = defaultdict(list)
        self._unclear: set[Subject] = set()
        self._align()
        self.statements = {
            Statement(subject, label.role or "", label.current): said
            for subject, said in self._said.items()
            for label in said[:1]
        }

    def subjects(self) -> Iterator[Question]:
        taken = {subject.cue for subject in self._said}
        for shared, (subject, traits) in self._options:
            if subject.cue in taken or not (subject in self._unclear or self._is_unlabelled(subject.person)):
                yield Question([shared + traits], [subject in self._said])

    def roles(self) -> Iterator[Question]:
        for traits, label in self._stated():
            yield Question([traits], [ROLES.index(STUDENT_FOR.get(label.role or "", label.role))])

    def tenses(self) -> Iterator[Question]:
        for traits, label in self._stated():
            yield Question([traits], [GRADUATED if label.role in DEGREES else PRESENT if label.current else PAST])

    def _stated(self) -> Iterator[tuple[Traits, Label]]:
        return ((shared + traits, self._said[one][0]) for shared, (one, traits) in self._options if one in self._said)

    def organisations(self) -> Iterator[Question]:
        for statement, said in self.statements.items():
            options = details.organisations(self.reading, statement)
            right = [any(_is_at(label, one) for label in said) for one, _ in options]
            yield from _choice(options, right if any(right) else [one is None for one, _ in options])

    def years(self) -> Iterator[Question]:
        for statement, said in self.statements.items():
            if statement.role in DEGREES:
                options = details.years(self.reading, statement)
                right = [any(label.year == (date and date.year) for label in said) for date, _ in options]
                yield from _choice(options, right if any(right) else [date is None for date, _ in options])

    def pairs(self, statements: Sequence[Statement]) -> Iterator[Question]:
        """All the places that might say that two people are student and adviser. One must, or none."""
        places = defaultdict(list)
        for option in advisers.pairs(self.reading, statements):
            places[option.answer[:2]].append(option.traits)
        for (student, adviser), answers in places.items():
            if not (self._is_unlabelled(student) or self._is_unlabelled(adviser)):
                holds = any(
                    self._is(student, x.person) and self._is(adviser, x.adviser) for x in self._labels if x.adviser
                )
                yield Question(answers, [holds] * len(answers))

    def affiliations(self, placed: dict[Organisation, list[Statement]]) -> Iterator[Question]:
        """Most labels give the owner's institution only with a role, so a page without one teaches nothing."""
        own = [label for label in self._labels if label.current and self._is_owner(label)]
        options = affiliations_of(self.reading, placed)
        main = next((label for label in own if label.organisation), None)
        right = [bool(main and answer and _is_at(main, answer[0])) for answer, _ in options]
        if any(right):
            yield from _choice(options, right)
        elif own and (own[0].kind == "affiliation" or not (main or self.reading.in_title)):
            yield from _choice(options, [answer is None for answer, _ in options])

    def _is_owner(self, label: Label) -> bool:
        owner = self.reading.owner
        return self._is(owner, label.person) or (label.kind == "affiliation" and owner.name is None)

    def _is(self, person: Person, name: str | None) -> bool:
        return alike(person.name.text if person.name else self._unnamed_owner or UNNAMED, name)

    def _is_unlabelled(self, person: Person) -> bool:
        """The labels leave out the facts of an owner whom the page does not name."""
        is_personal = self.reading.has_owner or (not self._labels and self.reading.n_people < 12)
        return person.name is None and is_personal and not self._is_complete

    def _align(self) -> None:
        """Each label goes to the cue that fits it best, and to others that have its details close by."""
        by_person = defaultdict(list)
        for _, (subject, _) in self._options:
            by_person[subject.person].append(subject)
        fits = []
        for label in self._labels:
            subjects = (
                one
                for person, some in by_person.items()
                if label.words and self._is(person, label.person)
                for one in some
            )
            fits += [(cost, label, one) for one in subjects if (cost := self._cost(label, one)) is not None]
        placed = set()
        for cost, label, subject in sorted(fits, key=lambda fit: fit[0]):
            said = self._said.get(subject)
            is_shared = (
                bool(said) and said is not None and said[0][2:4] == label[2:4] and said[0].current == label.current
            )
            is_repeat = label.organisation and cost < 0.45 and not said
            if (label not in placed and (not said or (is_shared and cost < 0.3))) or is_repeat:
                self._said[subject].append(label)
                placed.add(label)
            elif cost < 1.3 or not label.organisation:
                self._unclear.add(subject)

    def _cost(self, label: Label, subject: Subject) -> float | None:
        reading, (cue, person, place, is_below) = self.reading, subject
        words, written = (label.words or "").casefold(), reading.text[cue.start : cue.end].casefold()
        around = reading.text[max(0, cue.start - len(words) + 2) : cue.end + len(words) - 2].casefold()
        if words.strip(".") == written.strip("."):
            cost = 0.0
        elif words in around and (alike(words, written) or words in written):
            cost = 0.15
        elif label.role in cue.senses or (label.role or "").removesuffix("_student") in cue.senses:
            cost = 0.3 if len(cue.senses) == 1 and cue.senses != ("professor",) else 1.0
        else:
            return None
        if label.kind == "degree" and {"student", "candidate"} & set(cue.senses):
            cost += 0.5
        anchor = place[0] if place and is_below else cue.start
        if label.organisation:
            cost += _distance(anchor, [one.start for one in reading.organisations if _is_at(label, one)])
        if label.year:
            cost += _distance(anchor, [date.start for date in reading.dates if date.year == label.year]) / 2
        if person is not reading.owner and place:
            cost += 0.2 if is_below else _distance(cue.start, [place[0]]) / 4 + 0.15 * (place[0] > cue.start)
        elif not label.organisation and place:
            cost += _distance(cue.start, [place[0]]) / 4
        return cost


def _distance(offset: int, others: Sequence[int]) -> float:
    """From 0 to 1. What follows is nearer than what went before."""
    return min(1, min((abs(other - offset) * (1 if other > offset else 1.5) for other in others), default=_FAR) / _FAR)


def _is_at(label: Label, one: Organisation | None) -> bool:
    if not one or not label.organisation:
        return not one and not label.organisation
    return alike(label.organisation, one.text) or same_institution(label.organisation, one.text)


def _choice(options: Sequence[Option[T]], right: list[bool]) -> Iterator[Question]:
    if len(options) > 1 and any(right):
        yield Question([option.traits for option in options], list(right))
