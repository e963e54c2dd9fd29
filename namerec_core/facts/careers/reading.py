"""A page with all that a career fact is made of: people, cues, organisations and dates."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from namerec_core.facts.careers.cues import Cue, find_cues
from namerec_core.facts.careers.institutions import institution_key, is_known, says_its_kind
from namerec_core.facts.careers.organisations import OrganisationTagger
from namerec_core.facts.careers.outline import Outline
from namerec_core.facts.careers.people import people_of
from namerec_core.facts.page import Mention, NamedPage

Span = tuple[int, int]

_BEFORE_A_CUE, _AFTER_A_CUE, _TOP, _BOTTOM = 160, 260, 600, 300
_INSTITUTION = re.compile(r"universi|institut|college")
_THESIS = re.compile(r"thesis|dissertation|advis|supervis|\bph\.? ?d\b|\b[mb]\.?sc\b")
_MONTH = r"(?:(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|spring|summer|fall|autumn|winter)[a-z]*\.?,? ?|\d\d?[./])"
_YEAR = r"(?:19[3-9]|20[0-4])\d"
_DATE = re.compile(
    rf"(?<!\d)(?P<first>{_YEAR}|(?<=['’‘])\d\d\b)(?!\d)(?:[./]\d\d?(?!\d))?(?:\s?(?:[-‐‑–—−~]+|to|until|till) ?(?:"
    rf"\s?{_MONTH}{{0,2}}(?P<last>{_YEAR})|(?P<short>\d\d)(?![\d./-])|\s?(?P<open>present|now|current\w*|today|date|ongoing)"
    r"|(?P<dash>(?<![a-z])(?<![a-z] )(?=[\n\t):,]))))?"
)
_SENTENCE_END = re.compile(r"(?<!\b[a-z])(?<!\b[dms][rst])(?<!prof)(?<!univ)(?<!dept)(?<!drs)[.!?]\s|\n\n|\n(?=\W)")
_SYMBOL = re.compile(r"N+|W+|O+|R+|D+|Y+|Z+|P+|C+|[^\W\dA-Z_]+|\d+|\n+|\t|\S")
_TITLES = r"(?:(?:drs?|profs?|professors|mr|ms|ing|sir|the|R+)\b[.-]{0,2}\s?)*$"
_OBJECT = re.compile(
    rf"(?:\b(?:with|by|under|of|to|from)|(?:advis|supervis|mentor|tutor|promot|host|committee)\w*(?:\(s\))?"
    rf"(?: ?:| is| was| are| were)?)\s{_TITLES}"
)
_LISTED = re.compile(rf"[NW](?: \([^()]*\))?(?:,|,? and| &|;| ?/) ?{_TITLES}")
_LOOK_AROUND, _LONGEST_TITLES = 130, 60


class _Placed(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


class Date(NamedTuple):
    start: int
    end: int
    year: int
    """Of a range, its end."""
    symbol: str


class Reading:
    """`masked` is the text in lower case, with runs of a capital in place of what has been found.

    N is a name and W the owner's, O an organisation, R a role, D a degree, C a citation, Y a year, Z a range of years
    and P one that reaches the present.
    """

    def __init__(
        self, page: NamedPage, owner: Mention | None, citations: Iterable[Span], tagger: OrganisationTagger | None
    ) -> None:
        self.page, self.text, self.has_owner = page, page.text, owner is not None
        # Of all letters, only İ has a lower case of another length.
        lowered = page.text.replace("İ", "I").lower()
        masked = _masked(lowered, ((*span, "C") for span in citations if not _THESIS.search(lowered, *span)))
        mentions = [one for one in page.mentions if masked[one.start_char] != "C"]
        self.cues: list[Cue] = find_cues(self.text, _masked(masked, ((m.start_char, m.end_char, "N") for m in mentions)))
        self.passages = _passages(masked, self.cues)
        found = tagger.find(self.text, self.passages) if tagger else []
        # "Simon Fraser University" names nobody. Otherwise the name models know better.
        in_bodies = _masked(masked, ((one.start, one.end, "O") for one in found if says_its_kind(one.text) or is_known(one.text)))
        self.mentions = [one for one in mentions if in_bodies[one.start_char : one.end_char].strip("O") or one == owner]
        self.people, self.owner = people_of(self.mentions, owner)
        self.n_people = len(set(self.people))
        self.name_starts = [one.start_char for one in self.mentions]
        named = zip(self.mentions, self.people, strict=True)
        masked = _masked(masked, ((m.start_char, m.end_char, "W" if who is self.owner else "N") for m, who in named))

        self.organisations = [one for one in found if masked[one.start : one.end].strip("NW")]
        self.in_title = tagger.find(page.title, [(0, len(page.title))]) if tagger else []
        self.n_named = Counter(institution_key(one.text) for one in self.organisations)
        self.dates = [_date(date) for span in self.passages for date in _DATE.finditer(masked, *span)]
        self.last_year = max((date.year for date in self.dates), default=0)

        masked = _masked(masked, ((one.start, one.end, one.symbol) for one in self.dates))
        masked = _masked(masked, ((one.start, one.end, "O") for one in self.organisations))
        self.masked = _masked(masked, ((cue.start, cue.end, "D" if cue.names_a_degree else "R") for cue in self.cues))
        self.cue_starts, self.organisation_starts, self.date_starts = map(
            _starts, (self.cues, self.organisations, self.dates)
        )
        self.sentence_starts = [0, *(end.end() for end in _SENTENCE_END.finditer(self.masked))]
        self.outline = Outline(page.document, self.name_starts)
        self.are_objects: list[bool] = []
        """For each mention, whether it follows a word such as "with", or is listed after one that does."""
        for number, start in enumerate(self.name_starts):
            before = self.masked[max(0, start - _LONGEST_TITLES) : start]
            is_listed = bool(number and self.are_objects[-1] and _LISTED.search(before))
            self.are_objects.append(is_listed or bool(_OBJECT.search(before)))

    def symbols(self, start: int, end: int) -> list[str]:
        found = _SYMBOL.findall(self.masked, max(0, start), end)
        return [word[0] if word[0] in "NWORDYZPC\n" else "0" if word[0].isdigit() else word for word in found]

    def before(self, offset: int) -> list[str]:
        """The symbols before a place, the nearest first."""
        return [*reversed(self.symbols(offset - _LOOK_AROUND, offset)), "^", "^", "^"]

    def after(self, offset: int) -> list[str]:
        return [*self.symbols(offset, offset + _LOOK_AROUND), "$", "$", "$"]

    def sentence_start(self, offset: int) -> int:
        return self.sentence_starts[bisect_right(self.sentence_starts, offset) - 1]

    def line(self, offset: int) -> Span:
        return self.outline.lines[self.outline.line_at(offset)]


def n_between(starts: Sequence[int], start: int, end: int) -> int:
    return max(0, bisect_left(starts, end) - bisect_left(starts, start))


def _starts(things: Sequence[_Placed]) -> list[int]:
    return [thing.start for thing in things]


def _masked(text: str, spans: Iterable[tuple[int, int, str]]) -> str:
    pieces, done = [], 0
    for start, end, symbol in sorted(spans):
        if end > done:
            pieces += text[done:start], symbol * (end - max(start, done))
            done = end
    return "".join(pieces) + text[done:]


def _passages(masked: str, cues: Sequence[Cue]) -> list[Span]:
    """The stretches that may name an organisation that matters, without the citations."""
    places = [*_starts(cues), *(word.start() for word in _INSTITUTION.finditer(masked))]
    near = [(0, _TOP), (len(masked) - _BOTTOM, len(masked)), *((at - _BEFORE_A_CUE, at + _AFTER_A_CUE) for at in places)]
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
    return [part.span() for start, end in joined for part in re.compile("[^C]+").finditer(masked, start, end)]


def _date(found: re.Match[str]) -> Date:
    year = int(found["last"] or found["first"])
    if year < 100:
        year += 2000 if year < 40 else 1900
    if found["short"]:
        year += (int(found["short"]) - year) % 100 if (int(found["short"]) - year) % 100 < 30 else 0
    is_open = found["open"] or found["dash"] is not None
    return Date(*found.span(), year, "P" if is_open else "Z" if found["last"] or found["short"] else "Y")
