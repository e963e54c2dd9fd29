"""Who advised whom?"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from namerec_core.facts.careers import traits as of
from namerec_core.facts.careers.fact import DEGREES, STUDENTS
from namerec_core.facts.careers.people import Person
from namerec_core.facts.careers.questions.answers import Option, Pair, Statement
from namerec_core.facts.careers.questions.nearness import (
    NEAR,
    likeliest_subject,
    opens_an_entry,
    people_near,
    person_traits,
)
from namerec_core.facts.careers.reading import Reading, n_between
from namerec_core.facts.careers.traits import Traits, amount

_LONGEST_OPENING = 170
_ADVISING = re.compile(
    r"advis|supervis|mentor|\bunder\b|\bwith\b|\blab|\bgroup|tutor|promot|guid|direct(?:ed|ion|eur)"
    r"|\bhost|betreu|[DR](?: of|:)"
)


class _Said(NamedTuple):
    """What has been found of each person."""

    roles: dict[Person, set[str]]
    listed_as: dict[Person, str]
    cue_starts: dict[Person, list[int]]

    def of(self, name: str, person: Person) -> Traits:
        return [f"{name} is {role}" for role in self.roles.get(person, ["nothing"])]

    def has_trained(self, person: Person) -> bool:
        return any(role.split()[0] in (*STUDENTS, *DEGREES, "postdoc") for role in self.roles.get(person, ()))


def pairs(reading: Reading, statements: Sequence[Statement]) -> Iterator[Option[Pair]]:
    """Each name may be an adviser's, after such words as "under", or that of a student of the page's head."""
    said = _Said(defaultdict(set), {}, defaultdict(list))
    for (cue, person, _, is_below), role, is_current in statements:
        said.roles[person].add(f"{role} {is_current}")
        said.cue_starts[person].append(cue.start)
        if is_below:
            said.listed_as.setdefault(person, role)
    professors = [person for person, roles in said.roles.items() if "professor True" in roles]
    head = professors[0] if len(professors) == 1 and not reading.has_owner else reading.owner
    of_head = [
        *said.of("head", head),
        f"head named {head.name is not None}",
        *amount("professors", len(professors))[:4],
    ]

    trainees = _trainees_by_section(reading, said)

    for number, person in enumerate(reading.people):
        span = start, end = reading.span_of(number)
        first = reading.name_starts[reading.list_starts[number]]
        opening = max(reading.sentence_start(first) - 15, first - _LONGEST_OPENING, 0)
        may_advise = _ADVISING.search(reading.masked, opening, first) or _ADVISING.search(reading.masked, end, end + 15)
        is_listed = reading.outline.heading_over(start) or n_between(reading.cue_starts, start - NEAR, end)
        may_study = person is not head and not reading.lists_advisers(start) and (person in said.roles or is_listed)
        if may_advise or may_study:
            shared = [*_name(reading, number), *said.of("person", person)]
            if may_study:
                traits = [
                    *_as_student(reading, number, opening, said),
                    *trainees[reading.outline.n_headings_before(start)],
                ]
                yield Option(Pair(person, head, span), [*shared, *of_head, *traits])
            if may_advise:
                for student, traits in _as_adviser(reading, number, said):
                    yield Option(Pair(student, person, (max(opening, reading.line(start)[0]), end)), shared + traits)


def _trainees_by_section(reading: Reading, said: _Said) -> dict[int, Traits]:
    """An entry that says little is likely to be what the others under its heading are."""
    sections = defaultdict(list)
    for number, (person, start) in enumerate(zip(reading.people, reading.name_starts, strict=True)):
        sections[reading.outline.n_headings_before(start)].append(
            said.has_trained(person) and not reading.are_objects[number]
        )
    return {
        section: [*amount("trainees", sum(trains))[:4], *amount("tenths trainees", 10 * sum(trains) // len(trains))]
        for section, trains in sections.items()
    }


def _name(reading: Reading, number: int) -> Traits:
    span = reading.span_of(number)
    return [
        *of.page(reading),
        *of.surroundings(reading, "name", *span),
        *of.layout(reading, "name", *span),
        *of.section(reading, "name", span[0]),
        *of.list_opening(reading, "name", number),
        *_last_role(reading, reading.name_starts[reading.list_starts[number]]),
        f"object {reading.are_objects[number]}",
        f"opens {opens_an_entry(reading, number)}",
        f"whole {reading.mentions[number].name.is_whole}",
    ]


def _as_student(reading: Reading, number: int, opening: int, said: _Said) -> Traits:
    person, (start, end) = reading.people[number], reading.span_of(number)
    return [
        "own student",
        f"trains {said.has_trained(person)} {person in said.roles}",
        f"listed as {said.listed_as.get(person)}",
        f"has adviser {bool(_ADVISING.search(reading.masked, end, min(end + NEAR, reading.line(start)[1])))}",
        *of.classes("entry", reading.after(end)),
        *of.classes("earlier", reading.symbols(opening, start)),
    ]


def _as_adviser(reading: Reading, number: int, said: _Said) -> Iterator[tuple[Person, Traits]]:
    """All in a list of advisers have the student of its first."""
    adviser, span = reading.people[number], reading.span_of(reading.list_starts[number])
    shared = [*of.sentence(reading, "name", *span), f"adviser owns {adviser is reading.owner}"]
    likeliest, why = likeliest_subject(reading, span[0], span[1], may_be_title=False)
    for student, (ties, place) in people_near(reading, span[0], but=adviser).items():
        traits = [*shared, *person_traits(reading, student, ties, span, place), *said.of("student", student)]
        traits += f"likeliest {student is likeliest}", f"likeliest {why} {student is likeliest}"
        traits.append(f"student's cue near {n_between(said.cue_starts[student], span[0] - NEAR, span[0]) > 0}")
        yield student, traits


def _last_role(reading: Reading, start: int) -> Traits:
    """Working "with" someone is being advised only for a student or a postdoc."""
    index = bisect_left(reading.cue_starts, start)
    cues = [
        cue for cue in reading.cues[max(0, index - 4) : index] if cue.senses != ("professor",) or start - cue.end > 40
    ]
    if not cues or start - cues[-1].end > NEAR:
        return ["no role before"]
    is_in_sentence = cues[-1].start >= reading.sentence_start(start)
    return [f"role before {sense} {is_in_sentence}" for sense in cues[-1].senses]
