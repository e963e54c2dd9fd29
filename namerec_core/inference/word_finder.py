"""Runs one tagger over whole pages, in batches of bounded size."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from namerec_core.batching import batched
from namerec_core.inference.decoding import Decoder
from namerec_core.models.crf import Floats
from namerec_core.models.inputs import Passage
from namerec_core.models.tagger import Tagger
from namerec_core.names.labels import N_FORM_CLASSES, N_SPAN_CLASSES, Span
from namerec_core.names.name import Name
from namerec_core.names.scripts import has_east_asian
from namerec_core.names.tokens import Tokens, tokenize

SECTION_PIECES = 2048
"""A longer page is read in sections, cut between lines. They bound memory, and run side by side."""
_SHORT_SECTIONS = (24, 48, 80)
_FEW_SECTIONS = 12
"""So few go together whatever their lengths: each batch has to fetch all the weights."""


@dataclass(frozen=True)
class EncodedPage:
    tokens: Tokens
    passage: Passage
    is_read: NDArray[np.bool_] | None = None
    """For each token, if only some are."""

    @property
    def read_words(self) -> NDArray[np.bool_]:
        return np.ones(len(self.tokens.words), bool) if self.is_read is None else self.is_read[self.tokens.words]

    def sections(self) -> list[Passage]:
        no_name_goes_on = np.zeros(len(self.tokens.strings), bool)
        no_name_goes_on[self.tokens.words] = ~self.tokens.joinable
        if self.is_read is None:
            return self.passage.cut(SECTION_PIECES, no_name_goes_on)
        return self.passage.only(self.is_read).cut(SECTION_PIECES, no_name_goes_on[self.is_read])


class WordFinder:
    def __init__(self, tagger: Tagger, *, skips_east_asian: bool = False, weight: float = 1) -> None:
        """`weight` is this tagger's share of the scores that it decodes."""
        self.tagger, self._skips_east_asian = tagger.eval(), skips_east_asian
        transitions = tagger.transitions()
        self._decoder = Decoder(weight * _floats(transitions.span), weight * _floats(transitions.form))

    def find(self, texts: Sequence[str], batch_tokens: int) -> list[list[Name]]:
        pages = list(map(self.encode, texts))
        return self.decode(pages, self.score(pages, batch_tokens))

    def encode(self, text: str) -> EncodedPage:
        tokens = tokenize(text)
        return EncodedPage(tokens, self.tagger.vocabulary.encode(tokens))

    @torch.inference_mode()
    def score(self, pages: Sequence[EncodedPage], batch_tokens: int) -> Floats:
        """(read words of all pages, span classes + form classes). Only the final copy waits for the device."""
        sections = [section for page in pages for section in page.sections() if section.is_word.any()]
        order, scores = sorted(range(len(sections)), key=lambda number: _size_class(sections[number])), []
        are_many = len(sections) > _FEW_SECTIONS
        for _, alike in groupby((sections[number] for number in order), lambda one: are_many and _size_class(one)):
            outputs = map(self.tagger, batched(alike, len, batch_tokens))
            scores += [torch.cat([output.span, output.form], 1) for output in outputs]
        if not scores:
            return np.empty((0, N_SPAN_CLASSES + N_FORM_CLASSES))
        section_of_word = np.repeat(order, [sections[number].is_word.sum() for number in order])
        return _floats(torch.cat(scores))[section_of_word.argsort(kind="stable")]

    def sureness(self, pages: Sequence[EncodedPage], scores: Floats) -> tuple[Floats, Floats]:
        tokens = [page.tokens for page in pages]
        return self._decoder.sureness(tokens, scores[:, :N_SPAN_CLASSES], scores[:, N_SPAN_CLASSES:])

    def decode(
        self, pages: Sequence[EncodedPage], scores: Floats, models: NDArray[np.object_] | None = None
    ) -> list[list[Name]]:
        tokens = [page.tokens for page in pages]
        if self._skips_east_asian:
            joinable = np.concatenate([page.joinable for page in tokens])
            _leave_out(np.concatenate(list(map(east_asian_words, tokens))), joinable, scores)
        return self._decoder.names(tokens, scores[:, :N_SPAN_CLASSES], scores[:, N_SPAN_CLASSES:], models)


def _size_class(section: Passage) -> int:
    """A batch is padded to its longest chunk, so short sections go with their like."""
    return bisect_left(_SHORT_SECTIONS, len(section))


def _leave_out(is_left_out: NDArray[np.bool_], joinable: NDArray[np.bool_], scores: Floats) -> None:
    """A tagger may take "张伟 (Wei Zhang)" for one name. What remains of it must then be able to begin and to end."""
    after = np.flatnonzero(joinable[1:] & is_left_out[:-1])[:, None] + 1
    before = np.flatnonzero(joinable[1:] & is_left_out[1:])[:, None]
    for words, cut, whole in (
        (after, [Span.BEGIN, Span.SINGLE], [Span.INSIDE, Span.END]),
        (before, [Span.END, Span.SINGLE], [Span.INSIDE, Span.BEGIN]),
    ):
        scores[words, cut] = np.maximum(scores[words, cut], scores[words, whole])
    scores[is_left_out, Span.OUTSIDE] = np.inf


def east_asian_words(tokens: Tokens) -> NDArray[np.bool_]:
    if not has_east_asian(tokens.text):
        return np.zeros(len(tokens.words), bool)
    return np.array([has_east_asian(tokens.strings[word]) for word in tokens.words.tolist()], bool)


def _floats(tensor: Tensor) -> Floats:
    return tensor.detach().cpu().double().numpy()
