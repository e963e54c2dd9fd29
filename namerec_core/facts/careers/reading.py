"""A page with all that a career fact is made of: people, cues, organisations and dates."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar, TypeVarTuple

from namerec_core.facts.careers.cues import Cue, find_cues
from namerec_core.facts.careers.institutions import institution_key, is_known, is_university, says_its_kind
from namerec_core.facts.careers.organisations import Organisation, OrganisationTagger
from namerec_core.facts.careers.outline import Outline
from namerec_core.facts.careers.people import people_of
from namerec_core.facts.page import Mention, NamedPage

T = TypeVar("T")
Ts = TypeVarTuple("Ts")
Span = tuple[int, int]

_MOST_REMEMBERED = 2000
_STUDYING = ("student", "candidate")
_BEFORE_A_CUE, _AFTER_A_CUE, _TOP, _BOTTOM = 160, 260, 600, 300
_INSTITUTION = re.compile(r"universi|institut|college")
_THESIS = re.compile(r"thesis|dissertation|advis|supervis|\bph\.? ?d\b|\b[mb]\.?sc\b")
_ADVISERS = re.compile(r"(?:\w+ ){0,2}(?:advis[oe]rs|supervisors|mentors):?")
_UNCITED = re.compile("[^C]+")
_MONTH = (
    r"(?:(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|spring|summer|fall|autumn|winter)[a-z]*\.?,? ?|\d\d?[./])"
)
_YEAR = r"(?:19[3-9]|20[0-4])\d"
_DATE = re.compile(
    rf"(?<!\d)(?P<first>{_YEAR}|(?<=['’\u2018])\d\d\b)(?!\d)(?:[./]\d\d?(?!\d))?"
    r"(?:\s?(?:[-\u2010-\u2014\u2212~]+|to|until|till) ?(?:"
    rf"\s?{_MONTH}{{0,2}}(?P<last>{_YEAR})|(?P<short>\d\d)(?![\d./-])|\s?(?P<open>present|now|current\w*|today|date|ongoing)"
    r"|(?P<dash>(?<![a-z])(?<![a-z] )(?=[\n\t):,]))))?"
)
_SENTENCE_END = re.compile(r"(?<!\b[a-z])(?<!\b[dms][rst])(?<!prof)(?<!univ)(?<!dept)(?<!drs)[.!?]\s+|\n+")
_SYMBOL = re.compile(r"[^\W\dA-Z_]+|N+|W+|O+|R+|D+|Y+|Z+|P+|C+|\d+|\n+|\t|\S")
_TITLES = r"(?:(?:drs?|profs?|professors|mr|ms|ing|sir|the|R+)\b[.-]{0,2}\s?)*$"
_OBJECT = re.compile(
    rf"(?:\b(?:with|by|under|of|to|from)|(?:advis|supervis|mentor|tutor|promot|host|committee|examiner)\w*(?:\(s\))?"
    rf"(?: ?:| is| was| are| were)?)\s{_TITLES}"
)
_LISTED = re.compile(rf"(?: \([^()]*\))? ?(?:,|,? ?and|&|;|/) ?{_TITLES}")
_JOINT = r"(?:, | [|-] | (?:at|of|in) (?:the )?|\n+)"
_PART_OF = re.compile(rf"(?: \(\w+\))?{_JOINT}(?:(?:school|faculty|department|college) [a-z &]{{1,50}}{_JOINT})?")
_LOOK_AROUND, _LONGEST_TITLES, _LONGEST_ASIDE, _LONGEST_ENTRY = 110, 60, 120, 600


class Date(NamedTuple):
    start: int
    end: int
    year: int
    """Of a range, its end."""
    symbol: str


def remembered(function: Callable[["Reading", *Ts], T]) -> Callable[["Reading", *Ts], T]:
    """Many questions ask about the same places."""

    def recalled(reading: "Reading", *arguments: *Ts) -> T:
        key = function, *arguments
        if key not in reading.remembered:
            if len(reading.remembered) > _MOST_REMEMBERED:
                reading.remembered.clear()
            reading.remembered[key] = function(reading, *arguments)
        answer: T = reading.remembered[key]
        return answer

    return recalled


class Reading:
    """`masked` is the text in lower case, with runs of a capital in place of what has been found.

    N is a name and W the owner's, O an organisation, R a role, D a degree, C a citation, Y a year, Z a range of years
    and P one that reaches the present.
    """

    def __init__(
        self, page: NamedPage, owner: Mention | None, citations: Iterable[Span], tagger: OrganisationTagger | None
    ) -> None:
        self.remembered: dict[tuple[Any, ...], Any] = {}
        self.page, self.text, self.has_owner = page, page.text, owner is not None
        lowered = page.text.replace("İ", "I").lower()  # only that letter has a lower case of another length
        self.masked = _masked(lowered, ((*span, "C") for span in citations if not _THESIS.search(lowered, *span)))
        mentions = [one for one in page.mentions if self.masked[one.start_char] != "C"]
        cues = find_cues(self.text, _masked(self.masked, ((m.start_char, m.end_char, "N") for m in mentions)))
        self.passages = _passages(self.masked, cues)
        found = tagger.find(self.text, self.passages) if tagger else []
        self.in_title = tagger.find(page.title, [(0, len(page.title))]) if tagger else []

        # "Simon Fraser University" names nobody. Otherwise the name models know better.
        certain = _masked(lowered, ((*one[:2], "O") for one in found if says_its_kind(one.text) or is_known(one.text)))
        self.mentions = [one for one in mentions if certain[one.start_char : one.end_char].strip("O") or one == owner]
        self.cues = [cue for cue in cues if certain[cue.start : cue.end].strip("O")]
        self.people, self.owner = people_of(self.mentions, owner)
        self.n_people = len(set(self.people))
        self._mask((*self.span_of(n), "W" if who is self.owner else "N") for n, who in enumerate(self.people))

        unnamed = [one for one in found if self.masked[one.start : one.end].strip("NW")]
        self.organisations = _without_parts(unnamed, self.masked)
        self.n_named = Counter(institution_key(one.text) for one in self.organisations)
        self.dates = [_date(date) for span in self.passages for date in _DATE.finditer(self.masked, *span)]
        self.last_year = max((date.year for date in self.dates), default=0)
        self._mask((one.start, one.end, one.symbol) for one in self.dates)
        self._mask((one.start, one.end, "O") for one in self.organisations)
        self._mask((cue.start, cue.end, "D" if cue.names_a_degree else "R") for cue in self.cues)

        self.name_starts = [one.start_char for one in self.mentions]
        self.cue_starts = [cue.start for cue in self.cues]
        self.organisation_starts = [one.start for one in self.organisations]
        self.date_starts = [date.start for date in self.dates]
        ends = (end.end() for end in _SENTENCE_END.finditer(self.masked))
        self.sentence_starts = [0, *(end for end in ends if not self.text[end : end + 1].islower())]
        self.outline = Outline(page.document, self.name_starts)
        self.list_starts = self._list_starts()
        self.are_objects = self._objects()
        self.roster_shapes = self._roster_shapes()

    def _mask(self, spans: Iterable[tuple[int, int, str]]) -> None:
        self.masked = _masked(self.masked, spans)

    def _list_starts(self) -> list[int]:
        """For each mention, the first of those that it is listed with, as in "A, Prof. B (Leeds) and C"."""
        firsts = [0] * bool(self.mentions)
        for number, (last, one) in enumerate(pairwise(self.mentions), 1):
            is_near = one.start_char - last.end_char < _LONGEST_ASIDE
            is_listed = is_near and _LISTED.fullmatch(self.masked, last.end_char, one.start_char)
            firsts.append(firsts[-1] if is_listed else number)
        return firsts

    def _objects(self) -> list[bool]:
        """For each mention, whether its list follows a word such as "with"."""
        starts = (self.name_starts[first] for first in self.list_starts)
        return [bool(_OBJECT.search(self.masked[max(0, start - _LONGEST_TITLES) : start])) for start in starts]

    def _roster_shapes(self) -> dict[int, str]:
        """For each cue's start, how the run of names and cues that it is in starts and ends.

        In the middle of a roster, a title is as near to the name above it as to the one below. The ends tell.
        """
        names = (start for start, is_object in zip(self.name_starts, self.are_objects, strict=True) if not is_object)
        titles = (cue for cue in self.cues if not (cue.is_plural or cue.names_a_degree) or cue.senses[-1] in _STUDYING)
        cues = (cue.start for cue in titles)
        runs: list[list[tuple[int, str]]] = []
        for start, symbol in sorted([*((start, "N") for start in names), *((start, "R") for start in cues)]):
            last = runs[-1][-1][0] if runs else 0
            heading = self.outline.heading_over(start - 1)
            is_parted = heading and heading.start > last and heading.end < start
            if not runs or is_parted or start - last > _LONGEST_ENTRY:
                runs.append([])
            runs[-1].append((start, symbol))
        return {start: f"{run[0][1]}{run[-1][1]} {len(run) > 3}" for run in runs for start, _ in run}

    def symbols(self, start: int, end: int) -> list[str]:
        found = _SYMBOL.findall(self.masked, max(0, start), end)
        return [word[0] if word[0] in "NWORDYZPC\n" else "0" if word[0].isdigit() else word for word in found]

    @remembered
    def before(self, offset: int) -> list[str]:
        """The symbols before a place, the nearest first."""
        return [*reversed(self.symbols(offset - _LOOK_AROUND, offset)), "^", "^", "^"]

    @remembered
    def after(self, offset: int) -> list[str]:
        return [*self.symbols(offset, offset + _LOOK_AROUND), "$", "$", "$"]

    def sentence_start(self, offset: int) -> int:
        return self.sentence_starts[bisect_right(self.sentence_starts, offset) - 1]

    def lists_advisers(self, offset: int) -> bool:
        """Whether it is under a heading such as "My advisers", whose names are no students."""
        heading = self.outline.heading_over(offset)
        return bool(heading and _ADVISERS.fullmatch(self.masked, heading.start, heading.end))

    def span_of(self, mention: int) -> Span:
        return self.mentions[mention].start_char, self.mentions[mention].end_char

    def line(self, offset: int) -> Span:
        return self.outline.lines[self.outline.line_at(offset)]


def n_between(starts: Sequence[int], start: int, end: int) -> int:
    return max(0, bisect_left(starts, end) - bisect_left(starts, start))


def _masked(text: str, spans: Iterable[tuple[int, int, str]]) -> str:
    pieces: list[str] = []
    done = 0
    for start, end, symbol in sorted(spans):
        if end > done:
            pieces += text[done:start], symbol * (end - max(start, done))
            done = end
    return "".join(pieces) + text[done:]


def _without_parts(organisations: Sequence[Organisation], masked: str) -> list[Organisation]:
    """In "Institute of Physics, Aston University" the first is a department."""
    parts = {
        one
        for one, following in pairwise(organisations)
        if _PART_OF.fullmatch(masked, one.end, following.start) and is_university(following.text)
        if (says_its_kind(one.text) or "cent" in one.text.lower())
        and not (is_university(one.text) or is_known(one.text))
    }
    return [one for one in organisations if one not in parts]


def _passages(masked: str, cues: Sequence[Cue]) -> list[Span]:
    """The stretches that may name an organisation that matters, without the citations."""
    places = [*(cue.start for cue in cues), *(word.start() for word in _INSTITUTION.finditer(masked))]
    near = [
        (0, _TOP),
        (len(masked) - _BOTTOM, len(masked)),
        *((at - _BEFORE_A_CUE, at + _AFTER_A_CUE) for at in places),
    ]
    joined: list[list[int]] = []
    for start, end in sorted(near):
        # Whole lines, unless they are very long.
        start = max(0, start - _BEFORE_A_CUE, masked.rfind("\n", max(0, start - _BEFORE_A_CUE), max(0, start)))
        line_end = masked.find("\n", end, end + _BEFORE_A_CUE)
        end = line_end if line_end >= 0 else end + _BEFORE_A_CUE
        if joined and start <= joined[-1][1]:
            joined[-1][1] = max(end, joined[-1][1])
        else:
            joined.append([start, end])
    return [part.span() for start, end in joined for part in _UNCITED.finditer(masked, start, end)]


def _date(found: re.Match[str]) -> Date:
    year = int(found["last"] or found["first"])
    if year < 100:
        year += 2000 if year < 40 else 1900
    if found["short"]:
        year += (int(found["short"]) - year) % 100 if (int(found["short"]) - year) % 100 < 30 else 0
    is_open = found["open"] or found["dash"] is not None
    return Date(*found.span(), year, "P" if is_open else "Z" if found["last"] or found["short"] else "Y")
