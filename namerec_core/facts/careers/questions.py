"""The choices that make a fact. Each question lists its possible answers, with the traits that speak for each."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

from namerec_core.facts.careers import traits as of
from namerec_core.facts.careers.cues import Cue
from namerec_core.facts.careers.fact import DEGREES
from namerec_core.facts.careers.organisations import Organisation
from namerec_core.facts.careers.outline import LONGEST_HEADING
from namerec_core.facts.careers.people import Person
from namerec_core.facts.careers.reading import Date, Reading, Span, n_between
from namerec_core.facts.careers.traits import Traits, amount

T = TypeVar("T")

_NEAR, _LONGEST_ENTRY, _HEADINGS_OVER_A_NAME, _CUES_IN_A_HEADING, _MOST_AFFILIATIONS = 300, 2500, 2, 3, 25
_FIRST_PERSON = re.compile(r"\b(?:i|my)\b")
_ADVISING = re.compile(
    r"advis|supervis|mentor|\bunder\b|\bwith\b|\blab|\bgroup|tutor|promot|guid|direct|\bhost|\bpi\b|\bby\b|betreu|[DR] of"
)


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


def subjects(reading: Reading) -> Iterator[tuple[Traits, list[Option[Subject]]]]:
    """For each cue, its traits and everybody that it may be said of."""
    listed, seen = _people_below_headings(reading), Counter[tuple[str, ...]]()
    page, head_starts = _page(reading), sorted(cue.start for cue in listed)
    for number, cue in enumerate(reading.cues):
        span, options = cue[:2], []
        likeliest, why = _likeliest_subject(reading, cue.start, cue.end)
        for person, (ties, place) in _people_near(reading, cue.start).items():
            traits = _person(reading, person, ties, span, place) + [f"likeliest {why} {person is likeliest}"]
            traits.append(f"likeliest {person is likeliest}")
            options.append(Option(Subject(cue, person, place, is_below=False), traits))
        near = {option.answer.person: option for option in options}
        for place_number in listed[cue]:
            person, place = reading.people[place_number], _span_of(reading, place_number)
            traits = _person(reading, person, ["below"], span, place) + _entry(reading, place)
            governs = reading.outline.governs(reading.outline.line_at(cue.start), place[0])
            is_next = bisect_left(head_starts, place[0]) == bisect_left(head_starts, reading.line(cue.start)[1])
            opens = _opens_an_entry(reading, place_number)
            traits += f"governed {governs}", f"nearest head {is_next}", f"opens {opens}", f"entry {governs and is_next and opens}"
            if person not in near or person is not reading.owner:
                near[person] = Option(Subject(cue, person, place, is_below=True), traits)
        yield (
            [
                *page,
                *_cue(reading, cue),
                *amount("cues before", number)[:6],
                *amount("alike before", seen[cue.senses])[:3],
                *amount("listed", len(listed[cue]))[:4],
            ],
            list(near.values()),
        )
        seen[cue.senses] += 1


def organisations(reading: Reading, statement: Statement) -> list[Option[Organisation | None]]:
    cue, person, place, is_below = statement.subject
    anchor = place if place and is_below else cue[:2]
    index = bisect_left(reading.organisation_starts, anchor[0])
    near = reading.organisations[max(0, index - 2) : index + 3]
    if person is reading.owner and statement.is_current and statement.role not in DEGREES:
        near += reading.organisations[:1] + reading.organisations[-1:]
    shared = [*_statement(reading, statement), *of.surroundings(reading, "cue", *anchor)]
    order = of.order_in_section(reading, cue.start, reading.organisation_starts)
    options: list[Option[Organisation | None]] = [Option(None, ["none", *(f"none {trait}" for trait in shared)])]
    for one in dict.fromkeys(near):
        traits = [*shared, *of.organisation(reading, one), *_attachment(reading, anchor, one[:2], order)]
        options.append(Option(one, [*traits, f"first on page {one is reading.organisations[0]}"]))
    return options


def years(reading: Reading, statement: Statement) -> list[Option[Date | None]]:
    cue, _, place, is_below = statement.subject
    anchor = place if place and is_below else cue[:2]
    index = bisect_left(reading.date_starts, anchor[0])
    shared = [*_statement(reading, statement), *of.surroundings(reading, "cue", *anchor)]
    order = of.order_in_section(reading, cue.start, reading.date_starts)
    options: list[Option[Date | None]] = [Option(None, ["none", *(f"none {trait}" for trait in shared)])]
    for date in reading.dates[max(0, index - 2) : index + 3]:
        if abs(date.start - anchor[0]) < 2 * _NEAR:
            options.append(Option(date, [*shared, date.symbol, *_attachment(reading, anchor, date[:2], order)]))
    return options


def pairs(reading: Reading, statements: Sequence[Statement]) -> Iterator[Option[Pair]]:
    """Each name may be an adviser's, after such words as "under", or that of one of the owner's students."""
    said: dict[Person, list[Statement]] = defaultdict(list)
    for statement in statements:
        said[statement.subject.person].append(statement)
    roles = {person: {f"{one.role} {one.is_current}" for one in some} for person, some in said.items()}
    page, owner = _page(reading), reading.owner
    for number, person in enumerate(reading.people):
        span = start, end = _span_of(reading, number)
        opening = max(reading.sentence_start(start) - 15, start - 150, 0)
        follows_words = reading.are_objects[number] or _ADVISING.search(reading.masked, opening, min(end + 15, len(reading.text)))
        heading = reading.outline.heading_over(start)
        may_study = person is not owner and (person in said or heading or n_between(reading.cue_starts, start - _NEAR, end))
        if not (follows_words or may_study):
            continue
        shared = [
            *page,
            *of.surroundings(reading, "name", *span),
            *of.layout(reading, "name", *span),
            *of.section(reading, "name", start),
            *(f"is {role}" for role in roles.get(person, ["nothing"])),
            f"object {reading.are_objects[number]}",
            f"opens {_opens_an_entry(reading, number)}",
            f"whole {reading.mentions[number].name.is_whole}",
        ]
        if may_study:
            traits = [*shared, *of.classes("entry", reading.after(end)), *_owner(reading, roles), "own student"]
            traits += of.classes("earlier", reading.symbols(opening, start))
            traits += [f"listed as {one.role}" for one in said.get(person, [])[:2] if one.subject.is_below]
            traits += [f"has adviser {bool(_ADVISING.search(reading.masked, end, reading.line(start)[1]))}"]
            yield Option(Pair(person, owner, span), [f"listed {trait}" for trait in traits])
        if follows_words:
            shared += [*of.sentence(reading, "name", *span), *_list_opening(reading, start), *_last_role(reading, start)]
            likeliest, why = _likeliest_subject(reading, start, start - 10)
            for student, (ties, place) in _people_near(reading, start, but=person).items():
                traits = _person(reading, student, ties, span, place)
                traits += f"likeliest {student is likeliest}", f"likeliest {why} {student is likeliest}"
                traits += [f"student is {role}" for role in roles.get(student, ["nothing"])]
                cue = next((s.subject.cue for s in said.get(student, []) if 0 < start - s.subject.cue.start < _NEAR), None)
                traits += f"student's cue near {cue is not None}", f"adviser owns {person is owner}"
                yield Option(Pair(student, person, (max(opening, reading.line(start)[0]), end)), shared + traits)


def affiliations(
    reading: Reading, placed: Mapping[Organisation, Sequence[Statement]]
) -> list[Option[tuple[Organisation, bool] | None]]:
    """Which institution is the owner's present one? An answer says whether it stands in the title."""
    page = _page(reading)
    options: list[Option[tuple[Organisation, bool] | None]] = [Option(None, ["none", *(f"none {x}" for x in page)])]
    options += [Option((one, True), ["title", *page, *of.organisation(reading, one)]) for one in reading.in_title]
    own_places = [_span_of(reading, number) for number in reading.owner.places]
    in_text = [*reading.organisations[:_MOST_AFFILIATIONS], *reading.organisations[_MOST_AFFILIATIONS:][-2:]]
    for number, one in enumerate(in_text):
        span = one[:2]
        traits = [
            *page,
            *of.organisation(reading, one),
            *of.surroundings(reading, "it", *span),
            *of.sentence(reading, "it", *span),
            *of.layout(reading, "it", *span),
            *of.section(reading, "it", one.start),
            *of.dates_near(reading, "it", *span),
            *amount("others before", number)[:5],
            *amount("from the end", (len(reading.text) - one.end) // 100)[:4],
            *{
                f"said {s.subject.person is reading.owner} {s.role in DEGREES} {s.is_current}"
                for s in placed.get(one, ())
            },
        ]
        if own_places:
            traits += of.way(reading, "who", span, min(own_places, key=lambda place: abs(place[0] - one.start)))
        options.append(Option((one, False), traits))
    return options


def _page(reading: Reading) -> Traits:
    owner = "named" if reading.owner.name else "in title" if reading.has_owner else "unknown"
    return [f"owner {owner}", *amount("people", reading.n_people)[:6]]


def _owner(reading: Reading, roles: Mapping[Person, set[str]]) -> Traits:
    return [
        *(f"owner is {role}" for role in roles.get(reading.owner, ["nothing"])),
        *amount("professors", sum("professor True" in some for some in roles.values()))[:4],
    ]


def _cue(reading: Reading, cue: Cue) -> Traits:
    span, written = cue[:2], reading.text[cue.start : cue.end]
    return [
        f"senses {cue.senses}",
        f"last sense {cue.senses[-1]}",
        f"head {cue.words[-1]}",
        f"plural {cue.words[-1].endswith('s') and len(cue.words[-1]) > 4}",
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
        f"names {of.order_in_section(reading, cue.start, reading.name_starts)}",
    ]


def _distances(starts: Sequence[int], name: str, offset: int) -> Traits:
    index = bisect_left(starts, offset)
    before = offset - starts[index - 1] if index else _LONGEST_ENTRY
    after = starts[index] - offset if index < len(starts) else _LONGEST_ENTRY
    return [*amount(f"{name} before", before // 30)[:5], *amount(f"{name} after", after // 30)[:5]]


def _span_of(reading: Reading, number: int) -> Span:
    mention = reading.mentions[number]
    return mention.start_char, mention.end_char


def _people_near(reading: Reading, offset: int, but: Person | None = None) -> dict[Person, tuple[Traits, Span | None]]:
    """Whom the words at an offset may be about: how each is tied to them, and where named."""
    index, found = bisect_left(reading.name_starts, offset), dict[Person, tuple[Traits, Span | None]]()

    def add(number: int, tie: str) -> None:
        if reading.people[number] is not but:
            found.setdefault(reading.people[number], ([], _span_of(reading, number)))[0].append(tie)

    earlier = [n for n in range(index - 1, max(-1, index - 13), -1) if offset - reading.name_starts[n] < _LONGEST_ENTRY]
    for rank, number in enumerate(earlier[:2]):
        if not rank or offset - reading.name_starts[number] < _NEAR:
            add(number, f"previous {rank}")
    if index < len(reading.mentions) and reading.name_starts[index] - offset < _NEAR // 2:
        add(index, "next")
    if (topic := next((number for number in earlier if _opens_an_entry(reading, number)), None)) is not None:
        add(topic, "topic")
    if not reading.has_owner and index:
        add(0, "first")
    if reading.owner is not but and reading.owner not in found:
        places = reading.owner.places
        before = places[: bisect_left(places, index)][-1:] or places[:1]
        found[reading.owner] = (["far"], _span_of(reading, before[0]) if before else None)
    return found


def _opens_an_entry(reading: Reading, number: int) -> bool:
    start = reading.name_starts[number]
    opening = max(reading.line(start)[0], reading.sentence_start(start), start - _NEAR)
    return not reading.are_objects[number] and len(re.findall("[a-z]", reading.masked[opening:start])) < 8


def _likeliest_subject(reading: Reading, start: int, end: int) -> tuple[Person, str]:
    """By the rules of thumb of a quick reader, for the networks to weigh."""
    index, line = bisect_left(reading.name_starts, start), reading.line(start)
    opening = max(reading.sentence_start(start), line[0])
    earlier = [n for n in range(index - 1, max(-1, index - 13), -1) if not reading.are_objects[n]]
    speaks = _FIRST_PERSON.search(reading.masked, max(opening, start - _NEAR), start)
    if index < len(reading.mentions) and reading.name_starts[index] - end < 6 and reading.name_starts[index] < line[1]:
        if not (earlier and reading.name_starts[earlier[0]] >= opening):
            return reading.people[index], "title"
    if earlier and reading.name_starts[earlier[0]] >= opening and not speaks:
        return reading.people[earlier[0]], "sentence"
    for number in earlier:
        place = reading.name_starts[number]
        if _opens_an_entry(reading, number) and start - place < _LONGEST_ENTRY:
            if reading.outline.governs(reading.outline.line_at(place), line[0] - 1):
                return reading.people[number], "speaker" if speaks else "entry"
            break
    return reading.owner, "I" if speaks else "page"


def _people_below_headings(reading: Reading) -> dict[Cue, list[int]]:
    """For the cues that may head a list, the mentions in it."""
    listed: dict[Cue, list[int]] = defaultdict(list)
    by_line: dict[Span, list[Cue]] = defaultdict(list)
    for cue in reading.cues:
        start, end = line = reading.line(cue.start)
        is_heading = reading.outline.line_at(start) in reading.outline.ranks and end - start <= LONGEST_HEADING
        is_plural = cue.words[-1].endswith(("s", "alumni", "faculty", "staff", "emeriti")) and len(cue.words[-1]) > 4
        is_plural |= cue.start - start < 10 and reading.text[cue.end : cue.end + 1] == ":"
        if is_heading and not n_between(reading.name_starts, start, end):
            by_line[line].append(cue)
        elif is_plural and (end - start <= LONGEST_HEADING or n_between(reading.name_starts, cue.end, cue.end + 30)):
            by_line[cue[:2]].append(cue)
    heads = [cues[:_CUES_IN_A_HEADING] for cues in by_line.values()]
    head_starts = [cues[0].start for cues in heads]
    for number, start in enumerate(reading.name_starts):
        index = bisect_left(head_starts, start)
        for cues in heads[max(0, index - _HEADINGS_OVER_A_NAME) : index]:
            for cue in cues:
                listed[cue].append(number)
    for cue, numbers in listed.items():
        listed[cue] = list({reading.people[number]: number for number in reversed(numbers)}.values())[::-1]
    return listed


def _person(reading: Reading, person: Person, ties: Traits, span: Span, place: Span | None) -> Traits:
    is_owner = person is reading.owner
    traits = [f"owns {is_owner}", *(f"{tie} {is_owner}" for tie in ties), *ties]
    if not place:
        return [*traits, "unnamed"]
    traits += of.way(reading, "who", span, place)
    traits += amount("times named", len(person.places))[:3]
    if "far" not in ties:
        traits.append(f"object {reading.are_objects[bisect_left(reading.name_starts, place[0])]}")
        traits += of.surroundings(reading, "who", *place) + of.layout(reading, "who", *place)
    return traits


def _entry(reading: Reading, place: Span) -> Traits:
    """What a list says of one of its people, beside its heading."""
    index = bisect_left(reading.cue_starts, place[1])
    own = [cue for cue in reading.cues[index : index + 1] if cue.start - place[1] < 80]
    return [
        *of.dates_near(reading, "who", *place),
        *of.section(reading, "who", place[0]),
        *(f"own cue {n_between(reading.name_starts, place[1], cue.start) > 0} {cue.senses[-1]}" for cue in own),
        *of.classes("entry", reading.after(place[1])[:12]),
    ]


def _statement(reading: Reading, statement: Statement) -> Traits:
    cue, person, _, is_below = statement.subject
    kind = "degree" if statement.role in DEGREES else f"position {statement.is_current}"
    return [statement.role, kind, f"{kind} {person is reading.owner}", f"below {is_below}", f"head {cue.words[-1]}"]


def _attachment(reading: Reading, anchor: Span, span: Span, order: str) -> Traits:
    is_after = span[0] > anchor[0]
    same_line = reading.line(span[0]) == reading.line(anchor[0])
    index = bisect_left(reading.cue_starts, span[0])
    rivals = [cue for cue in reading.cues[max(0, index - 1) : index + 1] if cue.start != anchor[0]]
    return [
        *of.way(reading, "to", anchor, span),
        *of.surroundings(reading, "it", *span),
        f"{order} {is_after} {same_line}",
        *{
            f"rival {cue.start > span[0]} {reading.line(cue.start) == reading.line(span[0])} {same_line} {is_after}"
            for cue in rivals
            if abs(cue.start - span[0]) < abs(anchor[0] - span[0])
        },
    ]


def _list_opening(reading: Reading, start: int) -> Traits:
    """The words before a list of names hold for all of them."""
    before = reading.before(start)
    fillers = ("N", "W", "R", "and", ",", "&", "dr", "drs", "profs", ".", "/")
    opening = [word for word in before if word not in fillers]
    return [f"list after {opening[0]}", f"list after {opening[1]} {opening[0]}", *of.classes("list after", opening[:3])]


def _last_role(reading: Reading, start: int) -> Traits:
    """Working "with" someone is being advised only for a student or a postdoc."""
    index = bisect_left(reading.cue_starts, start)
    cues = [cue for cue in reading.cues[max(0, index - 4) : index] if cue.senses != ("professor",) or start - cue.end > 40]
    if not cues or start - cues[-1].end > _NEAR:
        return ["no role before"]
    is_in_sentence = cues[-1].start >= reading.sentence_start(start)
    return [f"role before {sense} {is_in_sentence}" for sense in cues[-1].senses]
