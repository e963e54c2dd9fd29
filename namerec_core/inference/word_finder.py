"""Runs one tagger over whole pages, in batches of bounded size."""

from collections.abc import Sequence
from dataclasses import dataclass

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


@dataclass(frozen=True)
class EncodedPage:
    tokens: Tokens
    passage: Passage

    def sections(self) -> list[Passage]:
        no_name_goes_on = np.zeros(len(self.tokens.strings), bool)
        no_name_goes_on[self.tokens.words] = ~self.tokens.joinable
        return self.passage.cut(SECTION_PIECES, no_name_goes_on)


class WordFinder:
    def __init__(self, tagger: Tagger, *, model: str | None = None, skips_east_asian: bool = False) -> None:
        self.tagger, self._skips_east_asian = tagger.eval(), skips_east_asian
        transitions = tagger.transitions()
        self._decoder = Decoder(_floats(transitions.span), _floats(transitions.form), model=model)

    def find(self, texts: Sequence[str], batch_tokens: int) -> list[list[Name]]:
        pages = list(map(self.encode, texts))
        return self.decode(pages, self.score(pages, batch_tokens))

    def encode(self, text: str) -> EncodedPage:
        tokens = tokenize(text)
        return EncodedPage(tokens, self.tagger.vocabulary.encode(tokens))

    @torch.inference_mode()
    def score(self, pages: Sequence[EncodedPage], batch_tokens: int) -> Floats:
        """(words of all pages, span classes + form classes). Only the final copy waits for the device."""
        sections = (section for page in pages for section in page.sections() if section.is_word.any())
        outputs = map(self.tagger, batched(sections, len, batch_tokens))
        scores = [torch.cat([output.span, output.form], 1) for output in outputs]
        return _floats(torch.cat(scores)) if scores else np.empty((0, N_SPAN_CLASSES + N_FORM_CLASSES))

    def decode(self, pages: Sequence[EncodedPage], scores: Floats) -> list[list[Name]]:
        tokens = [page.tokens for page in pages]
        if self._skips_east_asian:
            joinable = np.concatenate([page.joinable for page in tokens])
            _leave_out(np.concatenate(list(map(_is_east_asian, tokens))), joinable, scores)
        return self._decoder.names(tokens, scores[:, :N_SPAN_CLASSES], scores[:, N_SPAN_CLASSES:])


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


def _is_east_asian(tokens: Tokens) -> NDArray[np.bool_]:
    if not has_east_asian(tokens.text):
        return np.zeros(len(tokens.words), bool)
    return np.array([has_east_asian(tokens.strings[word]) for word in tokens.words.tolist()], bool)


def _floats(tensor: Tensor) -> Floats:
    return tensor.detach().cpu().double().numpy()
