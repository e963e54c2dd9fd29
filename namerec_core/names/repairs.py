"""A model reads a name from the words around it. The rest of the page shows some of those readings to be wrong."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise

from namerec_core.facts.page import Mention, ReadPage

_LIST_NUMBER = re.compile(r"(?:^|\n)[\W\d]*\Z")
_SWALLOWED_WORD = re.compile(r"([^,]+, (?:\w\.[ -]?)*\w\.) (?:An?(?: [A-Z][a-z]+)?|[A-Z][^\s.A-Z]*[A-Z][^\s.]*)")
_CUT_WORD = re.compile(r"([^,]+, (?:\w\.[ -]?)*\w\.) [^\s.]+")
_TITLE_GOES_ON = re.compile(r"[:\w]|['\u2019]s| (?!and\b|et\b)[\w\u201c\"]")
_WORD_GOES_ON = re.compile(r"\d+[A-Za-z:-]|_")
_MISSED_INITIALS = re.compile(r", ((?:[A-Z]\.[ -]?){0,3}[A-Z]\.)(?=[,;:]| [(&]| and\b)")
_LISTED = re.compile(r"[,;]? (?:and |& )?")


def reread(page: ReadPage) -> tuple[ReadPage, list[Mention]]:
    """The page with better names, and a copy of each name that was two mentions, under the second one's id."""
    starts = {mention.start_char for mention in page.mentions}
    mentions = [_with_initials(page.text, _without_title_word(page.text, one), starts) for one in page.mentions]
    halves = dict(_cut_at_comma(page.text, mentions))
    joined = {family: _joined(page.text, family, given) for family, given in halves.items()}
    second_halves = set(halves.values())
    mentions = [joined.get(mention, mention) for mention in mentions if mention not in second_halves]
    order = _Order(mentions, page.title)
    page = page._replace(
        mentions=[*map(order.usual, mentions)], title_mentions=[*map(order.usual, page.title_mentions)]
    )
    return page, [joined[family]._replace(mention_id=given.mention_id) for family, given in halves.items()]


def _without_title_word(text: str, mention: Mention) -> Mention:
    """In "Doe, J. A Study of Heat", the name ends with its last full stop."""
    ends_in_a_word = _WORD_GOES_ON.match(text, mention.end_char)
    found = (_CUT_WORD if ends_in_a_word else _SWALLOWED_WORD).fullmatch(mention.text)
    if found and _TITLE_GOES_ON.match(text, mention.end_char):
        return _surname_and_initials(mention, found[1])
    return mention


def _with_initials(text: str, mention: Mention, starts: Container[int]) -> Mention:
    """In "Doe, J.-P., and", the initials belong to the surname, unless they start the next name."""
    found = None if mention.name.given else _MISSED_INITIALS.match(text, mention.end_char)
    if found and "," not in mention.text and not any(place in starts for place in range(*found.span())):
        return _surname_and_initials(mention, mention.text + found[0])
    return mention


def _surname_and_initials(mention: Mention, written: str) -> Mention:
    family, _, initials = written.partition(", ")
    first, *middle = re.findall(r"\w\.(?:-\w\.)*", initials)
    end = mention.start_char + len(written)
    return Mention(mention.mention_id, mention.start_char, end, written, first, " ".join(middle) or None, family)


def _cut_at_comma(text: str, mentions: Sequence[Mention]) -> Iterator[tuple[Mention, Mention]]:
    """ "van Laar, Jan", read as two people, where the page writes him in one piece or starts other lines that way.

    Two lone words before a list of whole names are one name too.
    """

    def opens_line(mention: Mention) -> bool:
        return bool(_LIST_NUMBER.search(text[max(0, mention.start_char - 12) : mention.start_char]))

    pairs = [
        (a, b)
        for a, b in pairwise(mentions)
        if text[a.end_char : b.start_char] == ", " and "," not in a.text + b.text and opens_line(a)
    ]
    if pairs:
        before_whole = {
            a for a, b in pairwise(mentions) if b.name.is_whole and _LISTED.fullmatch(text, a.end_char, b.start_char)
        }
        written = {mention.text for mention in mentions}
        is_the_style = any("," in one.text and one.name.has_full_given and opens_line(one) for one in mentions)
        for a, b in pairs:
            n_whole = a.name.is_whole + b.name.is_whole
            if f"{b.text} {a.text}" in written or (b in before_whole, is_the_style, False)[n_whole]:
                yield a, b


def _joined(text: str, family: Mention, given: Mention) -> Mention:
    first, _, middle = given.text.partition(" ")
    start, end = family.start_char, given.end_char
    return Mention(family.mention_id, start, end, text[start:end], first, middle or None, family.text)


class _Order:
    """A heading does not say which of its words is the surname, so the page's other mentions vote."""

    def __init__(self, mentions: Sequence[Mention], title: str) -> None:
        whole = [mention for mention in mentions if mention.name.is_whole]
        self._headings = f"{title}\n{whole[0].text if whole else ''}"
        self._in_full = Counter(mention.name for mention in whole)
        self._by_initial = Counter(mention.name.block(0) for mention in whole if not mention.name.has_full_given)

    def usual(self, mention: Mention) -> Mention:
        name, words = mention.name, mention.text.split()
        if "," in mention.text or not name.is_whole or not name.has_full_given or name.is_chinese or len(words) < 2:
            return mention
        surname_is_first = mention.text.startswith(f"{mention.last_name} ")
        first, *middle, last = words if surname_is_first else (*words[1:], words[0])
        turned = mention._replace(first_name=first, middle_name=" ".join(middle) or None, last_name=last)
        if not turned.name.is_whole or len(turned.name.family[-1]) < 2:
            return mention
        lead = self._in_full[turned.name] - self._in_full[name]
        if mention.text in self._headings:  # elsewhere, an "L. Yang" is likelier a colleague than "Yang Liu"
            lead += self._by_initial[turned.name.block(0)] - self._by_initial[name.block(0)]
        return turned if lead > 0 or (lead == 0 and surname_is_first and self._in_full[name]) else mention
