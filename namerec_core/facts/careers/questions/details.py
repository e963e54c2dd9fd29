"""Which organisation and which year go with a role or a degree?"""

import re
from bisect import bisect_left

from namerec_core.facts.careers import traits as of
from namerec_core.facts.careers.fact import DEGREES
from namerec_core.facts.careers.organisations import Organisation
from namerec_core.facts.careers.questions.answers import Option, Statement
from namerec_core.facts.careers.questions.nearness import NEAR
from namerec_core.facts.careers.reading import Date, Reading, Span
from namerec_core.facts.careers.traits import Traits

_BESIDE = 6
_REST_OF_LIST = {
    symbol: re.compile(rf"(?:(?: degree)?(?: in [a-z ]{{1,50}}?)?(?:, |,? and | & )(?:the |an? |my )?{symbol}+){{1,3}}")
    for symbol in "DYO"
}


def organisations(reading: Reading, statement: Statement) -> list[Option[Organisation | None]]:
    cue, person, place, is_below = statement.subject
    anchor = place if place and is_below else cue[:2]
    index = bisect_left(reading.organisation_starts, anchor[0])
    near = reading.organisations[max(0, index - 2) : index + 3]
    if person is reading.owner and statement.is_current and statement.role not in DEGREES:
        near += reading.organisations[:1] + reading.organisations[-1:]
    shared = [*_statement(reading, statement), *of.surroundings(reading, "cue", *anchor)]
    order = of.order_in_section(reading, cue.start, reading.organisation_starts)
    options: list[Option[Organisation | None]] = [Option(None, ["none", *shared])]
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
    options: list[Option[Date | None]] = [Option(None, ["none", *shared])]
    for date in reading.dates[max(0, index - 2) : index + 3]:
        if abs(date.start - anchor[0]) < 2 * NEAR:
            options.append(Option(date, [*shared, date.symbol, *_attachment(reading, anchor, date[:2], order)]))
    return options


def _statement(reading: Reading, statement: Statement) -> Traits:
    cue, person, _, is_below = statement.subject
    kind = "degree" if statement.role in DEGREES else f"position {statement.is_current}"
    return [
        statement.role,
        kind,
        f"{kind} {person is reading.owner}",
        f"below {is_below}",
        f"head {cue.words[-1]}",
        *of.layout(reading, "cue", *cue[:2]),
    ]


def _attachment(reading: Reading, anchor: Span, span: Span, order: str) -> Traits:
    line = reading.line(span[0])
    where = f"{line == reading.line(anchor[0])} {span[0] > anchor[0]}"
    places = _place_in_list(reading, anchor[1]), _place_in_list(reading, span[1])
    traits = [
        *of.way(reading, "to", anchor, span),
        *of.surroundings(reading, "it", *span),
        *of.layout(reading, "it", *span),
        f"{order} {where}",
        f"respectively {places[0] == places[1]}",
        f"list goes on {places[0] > 0} {places[1] > 0}",
    ]
    name = bisect_left(reading.name_starts, span[0]) - 1
    if name >= 0 and anchor[1] < reading.name_starts[name]:
        traits.append(f"after an object {reading.are_objects[name]} {span[0] - reading.span_of(name)[1] < _BESIDE}")
    index = bisect_left(reading.cue_starts, span[0])
    for rival in reading.cue_starts[max(0, index - 1) : index + 1]:
        if abs(rival - span[0]) < abs(anchor[0] - span[0]):
            side, kinds = rival > span[0], reading.masked[rival] + reading.masked[anchor[0]]
            traits += f"rival {side} {reading.line(rival) == line} {where}", f"rival {side} {kinds}"
    return traits


def _place_in_list(reading: Reading, end: int) -> int:
    """How many of its kind are listed after what ends here."""
    symbol = reading.masked[end - 1]
    rest = _REST_OF_LIST[symbol].match(reading.masked, end) if symbol in _REST_OF_LIST else None
    return len(re.findall(f"{symbol}+", rest[0])) if rest else 0
