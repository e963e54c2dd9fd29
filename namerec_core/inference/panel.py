"""The taggers that read a page together. Each later one reads only a part, and its scores are averaged in."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from namerec_core.document.language import language_of
from namerec_core.inference.bundles import Bundle
from namerec_core.inference.consulting import Advice, by_page, consulted, unsure
from namerec_core.inference.weights import load_model
from namerec_core.inference.word_finder import EncodedPage, WordFinder, east_asian_words
from namerec_core.models.crf import Floats
from namerec_core.models.tagger import Tagger
from namerec_core.names.editing import overlaid
from namerec_core.names.labels import N_SPAN_CLASSES
from namerec_core.names.name import Name
from namerec_core.names.scripts import has_east_asian, japanese_and_korean_lines, with_cyrillic_lines
from namerec_core.names.tokens import Tokens

_OTHER_LANGUAGES = frozenset("de es fr ja ko pt ru uk".split())


# Chosen on the dev pages.
_OF_MAIN, _OF_MULTILINGUAL = Advice(0.95, 0.8, 10, 0.45), Advice(0.9, 0.7, 6, 0.4)
_MOST_IN_OTHER_LANGUAGES = 2.5
"""The log-odds that the English taggers may add there. They are too sure that a word they cannot read is no name."""


class Seats(NamedTuple):
    main: Bundle
    scout: Bundle | None = None
    """A quick tagger that reads first, and leaves to `main` only what it is unsure of."""
    multilingual: Bundle | None = None
    """It alone finds Japanese and Korean names. Unless `main` is a user's own, it also has a say in other languages,
    and wherever the first two together are unsure."""


@dataclass(frozen=True)
class Opinion:
    """On one page. Its arrays are views of the batch's."""

    scores: Floats
    models: NDArray[np.object_]
    """For each word, the label of the last tagger that read it."""
    east_asian_names: list[Name]


class Panel:
    def __init__(self, seats: Seats, device: torch.device, dtype: torch.dtype, *, skips_east_asian: bool) -> None:
        self._seats, self._device, self._dtype = seats, device, dtype
        main = self._tagger(seats.main)
        first = self._tagger(seats.scout) if seats.scout else main
        self._first = WordFinder(first, skips_east_asian=skips_east_asian)
        self._main = WordFinder(main)
        self._last = WordFinder(
            first, skips_east_asian=skips_east_asian, weight=1 - _OF_MAIN.share if seats.scout else 1
        )
        self.encode = self._first.encode

    def score(self, pages: Sequence[EncodedPage], batch_tokens: int) -> list[Opinion]:
        scores = self._first.score(pages, batch_tokens)
        models = np.full(len(scores), (self._seats.scout or self._seats.main).label, object)
        if self._seats.scout:
            excerpts = unsure(self._first, pages, scores, _OF_MAIN)
            models[consulted(self._main, excerpts, scores, _OF_MAIN, batch_tokens)] = self._seats.main.label
        opinions = [Opinion(*own, []) for own in zip(by_page(pages, scores), by_page(pages, models), strict=True)]
        if multilingual := self._seats.multilingual:
            for page, opinion in zip(pages, opinions, strict=True):
                self._read_other_languages(page.tokens, opinion, multilingual.label, batch_tokens)
            if self._seats.scout:
                excerpts = unsure(self._last, pages, scores, _OF_MULTILINGUAL, models == self._seats.main.label)
                if any(excerpt.read_words.any() for excerpt in excerpts):
                    rows = consulted(self._multilingual, excerpts, scores, _OF_MULTILINGUAL, batch_tokens)
                    models[rows] = multilingual.label
        return opinions

    def decode(self, pages: Sequence[EncodedPage], opinions: Sequence[Opinion]) -> list[list[Name]]:
        scores, models = np.concatenate([x.scores for x in opinions]), np.concatenate([x.models for x in opinions])
        found = zip(self._last.decode(pages, scores, models), opinions, strict=True)
        return [overlaid(names, one.east_asian_names) if one.east_asian_names else names for names, one in found]

    def _read_other_languages(self, tokens: Tokens, opinion: Opinion, label: str, batch_tokens: int) -> None:
        text, has_a_say = tokens.text, self._seats.main.is_shipped
        read = east_asian = japanese_and_korean_lines(text)
        if has_a_say:
            read = text if language_of(text) in _OTHER_LANGUAGES else with_cyrillic_lines(east_asian, text)
        if not read.strip():
            return
        page = self._multilingual.encode(read)
        scores = self._multilingual.score([page], batch_tokens)
        if has_a_say:
            rows = tokens.starts[tokens.words].searchsorted(page.tokens.starts[page.tokens.words])
            opinion.scores[rows] = scores + _muted(opinion.scores[rows]) * ~east_asian_words(page.tokens)[:, None]
            opinion.models[rows] = label
        if east_asian.strip():
            [names] = self._multilingual.decode([page], scores, np.full(len(scores), label, object))
            opinion.east_asian_names.extend(x for x in names if has_east_asian(east_asian[x.start_char : x.end_char]))

    @cached_property
    def _multilingual(self) -> WordFinder:
        """Loaded when first needed."""
        assert self._seats.multilingual
        return WordFinder(self._tagger(self._seats.multilingual))

    def _tagger(self, bundle: Bundle) -> Tagger:
        return load_model(bundle, Tagger).for_inference(self._device, self._dtype)


def _muted(scores: Floats) -> Floats:
    span, form = np.split(scores, [N_SPAN_CLASSES], 1)
    behind = np.concatenate([classes - classes.max(1, keepdims=True) for classes in (span, form)], 1)
    muted: Floats = (behind / 2).clip(-_MOST_IN_OTHER_LANGUAGES)
    return muted
