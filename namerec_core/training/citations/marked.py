"""Pages whose references are marked, and how to edit one without losing its marks."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from html import escape
from typing import NamedTuple, Self, TypeVar

import numpy as np

from namerec_core.document.document import Block, Document, Emphasis, Link
from namerec_core.document.limits import Limits
from namerec_core.document.parsing import parse_html, parse_text
from namerec_core.facts.citations.citation import WORK_KINDS
from namerec_core.facts.page import Mention, NamedPage

ENTRIES = (*WORK_KINDS, "reference")
"""The labels of a whole entry. A `reference` is of unknown kind."""
FIELDS = ("title", "venue", "year", "heading_year", "author", "coauthor", "editor", "group")
LABELS = (*ENTRIES, *FIELDS, "name")

# In made-up text, a pair of characters from Unicode's private area encloses each mark.
_FIRST_SIGN = 0xF0000
_SIGN = re.compile(f"[{chr(_FIRST_SIGN)}-{chr(_FIRST_SIGN + 2 * len(LABELS))}]")


class Mark(NamedTuple):
    start_char: int
    end_char: int
    label: str


_Span = TypeVar("_Span", Block, Emphasis, Link, Mark, Mention)
Edit = tuple[int, int, str]
"""A start, an end, and the text that takes their place."""


class MarkedPage(NamedTuple):
    page: NamedPage
    marks: Sequence[Mark]

    def labelled(self, *labels: str) -> list[Mark]:
        return [mark for mark in self.marks if mark.label in labels]

    def as_plain_text(self, *, with_paragraphs: bool) -> Self:
        document = parse_text(self.page.text, Limits()) if with_paragraphs else Document(self.page.text)
        return self._replace(page=self.page._replace(document=document))

    def edited(self, edits: Sequence[Edit]) -> Self:
        """`edits` are in order. What lay within one of them is gone, and all else moves along."""
        if not edits:
            return self
        document, starts, ends = self.page.document, *np.array([edit[:2] for edit in edits]).T
        kept = [document.text[a:b] for a, b in zip([0, *ends], [*starts, None], strict=True)]
        text = "".join(old + new for old, new in zip(kept, [*(edit[2] for edit in edits), ""], strict=True))
        moves = np.append(0, (np.array([len(edit[2]) for edit in edits]) - (ends - starts)).cumsum())

        def moved(spans: Sequence[_Span]) -> list[_Span]:
            offsets = np.array([(span.start_char, span.end_char) for span in spans], np.int64).reshape(-1, 2)
            n_before = ends.searchsorted(offsets, "right")
            new = (np.minimum(offsets, np.append(starts, len(document.text))[n_before]) + moves[n_before]).tolist()
            return [x._replace(start_char=a, end_char=b) for x, (a, b) in zip(spans, new, strict=True) if a < b]

        blocks, links, emphases = moved(document.blocks), moved(document.links), moved(document.emphases)
        new = replace(document, text=text, blocks=blocks, links=links, emphases=emphases)
        mentions = [one for one in moved(self.page.mentions) if text[one.start_char : one.end_char] == one.text]
        return type(self)(self.page._replace(document=new, mentions=mentions), moved(self.marks))


def signs(label: str) -> tuple[str, str]:
    opening = _FIRST_SIGN + 2 * LABELS.index(label)
    return chr(opening), chr(opening + 1)


def marked(label: str, html: str) -> str:
    return html.join(signs(label))


def with_signs(text: str, marks: Iterable[Mark]) -> str:
    """The text as HTML."""
    places = [place for a, b, label in marks for place in ((a, 1, -b, signs(label)[0]), (b, 0, -a, signs(label)[1]))]
    parts, done = [], 0
    for offset, _, _, sign in sorted(places):
        parts += [escape(text[done:offset], quote=False), sign]
        done = offset
    return "".join(parts) + escape(text[done:], quote=False)


def parsed(html: str) -> MarkedPage:
    """HTML with signs in it."""
    document = parse_html(html, Limits())
    found = list(_SIGN.finditer(document.text))
    clean = MarkedPage(NamedPage("", document, []), list(_marks(found))).edited([(*x.span(), "") for x in found])
    mentions = [mention_at(clean.page.text, mark) for mark in sorted(clean.labelled("name"))]
    return MarkedPage(clean.page._replace(mentions=mentions), clean.labelled(*ENTRIES, *FIELDS))


def _marks(found: Iterable[re.Match[str]]) -> Iterator[Mark]:
    opened: dict[int, int] = {}
    for sign in found:
        label, closes = divmod(ord(sign[0]) - _FIRST_SIGN, 2)
        if closes:
            yield Mark(opened[label], sign.start(), LABELS[label])
        else:
            opened[label] = sign.end()


def mention_at(text: str, mark: Mark) -> Mention:
    """The reader asks only whether a name is whole, has an initial, and comes often."""
    written = text[mark.start_char : mark.end_char]
    words = sorted(re.findall(r"[\w-]+", written), key=len) or [""]
    first = None if len(words) < 2 else words[0][0] if words[0].isupper() else words[0]
    return Mention("", mark.start_char, mark.end_char, written, first, None, words[-1])
