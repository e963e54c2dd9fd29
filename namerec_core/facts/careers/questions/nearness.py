"""Whom the words at some place may be about."""

import re
from bisect import bisect_left

from namerec_core.facts.careers import traits as of
from namerec_core.facts.careers.people import Person
from namerec_core.facts.careers.reading import Reading, Span, n_between
from namerec_core.facts.careers.traits import Traits, amount

NEAR, LONGEST_ENTRY = 300, 2500
_FIRST_PERSON = re.compile(r"\b(?:i|my)\b")


def people_near(reading: Reading, offset: int, but: Person | None = None) -> dict[Person, tuple[Traits, Span | None]]:
    """Whom the words at an offset may be about: how each is tied to them, and where named."""
    index, found = bisect_left(reading.name_starts, offset), dict[Person, tuple[Traits, Span | None]]()

    def add(number: int, tie: str) -> None:
        if reading.people[number] is not but:
            found.setdefault(reading.people[number], ([], reading.span_of(number)))[0].append(tie)

    earlier = [n for n in range(index - 1, max(-1, index - 13), -1) if offset - reading.name_starts[n] < LONGEST_ENTRY]
    for rank, number in enumerate(earlier[:2]):
        if not rank or offset - reading.name_starts[number] < NEAR:
            add(number, f"previous {rank}")
    if index < len(reading.mentions) and reading.name_starts[index] - offset < NEAR // 2:
        add(index, "next")
    if (topic := next((number for number in earlier if opens_an_entry(reading, number)), None)) is not None:
        add(topic, "topic")
    if not reading.has_owner and index:
        add(0, "first")
    if reading.owner is not but and reading.owner not in found:
        places = reading.owner.places
        last = reading.span_of(places[max(0, bisect_left(places, index) - 1)]) if places else None
        found[reading.owner] = (["far"], last)
    return found


def opens_an_entry(reading: Reading, number: int) -> bool:
    start = reading.name_starts[number]
    opening = max(reading.line(start)[0], reading.sentence_start(start), start - NEAR)
    return not reading.are_objects[number] and len(re.findall("[a-z]", reading.masked[opening:start])) < 8


def likeliest_subject(reading: Reading, start: int, end: int, *, may_be_title: bool = True) -> tuple[Person, str]:
    """By the rules of thumb of a quick reader, for the networks to weigh."""
    index, line = bisect_left(reading.name_starts, start), reading.line(start)
    opening = max(reading.sentence_start(start), line[0])
    earlier = [n for n in range(index - 1, max(-1, index - 13), -1) if not reading.are_objects[n]]
    speaks = _FIRST_PERSON.search(reading.masked, max(opening, start - NEAR), start)
    in_sentence = bool(earlier) and reading.name_starts[earlier[0]] >= opening
    if may_be_title and not in_sentence and n_between(reading.name_starts, start, min(end + 6, line[1])):
        return reading.people[index], "title"
    if in_sentence and not speaks:
        return reading.people[earlier[0]], "sentence"
    for number in earlier:
        place = reading.name_starts[number]
        if opens_an_entry(reading, number) and start - place < LONGEST_ENTRY:
            if reading.outline.governs(reading.outline.line_at(place), line[0] - 1):
                return reading.people[number], "speaker" if speaks else "entry"
            break
    return reading.owner, "I" if speaks else "page"


def person_traits(reading: Reading, person: Person, ties: Traits, span: Span, place: Span | None) -> Traits:
    is_owner = person is reading.owner
    traits = [f"owns {is_owner}", *(f"{tie} {is_owner}" for tie in ties), *ties]
    if not place:
        return [*traits, "unnamed"]
    traits += of.way(reading, "who", span, place)
    traits += amount("times named", len(person.places))[:3]
    if "far" not in ties:
        number = bisect_left(reading.name_starts, place[0])
        traits += f"object {reading.are_objects[number]}", f"who opens {opens_an_entry(reading, number)}"
        traits += f"who whole {reading.mentions[number].name.is_whole}", *of.list_opening(reading, "who", number)
        traits += of.surroundings(reading, "who", *place) + of.layout(reading, "who", *place)
    return traits
