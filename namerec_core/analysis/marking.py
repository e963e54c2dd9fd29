"""A text with its names marked, for a browser or a notebook."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from namerec_core.analysis.html import render
from namerec_core.names.labelling import LabelledText, word_offsets
from namerec_core.names.name import Name, Word


@dataclass(frozen=True)
class MarkedText:
    page: LabelledText

    def stretches(self) -> Iterator[tuple[str, Name | None, list[tuple[str, Word | None]]]]:
        """Plain text, then the name after it, and that name's words with what stands between them."""
        for plain, name in zip_longest(self.page.between_names(), self.page.names):
            yield plain, name, list(_pieces(name)) if name else []

    def _repr_html_(self) -> str:
        return render("marked.html", pages=[(None, self)])


def mark_names(text: str, names: Sequence[Name]) -> MarkedText:
    """As the last value of a notebook's cell, it shows the text with its names marked."""
    return MarkedText(LabelledText(text, sorted(names, key=lambda name: name.start_char)))


def marked_document(pages: Iterable[tuple[str, LabelledText]]) -> str:
    """Each page under the name of its source."""
    return render("tagged.html", pages=[(source, MarkedText(page)) for source, page in pages])


def _pieces(name: Name) -> Iterator[tuple[str, Word | None]]:
    cursor = 0
    for word, start in zip(name.words, word_offsets(name), strict=True):
        yield name.text[cursor:start], None
        yield word.text, word
        cursor = start + len(word.text)
    yield name.text[cursor:], None
