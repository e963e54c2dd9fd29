"""Tells the line breaks that a margin forced, in a text file or a `<pre>` block, from those that a writer meant."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from operator import itemgetter
from statistics import median_high
from typing import NamedTuple

_NARROWEST, _NARROWEST_BLOCK, _WIDEST = 28, 45, 132
# A hand-wrapped line may stop this far short of the margin, as a share of it.
_RAGGED = 0.15
_COLUMNS = re.compile(r"\t|[^.:?!)\]\s]  |   ")
_LIST_ITEM = re.compile(r"(?:[-*+\u2022]|\[\w{1,8}\]|\(?\d{1,3}[.)])\s")
_SENTENCE_END = re.compile(r"(?<!\b[^\W\d])[.?!][\"')\u201d]?\Z")
_FULL_STOP = re.compile(r"(?:[a-z]{3}|[\d)])[.?!][\"')\u201d]?(?: |\Z)|\w\w\.\Z")
_OPEN_END = re.compile(r"(?:,| (?:&|an?|and|at|by|for|from|in|of|on|or|the|to|with))\Z")
_PLAIN_START = re.compile(r"(?!(?:dr|prof|doc|mgr|ing)\b|[a-z ]{1,16}:)[a-z]+[,.;]?(?: |\Z)")
_HYPHENATED = re.compile(r"[^\W\d_]-\Z")
_SEVERAL_PEOPLE = re.compile(r"[,;].*[,;]| (?:and|&|with|by) ")
_SMALL_WORD = re.compile(r" [a-z]+\b")


class _Line(NamedTuple):
    end: int
    """In the text, without trailing space."""
    width: int
    words: str

    @property
    def indent(self) -> int:
        return self.width - len(self.words)

    @property
    def start(self) -> int:
        return self.end - len(self.words)


class _Break(NamedTuple):
    above: _Line
    below: _Line

    @property
    def width_with_next_word(self) -> int:
        return self.above.width + 1 + len(self.below.words.partition(" ")[0])

    @property
    def is_in_sentence(self) -> bool:
        return bool(_PLAIN_START.match(self.below.words) or _OPEN_END.search(self.above.words[-6:]))

    @property
    def ends_sentence(self) -> bool:
        return bool(_SENTENCE_END.search(self.above.words[-4:]))


def forced_breaks(text: str) -> Iterator[tuple[int, int, str]]:
    """Where each starts and ends, with the space around it, and what would stand there without a margin."""
    raw = text.split("\n")
    # No line of a wrapped passage is wider than its margin, unless it is one word, such as a URL.
    is_narrow = [len(line) <= _WIDEST or " " not in line.strip() for line in raw]
    starts = accumulate((len(line) + 1 for line in raw), initial=0)
    for may_be_wrapped, group in groupby(zip(is_narrow, starts, raw, strict=False), itemgetter(0)):
        if may_be_wrapped:
            lines = [_Line(start + (width := len(line.rstrip())), width, line.strip()) for _, start, line in group]
            for above, below in _in_passage(lines, is_whole_text=len(lines) == len(raw)):
                yield above.end, below.start, "" if _HYPHENATED.search(above.words[-2:]) else " "


def _in_passage(lines: Sequence[_Line], *, is_whole_text: bool) -> list[_Break]:
    """A text file has one margin throughout. A `<pre>` block has its own, among lines that have none."""
    breaks = [
        _Break(above, below)
        for above, below in pairwise(lines)
        if above.width >= _NARROWEST // 2 and below.words and not _LIST_ITEM.match(below.words)
    ]
    witnesses = [one for one in breaks if one.is_in_sentence and one.width_with_next_word > _NARROWEST]
    if margin := _margin(lines, witnesses):
        return _forced(breaks, margin)
    if is_whole_text and (forced := _in_short_text(lines, breaks)):
        return forced
    return list(_in_blocks(lines, breaks)) if witnesses else []


def _in_blocks(lines: Sequence[_Line], breaks: Sequence[_Break]) -> Iterator[_Break]:
    """Three lines or more in a row, as full as the widest of their paragraph, with a sentence that runs on."""
    after = {one.above.end: one for one in breaks}
    for has_words, group in groupby(lines, lambda line: bool(line.words)):
        paragraph = list(group)
        margin = max(line.width for line in paragraph)
        if has_words and len(paragraph) > 2 and margin >= _NARROWEST_BLOCK:
            inside = [after[line.end] for line in paragraph if line.end in after]
            for run in _runs([one for one in inside if one.width_with_next_word > margin], margin):
                if len(run) > 1 and any(one.is_in_sentence for one in run) and _has_full_stop(run[-1:]):
                    yield from run


def _margin(lines: Sequence[_Line], witnesses: Sequence[_Break]) -> int | None:
    """A width at which sentences break off several times, and more often than lines cross it."""
    if len(witnesses) < 2:
        return None
    typical = median_high(one.width_with_next_word for one in witnesses)
    margin = max(one.above.width for one in witnesses if one.above.width < typical * (1 + _RAGGED))
    n_at_margin = sum(one.above.width <= margin < one.width_with_next_word for one in witnesses)
    n_across = sum(line.width > margin * (1 + _RAGGED) and " " in line.words for line in lines)
    return margin if n_at_margin >= max(2, n_across, len(witnesses) / 2) else None


def _in_short_text(lines: Sequence[_Line], breaks: Sequence[_Break]) -> list[_Break]:
    """A few sentences show no margin that way. But their lines are full, and end in the middle of a sentence."""
    margin = max(line.width for line in lines)
    forced = _forced([one for one in breaks if one.width_with_next_word > margin >= _NARROWEST], margin)
    if all(one.ends_sentence for one in forced):
        return []
    go_on = {one.above.end for one in forced}
    ends = [line for line in lines if line.words and line.end not in go_on]
    n_headings = sum(not line.words.endswith((".", "?", "!")) for line in ends)
    is_prose = any(len(_SMALL_WORD.findall(line.words)) > 1 for line in lines)
    return forced if is_prose and n_headings <= len(forced) and len(ends) <= 2 * len(forced) else []


def _forced(breaks: Sequence[_Break], margin: int) -> list[_Break]:
    return [one for run in _runs(breaks, margin) if _is_running_text(run) for one in run]


def _runs(breaks: Sequence[_Break], margin: int) -> list[list[_Break]]:
    runs: list[list[_Break]] = []
    for one in breaks:
        if _is_forced(one, margin):
            if not runs or runs[-1][-1].below is not one.above:
                runs.append([])
            runs[-1].append(one)
    return runs


def _is_running_text(run: Sequence[_Break]) -> bool:
    """The lines of a staff list may reach the margin too, but they make no sentence."""
    is_list_of_authors = bool(_SEVERAL_PEOPLE.search(run[0].above.words))
    return is_list_of_authors or any(one.is_in_sentence for one in run) or _has_full_stop(run)


def _has_full_stop(run: Sequence[_Break]) -> bool:
    return any(_FULL_STOP.search(one.below.words) for one in run)


def _is_forced(one: _Break, margin: int) -> bool:
    above, below = one
    if above.width > margin * (1 + _RAGGED) or _COLUMNS.search(_LIST_ITEM.sub("", above.words, 1).lstrip()):
        return False
    if one.ends_sentence:  # with a hanging indent, the next entry starts further left
        return one.width_with_next_word > margin and below.indent >= above.indent
    if one.is_in_sentence or below.indent > above.indent:
        return one.width_with_next_word > margin * (1 - _RAGGED)
    return one.width_with_next_word > margin
