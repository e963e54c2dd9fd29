"""What the networks are told of a place on a page, and of the way from one place to another."""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from namerec_core.facts.careers.institutions import institution_key, is_known, is_university, says_its_kind
from namerec_core.facts.careers.organisations import Organisation
from namerec_core.facts.careers.outline import LONGEST_HEADING
from namerec_core.facts.careers.reading import Reading, Span, n_between, remembered

Traits = list[str]

_STEPS = (1, 2, 3, 5, 9, 17, 33, 65, 129, 257, 513, 1025, 2049)
_WORD_CLASSES = tomllib.loads(Path(__file__).with_name("word_classes.toml").read_text("utf-8"))
_CLASSES_OF = {
    word: [name for name, others in _WORD_CLASSES.items() if word in others.split()]
    for words in _WORD_CLASSES.values()
    for word in words.split()
}
_TENSES = {word: name for name in ("present", "past", "earned", "future") for word in _WORD_CLASSES[name].split()}
_TITLES = frozenset("dr drs profs . /".split())
_LONGEST_GAP = 400


@lru_cache(maxsize=20_000)
def amount(name: str, value: int) -> tuple[str, ...]:
    """Each step that a number reaches, so that near numbers are alike."""
    return tuple(f"{name}>={step}" for step in _STEPS if value >= step) or (f"{name}=0",)


def page(reading: Reading) -> Traits:
    owner = "named" if reading.owner.name else "in title" if reading.has_owner else "unknown"
    is_first = reading.owner.places[:1] == [0]
    return [f"owner {owner}", f"owner first {is_first}", *amount("people", reading.n_people)[:6]]


def classes(name: str, symbols: Iterable[str]) -> Traits:
    return [f"{name}:{kind}" for kind in {kind for word in symbols for kind in _CLASSES_OF.get(word, ())}]


def bag(name: str, symbols: list[str]) -> Traits:
    return [f"{name} {word}" for word in set(symbols)] + classes(name, symbols)


@remembered
def surroundings(reading: Reading, name: str, start: int, end: int) -> Traits:
    before, after = reading.before(start), reading.after(end)
    (b1, b2, b3), (a1, a2, a3) = before[:3], after[:3]
    return [
        *(f"{name}-1 {b1}", f"{name}-2 {b2}", f"{name}-3 {b3}", f"{name}-12 {b2} {b1}"),
        *(f"{name}+1 {a1}", f"{name}+2 {a2}", f"{name}+3 {a3}", f"{name}+12 {a1} {a2}", f"{name}+-1 {b1} {a1}"),
        *classes(f"{name}-near", before[:4]),
        *classes(f"{name}+near", after[:4]),
    ]


def sentence(reading: Reading, name: str, start: int, end: int) -> Traits:
    """Who speaks and in which tense."""
    opening = max(reading.sentence_start(start), start - _LONGEST_GAP)
    before, after = reading.symbols(opening, start), _up_to(reading.after(end), ".", "\n")
    earlier, tense = [None, None, *(_TENSES[word] for word in before if word in _TENSES)][-2:]
    return [
        f"{name} tense {tense}",
        f"{name} tense {tense} {reading.masked[start : start + 1]}",
        f"{name} tenses {earlier} {tense}",
        f"{name} in brackets {before.count('(') > before.count(')')}",
        f"{name} opens {before[0] if before else ''}",
        *bag(f"{name} before", before[-7:]),
        *classes(f"{name} earlier", before),
        *bag(f"{name} after", after[:5]),
        *classes(f"{name} later", after),
    ]


