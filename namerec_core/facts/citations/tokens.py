"""A page as the citation reader sees it: a whole name is one token, and so is an address or an identifier."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from namerec_core.facts.page import NamedPage
from namerec_core.models.inputs import Ints

Mask = NDArray[np.bool_]

NAME = "\ufdd0"
"""Stands for a name. Unicode keeps it for a program's own use."""
ADDRESS = r"(?:https?://|www\.|10\.\d{4,9}/)\S*[^\s.,;)\]\"\u201d]"
ARXIV_ID = r"(?i:arxiv ?: ?)(?:\d{4}\.\d{4,5}|[a-z.-]{2,20}/\d{7})(?:v\d+)?"
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
# A capital ends a word: where only a style sheet parts two fields, they run together.
_WORD = rf"(?:[^\W\d_{_UNSPACED}][\u0300-\u036f\u00ad]*+(?!(?<=[a-z]{{3}})[A-Z]))*+[^\W\d_{_UNSPACED}]?"
_TOKEN = re.compile(rf"({NAME}\ufdd1*|{ADDRESS}|{ARXIV_ID}|(?=[^\W\d_{_UNSPACED}]){_WORD}|\d++|[^\s\u200b\ufeff])")


class Span(Protocol):
    @property
    def start_char(self) -> int: ...
    @property
    def end_char(self) -> int: ...


@dataclass(frozen=True)
class Tokens:
    page: NamedPage
    strings: list[str]
    gaps: list[str]
    """The space before each."""
    starts: Ints
    ends: Ints

    def __len__(self) -> int:
        return len(self.strings)

    @cached_property
    def starts_line(self) -> Mask:
        return np.array([True, *("\n" in gap for gap in self.gaps[1:])])

    @cached_property
    def lines(self) -> Ints:
        """The number of each token's line."""
        return np.asarray(self.starts_line.cumsum() - 1)

    @cached_property
    def names(self) -> Ints:
        """The token of each mention."""
        return self.bounds(self.page.mentions)[0].clip(max=len(self) - 1)

    def text(self, first: int, end: int) -> str:
        return self.page.text[self.starts[first] : self.ends[end - 1]]

    def bounds(self, spans: Iterable[Span]) -> tuple[Ints, Ints]:
        """For each span, the first token that it touches and the one after the last."""
        offsets = np.array([(span.start_char, span.end_char) for span in spans], np.int64).reshape(-1, 2)
        return self.ends.searchsorted(offsets[:, 0], "right"), self.starts.searchsorted(offsets[:, 1])

    def edges(self, spans: Iterable[Span]) -> tuple[Ints, Ints, Ints]:
        """For each token: how many of the spans hold it, start with it, and end with it."""
        if not (spans := list(spans)):
            return (np.zeros(len(self), np.int64),) * 3
        firsts, ends = self.bounds(spans)
        opening, closing = (np.bincount(edge[firsts < ends], minlength=len(self) + 1) for edge in (firsts, ends))
        return (opening - closing).cumsum()[:-1], opening[:-1], closing[1:]


def tokenize(page: NamedPage) -> Tokens:
    parts, done = [], 0
    for mention in page.mentions:
        parts += [page.text[done : mention.start_char], NAME.ljust(mention.end_char - mention.start_char, "\ufdd1")]
        done = mention.end_char
    pieces = _TOKEN.split("".join([*parts, page.text[done:]]))
    edges = np.fromiter(map(len, pieces), np.int64, len(pieces)).cumsum()
    return Tokens(page, pieces[1::2], pieces[:-1:2], edges[:-1:2], edges[1::2])
