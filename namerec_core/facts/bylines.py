"""Runs of names that belong together, such as the authors of a work, and the words that give their role."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from namerec_core.facts.page import Mention
from namerec_core.names.person_name import PARTICLES

_MARK = r"[*\u2217\u2020\u2021#\u00a7\u00b6\u2709^+\u00b9\u00b2\u00b3\u2070-\u2079\ufe0f\u266f\u22c6]"
_NOTE = rf"{_MARK}|\d{{1,2}}(?!\d)|\([^()\d\n]{{1,45}}\)|\b(?:Jr|Sr|II|III|IV|Ph\.?D|MD)\b"
_JOINER = r"[,;&/\u00b7\u2022|\u3001\uff0c]|\b(?:and|AND|und|et|y|e|with|Prof|Dr)\b|\.\.\.|\u2026"
# A name that was missed, or a consortium, may stand in a list.
_NAME_WORD = rf"(?:(?:{'|'.join(sorted(PARTICLES))}) |d['\u2019])*+[A-Z\u00c0-\u024f][\w'\u2019-]*+"
_STRANGER = rf"(?<=[,;]) ?(?:{_NAME_WORD}\.? ?+(?:& )?){{1,5}}(?=[,;&]|and\b)"
_BETWEEN_NAMES = re.compile(rf"(?:{_STRANGER}|{_NOTE}|{_JOINER}|[.\s]){{1,40}}+")
# What a model may leave of a name: an apostrophe, a syllable in lower case, or its last word.
_LEFT_OVER = re.compile(rf"['\u2019]|-[. ]{{0,2}}[a-z]{{2,5}}\b ?| (?!AND\b){_NAME_WORD}(?=,)")
_CONTINUES_BELOW = re.compile(r"(?:[,;&]|\band)\s*\n|\n\s*(?:and\b|[,&])")
_MORE = r"et\.? ?al\b\.?|(?:and |& )?(?:\d+ more authors?|(?:\d+ )?others\b)|\.\.\.|\u2026"
_TAIL = re.compile(rf"(?:[ .,]*+(?:{_MARK}++|(?P<more>{_MORE})|\b(?:Jr|III)\b|(?<=\w)\d(?:,\d)*(?![\d/-])))*")
_EDITORS = r"(?:[Ee]ds?|[Ee]ditors?|Hrsg|Hg|[Éé]ds?|dirs?|[Oo]rgs?|[Cc]oords?|[Rr]ed)"
_EDITORS_AFTER = re.compile(rf"[ ,.]*(?:[(\[]{_EDITORS}\.?[)\]]|{_EDITORS}[.,:]|editors?\b)")
_EDITORS_BEFORE = re.compile(r"(?:(?i:\b(?:edited|ed\.) (?:by|with)|\beditors?:?|\beds?[.:]+)|\bIn:?) ?$")
_WITH = re.compile(
    r"(?i)[(\[]? ?(?:\b(?:joint(?:ly)?(?: work)?|together|co-?authored|written|in collaboration) )?"
    r"(?:\bwith|\bw/|\bavec|\bmit|\bcon|\bcom|\bco-?authors?):? ?(?:(?:Prof|Dr)\.? )*$"
)
_BY = re.compile(r"(?i)(?:\b(?:by|authors?(?:\(s\))?|citation):? ?)$")
_OTHER_ROLE = re.compile(
    r"(?i)(?:\b(?:advis|supervis|mentor|host|chair|thank|present|translat|review|organi[sz]|post|direct|interview)\w*"
    r"(?: by| to)?|\b(?:students?|PIs?|instructors?|speakers?|honou?r of|memory of|for|of|to|from))"
    r" ?:? ?(?:(?:Prof|Dr)\w*\.? )*$"
)
_LOOK_BACK = 40

Role = Literal["author", "coauthor", "editor", "other"]


@dataclass(frozen=True)
class Byline:
    people: Sequence[Mention]
    role: Role
    """A `coauthor` stands after "with": the page's owner is an author too."""
    start: int
    end: int
    """With the words that give the role."""
    is_truncated: bool


def find_bylines(text: str, mentions: Sequence[Mention]) -> Iterator[Byline]:
    run: list[Mention] = []
    for mention in mentions:
        if run and not _are_listed_together(text[run[-1].end_char : mention.start_char]):
            yield _byline(text, run)
            run = []
        run.append(mention)
    if run:
        yield _byline(text, run)


def _are_listed_together(gap: str) -> bool:
    if gap in (", ", " and ", ", and ", "; ", ", & "):
        return True
    if "\n" in gap and (gap.count("\n") > 1 or not _CONTINUES_BELOW.search(gap)):
        return False
    left_over = _LEFT_OVER.match(gap)
    return len(gap) < 100 and bool(_BETWEEN_NAMES.fullmatch(gap, left_over.end() if left_over else 0))


def _byline(text: str, people: list[Mention]) -> Byline:
    start, tail = people[0].start_char, _TAIL.match(text, people[-1].end_char)
    assert tail, "it matches the empty string"
    end = tail.end()
    is_truncated = bool(tail["more"]) or any(dots in text[start:end] for dots in ("...", "\u2026"))
    before = text[max(0, start - _LOOK_BACK) : start].rpartition("\n")[2]
    if editors := _EDITORS_AFTER.match(text, end):
        return Byline(people, "editor", start, editors.end(), is_truncated)
    cues: tuple[tuple[re.Pattern[str], Role], ...] = (
        (_EDITORS_BEFORE, "editor"),
        (_OTHER_ROLE, "other"),
        (_WITH, "coauthor"),
        (_BY, "author"),
    )
    for pattern, role in cues if before else ():
        if cue := pattern.search(before):
            return Byline(people, role, start - len(cue[0]), end, is_truncated)
    return Byline(people, "author", start, end, is_truncated)
