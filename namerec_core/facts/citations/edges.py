"""What is certain about where a field starts and ends: not within a word, and not within a pair of marks."""

import re

from namerec_core.facts.citations.tokens import Tokens

_CLOSERS = dict(zip("([{\u201c\u00ab\u300a\u300c\uff08", ")]}\u201d\u00bb\u300b\u300d\uff09", strict=True))
_QUOTES = {'""', "''", "\u201c\u201d", "\u2018\u2019", "\u00ab\u00bb", "\u300a\u300b", "\u300c\u300d", "\u201e\u201c"}
_AROUND_A_VENUE = re.compile(r"^the |(?<!\bVolume)(?<=[a-z]{3}),? \d{1,3}$")
_SHORTEST_QUOTED_TITLE, _LEADS_ON = 6, frozenset(":?!-\u2013\u2014")
_TRAILING, _JOINERS, _PREFIXES = frozenset(".,;:\u3002\uff0c"), frozenset("-\u2010\u2011"), frozenset(".#@")


def mended(tokens: Tokens, first: int, end: int, within: range) -> tuple[int, int]:
    """The tokens of a field, moved by a few where they must be. `within` is its entry."""
    strings, gaps = tokens.strings, tokens.gaps

    def is_glued_on(joiner: int) -> bool:
        is_inside = joiner - 1 in within and joiner + 1 in within and not gaps[joiner] + gaps[joiner + 1]
        return is_inside and strings[joiner] in _JOINERS and (strings[joiner - 1] + strings[joiner + 1]).isalpha()

    while is_glued_on(first - 1):
        first -= 2
    while is_glued_on(end):
        end += 2
    if first - 1 in within and strings[first - 1] in _PREFIXES and not gaps[first] and first > 1:  # as in .NET
        first -= int((strings[first - 2][-1] in '.)"\u201c' and bool(gaps[first - 1])) or strings[first - 1] != ".")

    first, end = _with_whole_pairs(strings, first, end, within)
    end = _end_of_quotation(strings, first, end)
    while end - first > 1:
        if strings[end - 1] in _TRAILING:
            end -= 1
        elif end - first > 2 and strings[first] + strings[end - 1] in _QUOTES and _encloses_all(strings[first:end]):
            first, end = first + 1, end - 1
        else:
            break
    return first, end


def venue_name(written: str) -> str:
    """On one line, without an article before it or a volume after it."""
    return _AROUND_A_VENUE.sub("", " ".join(written.split()))


def _with_whole_pairs(strings: list[str], first: int, end: int, within: range) -> tuple[int, int]:
    """A mark without its partner goes if it stands at an edge, and else gets its partner if that is next to it."""
    inside = strings[first:end]
    before, after = (strings[place] if place in within else "" for place in (first - 1, end))
    for opener, closer in (*_CLOSERS.items(), ('"', '"')):
        n_open = inside.count('"') % 2 if opener == closer else inside.count(opener) - inside.count(closer)
        lacks_closer, lacks_opener = n_open > 0, n_open < 0 or (opener == closer and n_open > 0)
        if lacks_opener and inside[-1] == closer and len(inside) > 1:
            return first, end - 1
        if lacks_closer and inside[0] == opener and len(inside) > 1:
            return first + 1, end
        if lacks_opener and before == opener:
            return first - 1, end
        if lacks_closer and after == closer:
            return first, end + 1
    return first, end


def _end_of_quotation(strings: list[str], first: int, end: int) -> int:
    """A long quotation at the start is the whole title, unless it leads on to more."""
    closer = {'"': '"', "\u201c": "\u201d"}.get(strings[first])
    marks = [place for place in range(first + 1, end) if strings[place] in (strings[first], closer)]
    if not closer or len(marks) != 1 or marks[0] - first <= _SHORTEST_QUOTED_TITLE or marks[0] + 1 == end:
        return end
    return end if _LEADS_ON.intersection(strings[marks[0] - 1 : marks[0] + 2]) else marks[0] + 1


def _encloses_all(strings: list[str]) -> bool:
    """Not so in: "Hot" and "cold"."""
    inner = [string for string in strings[1:-1] if string in (strings[0], strings[-1])]
    return not inner or strings[0] != strings[-1] == inner[-1] != inner[0]