@remembered
def layout(reading: Reading, name: str, start: int, end: int) -> Traits:
    outline, (line_start, line_end) = reading.outline, reading.line(start)
    line = outline.line_at(start)
    return [
        *(f"{name} line {step} {_line_shape(reading, line + step)}" for step in (-1, 0, 1)),
        *amount(f"{name} from line start", (start - line_start) // 4)[:7],
        *amount(f"{name} to line end", (line_end - end) // 4)[:7],
        f"{name} rank {outline.ranks.get(line)}",
        f"{name} link {outline.is_link(start)}",
        *{f"{name} in {block.kind}" for block in outline.blocks_around(start)},
    ]


@remembered
def _line_shape(reading: Reading, line: int) -> str:
    """What a short line holds, as "D Y" or "O"."""
    if not 0 <= line < len(reading.outline.lines):
        return "none"
    start, end = reading.outline.lines[line]
    if end - start > _LONGEST_GAP // 2:
        return "prose"
    return "".join(dict.fromkeys(filter(str.isupper, reading.masked[start:end])))


@remembered
def list_opening(reading: Reading, name: str, number: int) -> Traits:
    """The words before a list of names hold for all of them."""
    first = reading.list_starts[number]
    opening = [word for word in reading.before(reading.name_starts[first]) if word not in _TITLES]
    return [
        f"{name} first in list {first == number}",
        f"{name} list after {opening[0]}",
        f"{name} list after {opening[1]} {opening[0]}",
        *classes(f"{name} list after", opening[:4]),
    ]


def section(reading: Reading, name: str, offset: int) -> Traits:
    return _section(reading, name, reading.outline.n_headings_before(offset))


@remembered
def _section(reading: Reading, name: str, n_before: int) -> Traits:
    heading = reading.outline.headings[n_before - 1] if n_before else None
    if not heading:
        return [f"{name} no heading"]
    tense, rank = heading.era or (None, 0)
    traits = [f"{name} era {tense}", f"{name} era {tense} from {'above' if rank < heading.rank else rank}"]
    for level in ("heading", "upper heading", "upper heading"):
        if heading:
            end = min(heading.end, heading.start + LONGEST_HEADING)
            words = re.findall(r"\w+", reading.text[heading.start : end].lower())
            cues = reading.cues[bisect_left(reading.cue_starts, heading.start) : bisect_left(reading.cue_starts, end)]
            traits += bag(f"{name} {level}", words) + classes(f"{name} any heading", words)
            traits += (f"{name} {level} sense {sense}" for cue in cues for sense in cue.senses)
            heading = heading.above
    return list(set(traits))


def dates_near(reading: Reading, name: str, start: int, end: int) -> Traits:
    traits: Traits = []
    index, line = bisect_left(reading.date_starts, start), reading.outline.line_at(start)
    for side, dates in (
        ("before", reading.dates[max(0, index - 1) : index]),
        ("after", reading.dates[index : index + 1]),
    ):
        for date in dates:
            n_lines = abs(reading.outline.line_at(date.start) - line)
            gap = (date.end, start) if side == "before" else (end, date.start)
            if n_lines <= 3 and gap[1] - gap[0] < 200:
                age = "latest" if date.year == reading.last_year else "earlier"
                crossed = n_between(reading.cue_starts, *gap) + n_between(reading.sentence_starts, *gap) > 0
                way = f"{name} date {side} {date.symbol}"
                traits += f"{way} {n_lines}", f"{way} {crossed}", f"{way} {age}", f"{name} date {date.symbol} {n_lines}"
    return traits


def way(reading: Reading, name: str, source: Span, target: Span) -> Traits:
    """What lies between two places, and what holds them both."""
    is_forward = target[0] >= source[0]
    start, end = (source[1], target[0]) if is_forward else (target[1], source[0])
    side, outline = f"{name}{'>' if is_forward else '<'}", reading.outline
    n_lines = abs(outline.line_at(target[0]) - outline.line_at(source[0]))
    between = (reading.cue_starts, reading.name_starts, reading.organisation_starts, reading.date_starts)
    crossed = "".join("01"[n_between(starts, start, end) > 0] for starts in between)
    n_sentences = n_between(reading.sentence_starts, start + 1, end + 1)
    traits = [
        side,
        f"{side} crosses {crossed} {min(n_sentences, 2)} {min(n_lines, 2)}",
        *amount(f"{side} characters", (end - start) // 4)[:9],
        *amount(f"{side} lines", n_lines)[:6],
        *amount(f"{side} sentences", n_sentences)[:4],
        *amount(f"{side} cues", n_between(reading.cue_starts, start, end))[:4],
        *amount(f"{side} names", n_between(reading.name_starts, start, end))[:5],
        *amount(f"{side} organisations", n_between(reading.organisation_starts, start, end))[:3],
        *amount(f"{side} dates", n_between(reading.date_starts, start, end))[:3],
        *amount(f"{side} headings", outline.n_headings_before(end) - outline.n_headings_before(start))[:3],
    ]
    if end - start < _LONGEST_GAP // 2:
        gap = reading.symbols(start, end)
        skeleton = "".join(word for word in gap if word in "NWORDYZP\n\t();.→")
        traits += f"{side} skeleton {skeleton[:6]}", f"{side} first {gap[:1]}", f"{side} last {gap[-1:]}"
        traits += [f"{side} gap {gap}"] * (len(gap) <= 4) + classes(f"{side} gap", gap)
        traits += [f"{side} over {word}" for word in set(gap)] * (len(gap) <= 10)
    n_left = 0
    for block in outline.blocks_around(source[0]):
        if block.start_char <= target[0] < block.end_char:
            n_cues, n_names = (n_between(x, *block[:2]) for x in (reading.cue_starts, reading.name_starts))
            traits += f"{name} share {block.kind}", *amount(f"{name} block cues", n_cues)[:4]
            traits += amount(f"{name} block names", n_names)[:4]
            break
        if n_between(reading.name_starts if name == "who" else reading.organisation_starts, *block[:2]):
            traits.append(f"{name} leaves a full {block.kind}")
        n_left += 1
    return [*set(traits), *amount(f"{name} blocks left", n_left)[:3]]


def order_in_section(reading: Reading, offset: int, others: list[int]) -> str:
    """A list that starts with a cue goes on so: whether cues or `others` come first tells which belong together."""
    heading = reading.outline.heading_over(offset)
    start = heading.end if heading else 0
    cue, other = (_next(starts, start) for starts in (reading.cue_starts, others))
    return "cue first" if cue < other else "cue second"


@remembered
def organisation(reading: Reading, one: Organisation) -> Traits:
    key, words = institution_key(one.text), one.text.lower().split()
    return [
        f"kind said {says_its_kind(one.text)}",
        f"known {is_known(one.text)}",
        f"capitals {one.text.isupper()}",
        f"university {is_university(one.text)}",
        f"in title {any(institution_key(other.text) == key for other in reading.in_title)}",
        f"last word {words[-1]}",
        f"first word {words[0]}",
        *amount("named", reading.n_named[key])[:4],
        *amount("doubt", int(10 - 10 * one.probability))[:4],
    ]


def _next(starts: list[int], offset: int) -> list[int]:
    index = bisect_left(starts, offset)
    return starts[index : index + 1]


def _up_to(symbols: list[str], *ends: str) -> list[str]:
    return symbols[: next((index for index, word in enumerate(symbols) if word in ends), None)]
