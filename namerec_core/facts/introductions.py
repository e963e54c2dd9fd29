"""What the words beside a name say about who is meant: a former name, a single name, a student's first year."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from namerec_core.facts.page import Mention, NamedPage

_FORMERLY = re.compile(
    r"(?i)(?:\b(?:publish|appear|known|wr[io]te|written|listed)\w*(?: \w+){0,4}? (?:as|under)"
    r"(?: (?:the|my) (?:\w+ )?name)?"
    r"|\b(?:formerly|previously|n[\u00e9e]e|born|geb\.|(?:maiden|birth|former|previous) (?:sur)?name(?: is| was)?)"
    r"|name from)[ ,:\"'\u2018\u201c]{1,3}$"
)
_OF_THE_WRITER = re.compile(r"\bI\b|\b[Mm]y\b")
_ROLE_BELOW = re.compile(
    r"(?i)[\s,(\u2013\u2014|-]{1,5}(?:\w+ ){0,2}"
    r"(?:professor|lecturer|researcher|post-?doc|ph\.?d|student|fellow|scientist)"
)
_STUDENT = re.compile(r"(?i)student|undergrad|candidate|\bintern\b|\bph\.?d\b|\bm\.?sc?\b")
_ARRIVAL = re.compile(
    r"(?i)(?:joined|since|started|entered)\b[^\n.\d]{0,40}(20\d\d)"
    r"|(20\d\d)[./\d]{0,3} ?[-\u2013\u2014~] ?(?:present|now|\)|$)",
    re.MULTILINE,
)
_CUE_LENGTH, _ENTRY_LENGTH, _GLOSS_LENGTH, _HEADING_REACH = 70, 200, 40, 1500


class Renaming(NamedTuple):
    present: Mention | None
    """None for the site's owner."""
    former: Mention


def renamings_of(page: NamedPage, loose: Sequence[Mention]) -> Iterator[Renaming]:
    """`loose` are the mentions outside citations."""
    for previous, mention in pairwise([None, *loose]):
        assert mention
        before = page.text[max(0, mention.start_char - _CUE_LENGTH) : mention.start_char].rpartition("\n")[2]
        if not _FORMERLY.search(before):
            continue
        if previous and previous.name.is_whole and mention.start_char - previous.end_char <= _GLOSS_LENGTH:
            if not mention.name.is_whole or mention.name.given[0][0] == previous.name.given[0][0]:
                yield Renaming(previous, mention)
        elif _OF_THE_WRITER.search(before):
            yield Renaming(None, mention)


def single_names_of(page: NamedPage, loose: Sequence[Mention]) -> Iterator[Mention]:
    """One word that starts a line and has a role after it is all of someone's name."""
    for mention in loose:
        starts_a_line = page.text[mention.start_char - 1 : mention.start_char] in ("", "\n", "\t")
        if not mention.name.is_whole and starts_a_line and _ROLE_BELOW.match(page.text, mention.end_char):
            yield mention


def arrivals_of(page: NamedPage, loose: Sequence[Mention]) -> Iterator[tuple[Mention, int]]:
    """Students, each with the year in which they came."""
    text, whole = page.text, [mention for mention in loose if mention.name.is_whole]
    headings = [block for block in page.document.blocks if block.kind == "heading"]
    for mention, following in pairwise([*whole, None]):
        assert mention
        end = min(mention.end_char + _ENTRY_LENGTH, following.start_char if following else len(text))
        if arrival := _ARRIVAL.search(entry := text[mention.end_char : end]):
            above = [x for x in headings if 0 < mention.start_char - x.end_char < _HEADING_REACH]
            if _STUDENT.search(entry) or any(_STUDENT.search(text, x.start_char, x.end_char) for x in above[-1:]):
                yield mention, int(arrival[1] or arrival[2])
