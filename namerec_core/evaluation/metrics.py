"""Precision, recall and F1 at the token level and the name level (section 5.1)."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from namerec_core.names.entities import Entity, EntitySentence
from namerec_core.names.labelling import LabelledText
from namerec_core.names.matching import WordForms, word_forms
from namerec_core.names.name import Name
from namerec_core.names.tokens import tokenize


@dataclass(frozen=True)
class Tally:
    """Counts, and from them scores in per cent."""

    right: int = 0
    found: int = 0
    expected: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.right + other.right, self.found + other.found, self.expected + other.expected)

    @property
    def precision(self) -> float:
        return 100 * self.right / max(1, self.found)

    @property
    def recall(self) -> float:
        return 100 * self.right / max(1, self.expected)

    @property
    def f1(self) -> float:
        return 200 * self.right / max(1, self.found + self.expected)


def tally_page(page: LabelledText, found: Sequence[Name]) -> dict[str, Tally]:
    """`token`: a word is in a name. `name`: a name has just the right words. `parts`: and their forms."""
    tokens = tokenize(page.text)
    want, got = ([*filter(None, word_forms(tokens, names))] for names in (page.names, found))

    def compare(items: Callable[[WordForms], Iterable[Hashable]]) -> Tally:
        expected, answered = ({item for name in names for item in items(name)} for names in (want, got))
        return Tally(len(expected & answered), len(answered), len(expected))

    return {
        "token": compare(lambda name: name),
        "name": compare(lambda name: [tuple(name)]),
        "parts": compare(lambda name: [tuple(name.items())]),
    }


def tally_pages(pages: Sequence[LabelledText], found: Sequence[Sequence[Name]]) -> dict[str, Tally]:
    tallies = [tally_page(page, names) for page, names in zip(pages, found, strict=True)]
    has_parts = any(name.words for page in pages for name in page.names)
    levels = ("token", "name", "parts") if has_parts else ("token", "name")
    return {level: sum((tally[level] for tally in tallies), Tally()) for level in levels}


def tally_entities(sentences: Sequence[EntitySentence], found: Sequence[Sequence[Entity]]) -> dict[str, Tally]:
    """`all`, and each type. An entity is right if its characters and its type are."""
    want, got = (
        {(entity.kind, number, entity.start, entity.end) for number, entities in enumerate(side) for entity in entities}
        for side in ([sentence.entities for sentence in sentences], found)
    )
    right, answered, expected = (Counter(kind for kind, *_ in side) for side in (want & got, got, want))
    tallies = {kind: Tally(right[kind], answered[kind], expected[kind]) for kind in sorted(answered | expected)}
    return {"all": sum(tallies.values(), Tally())} | tallies


@dataclass(frozen=True)
class Calibration:
    error: float
    """The expected calibration error of `confidence`."""
    above: dict[float, Tally]
    """The name level, counting only names of at least this confidence."""


def calibration(pages: Sequence[LabelledText], found: Sequence[Sequence[Name]]) -> Calibration:
    confidence, is_right = [], []
    for page, names in zip(pages, found, strict=True):
        tokens = tokenize(page.text)
        expected = set(map(tuple, word_forms(tokens, page.names)))
        confidence += [name.confidence for name in names]
        is_right += [tuple(words) in expected for words in word_forms(tokens, names)]
    sure, right = np.array(confidence), np.array(is_right, bool)
    n_expected = sum(len(page.names) for page in pages)
    above = {t: Tally(int(right[sure >= t].sum()), int((sure >= t).sum()), n_expected) for t in (0.5, 0.9, 0.99)}
    return Calibration(calibration_error(confidence, is_right), above)


def calibration_error(confidence: Sequence[float], is_right: Sequence[bool]) -> float:
    """In ten bins of equal width."""
    sure = np.array(confidence)
    gaps = np.bincount(np.minimum(9, 10 * sure).astype(int), sure - np.array(is_right, bool))
    return float(np.abs(gaps).sum()) / max(1, len(sure))
