"""Of whom is a cue said?"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from namerec_core.facts.careers import traits as of
from namerec_core.facts.careers.cues import Cue
from namerec_core.facts.careers.institutions import is_university, says_its_kind
from namerec_core.facts.careers.outline import LONGEST_HEADING
from namerec_core.facts.careers.questions.answers import Option, Subject
from namerec_core.facts.careers.questions.nearness import (
    LONGEST_ENTRY,
    likeliest_subject,
    opens_an_entry,
    people_near,
    person_traits,
)
from namerec_core.facts.careers.reading import Reading, Span, n_between
from namerec_core.facts.careers.traits import Traits, amount

_HEADINGS_OVER_A_NAME, _CUES_IN_A_HEADING, _SAME_ENTRY = 2, 3, 80


def subjects_of(reading: Reading) -> Iterator[tuple[Traits, list[Option[Subject]]]]:
    """For each cue, its traits and everybody that it may be said of."""
    listed, seen = _people_below_headings(reading), Counter[tuple[str, ...]]()
    head_starts = sorted(cue.start for cue in listed)
    for number, cue in enumerate(reading.cues):
        options = {option.answer.person: option for option in _near(reading, cue)}
        for option in _below(reading, cue, listed.get(cue, []), head_starts):
            if option.answer.person is not reading.owner:
                options[option.answer.person] = option
        counts = *amount("cues before", number)[:6], *amount("alike before", seen[cue.senses])[:3]
        n_listed = amount("listed", len(listed.get(cue, [])))[:4]
        yield [*of.page(reading), *_cue(reading, cue), *counts, *n_listed], list(options.values())
        seen[cue.senses] += 1


def _near(reading: Reading, cue: Cue) -> Iterator[Option[Subject]]:
    likeliest, why = likeliest_subject(reading, cue.start, cue.end)
    for person, (ties, place) in people_near(reading, cue.start).items():
        traits = person_traits(reading, person, ties, cue[:2], place)
        traits += f"likeliest {person is likeliest}", f"likeliest {why} {person is likeliest}"
        traits.append(f"roster {reading.roster_shapes.get(cue.start)} {ties[0]}")
        yield Option(Subject(cue, person, place, is_below=False), traits)


def _below(reading: Reading, cue: Cue, numbers: list[int], head_starts: list[int]) -> Iterator[Option[Subject]]:
    line = reading.outline.line_at(cue.start)
    for number in numbers:
        person, place = reading.people[number], reading.span_of(number)
        governs, opens = reading.outline.governs(line, place[0]), opens_an_entry(reading, number)
        is_nearest = not n_between(head_starts, reading.outline.lines[line][1], place[0])
        traits = person_traits(reading, person, ["below"], cue[:2], place) + _entry(reading, place)
        traits += f"governed {governs}", f"nearest head {is_nearest}", f"opens {opens}"
        traits.append(f"entry {governs and is_nearest and opens}")
        first = reading.name_starts[reading.list_starts[number]]
        traits.append(f"list follows {0 <= first - cue.end < _SAME_ENTRY // 4}")
        yield Option(Subject(cue, person, place, is_below=True), traits)


def _cue(reading: Reading, cue: Cue) -> Traits:
    span, written = cue[:2], reading.text[cue.start : cue.end]
    return [
        f"roster {reading.roster_shapes.get(cue.start)}",
        f"senses {cue.senses}",
        f"last sense {cue.senses[-1]}",
        f"head {cue.words[-1]}",
        f"plural {cue.is_plural}",
        f"case {written[0].isupper()} {written.isupper()}",
        *(f"sense {sense}" for sense in set(cue.senses)),
        *(f"word {word}" for word in set(cue.words)),
        *of.surroundings(reading, "cue", *span),
        *of.sentence(reading, "cue", *span),
        *of.layout(reading, "cue", *span),
        *of.section(reading, "cue", cue.start),
        *of.dates_near(reading, "cue", *span),
        *_distances(reading.organisation_starts, "organisation", cue.start),
        *_distances(reading.name_starts, "name", cue.start),
        *_next_organisation(reading, cue),
        f"names {of.order_in_section(reading, cue.start, reading.name_starts)}",
    ]


def _next_organisation(reading: Reading, cue: Cue) -> Traits:
    """An engineer at a company has another role than one at a university."""
    index = bisect_left(reading.organisation_starts, cue.end)
    following = [one for one in reading.organisations[index : index + 1] if one.start - cue.end < _SAME_ENTRY]
    return [f"at {says_its_kind(one.text)} {is_university(one.text)}" for one in following]


def _distances(starts: Sequence[int], name: str, offset: int) -> Traits:
    index = bisect_left(starts, offset)
    before = offset - starts[index - 1] if index else LONGEST_ENTRY
    after = starts[index] - offset if index < len(starts) else LONGEST_ENTRY
    return [*amount(f"{name} before", before // 30)[:5], *amount(f"{name} after", after // 30)[:5]]


def _people_below_headings(reading: Reading) -> dict[Cue, list[int]]:
    """For the cues that may head a list, the mentions in it."""
    listed: dict[Cue, list[int]] = defaultdict(list)
    by_line: dict[Span, list[Cue]] = defaultdict(list)
    for cue in reading.cues:
        start, end = line = reading.line(cue.start)
        is_heading = reading.outline.line_at(start) in reading.outline.ranks and end - start <= LONGEST_HEADING
        is_plural = cue.is_plural or (cue.start - start < 10 and reading.text[cue.end : cue.end + 1] == ":")
        if is_heading and not n_between(reading.name_starts, start, end):
            by_line[line].append(cue)
        elif is_plural and (end - start <= LONGEST_HEADING or n_between(reading.name_starts, cue.end, cue.end + 30)):
            by_line[cue[:2]].append(cue)
    heads = [cues[:_CUES_IN_A_HEADING] for cues in by_line.values()]
    head_starts = [cues[0].start for cues in heads]
    for number, start in enumerate(reading.name_starts):
        index = 0 if reading.lists_advisers(start) else bisect_left(head_starts, start)
        for cues in heads[max(0, index - _HEADINGS_OVER_A_NAME) : index]:
            for cue in cues:
                listed[cue].append(number)
    for cue, numbers in listed.items():
        listed[cue] = list({reading.people[number]: number for number in reversed(numbers)}.values())[::-1]
    return listed


def _entry(reading: Reading, place: Span) -> Traits:
    """What a list says of one of its people, beside its heading."""
    index = bisect_left(reading.cue_starts, place[1])
    own = [cue for cue in reading.cues[index : index + 1] if cue.start - place[1] < _SAME_ENTRY]
    return [
        *of.dates_near(reading, "who", *place),
        *of.section(reading, "who", place[0]),
        *(f"own cue {n_between(reading.name_starts, place[1], cue.start) > 0} {cue.senses[-1]}" for cue in own),
        *of.classes("entry", reading.after(place[1])[:12]),
    ]
