"""Names -> a class for each word of a text, and back."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from namerec_core.names.labels import FORMS, UNKNOWN_FORM, Part, Size, positions, span_classes
from namerec_core.names.name import Name, Word
from namerec_core.names.tokens import Tokens, is_unspaced

_LIST_GOES_ON = re.compile(r"\s*(?:[,;:)(&*]|and\b|et al\b)")
# Words repeat, and a frozen dataclass is slow to make.
_word = lru_cache(maxsize=2**16)(Word)


@dataclass(frozen=True)
class LabelledText:
    """A text with all its names. A name without `words` is one whose parts are unknown."""

    text: str
    names: Sequence[Name]

    def between_names(self) -> list[str]:
        """The text before each name, and after the last."""
        starts, ends = [name.start_char for name in self.names], [name.end_char for name in self.names]
        return [self.text[end:start] for end, start in zip([0, *ends], [*starts, None], strict=True)]


@dataclass(frozen=True)
class WordClasses:
    span: NDArray[np.int64]
    form: NDArray[np.int64]


def word_classes(tokens: Tokens, names: Iterable[Name]) -> WordClasses:
    starts, ends = tokens.starts[tokens.words], tokens.ends[tokens.words]
    classes = WordClasses(np.zeros_like(starts), np.zeros_like(starts))
    for name in names:
        first = int(ends.searchsorted(name.start_char, "right"))
        stop = int(starts.searchsorted(name.end_char))
        if first < stop:
            classes.span[first:stop] = span_classes(stop - first)
            classes.form[first:stop] = [_form_at(name, end - 1) for end in ends[first:stop]]
    return classes


def word_offsets(name: Name) -> list[int]:
    """Where each of a name's words starts in `name.text`."""
    offsets, cursor = [], 0
    for word in name.words:
        offsets.append(name.text.index(word.text, cursor))
        cursor = offsets[-1] + len(word.text)
    return offsets


def _form_at(name: Name, offset: int) -> int:
    started = [
        word for word, start in zip(name.words, word_offsets(name), strict=True) if name.start_char + start <= offset
    ]
    return 1 + FORMS.index((started[-1].part, started[-1].size)) if started else UNKNOWN_FORM


def name_at(tokens: Tokens, first_word: int, forms: Sequence[int], confidence: float, model: str | None) -> Name:
    """The name made of `len(forms)` words from `first_word` on."""
    text, places = tokens.text, tokens.words[first_word : first_word + len(forms)].tolist()
    words: list[tuple[int, int, Part, Size]] = []
    for token, form in zip(places, forms, strict=True):
        start, end, (part, size) = tokens.starts.item(token), tokens.ends.item(token), FORMS[form - 1]
        if words and words[-1][1] == start and words[-1][2] == part and is_unspaced(text[start]):
            start = words.pop()[0]  # the characters of an East Asian given name are one word
        if text.startswith(".", end):
            is_short = size == "Initial" or end - start <= 2  # "Md.", "St."
            end += _keeps_final_dot(text, words, end, size) if token == places[-1] else is_short
        words.append((start, end, part, size))
    labelled = tuple(
        _word(text[start:end], position, part, size)
        for (start, end, part, size), position in zip(words, positions(len(words)), strict=True)
    )
    start, end = words[0][0], words[-1][1]
    return Name(text[start:end], start, end, labelled, confidence, model)


def _keeps_final_dot(text: str, earlier: Sequence[tuple[int, int, Part, Size]], dot: int, size: Size) -> bool:
    """An initial keeps its dot ("Doe, J."), unless that dot only ends a list ("Roe K, Doe J.")."""
    if size != "Initial":
        return False
    is_vancouver = {part for _, _, part, _ in earlier} == {"Last"} and "," not in text[earlier[0][0] : dot]
    return not is_vancouver or bool(_LIST_GOES_ON.match(text, dot + 1))
