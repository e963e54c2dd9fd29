"""Runs one tagger over whole pages, in batches of bounded size."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from namerec_core.batching import batched
from namerec_core.models.crf import Floats
from namerec_core.models.decoding import Decoder
from namerec_core.models.inputs import Passage
from namerec_core.models.tagger import Tagger
from namerec_core.names.labels import N_SPAN_CLASSES
from namerec_core.names.name import Name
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


class Reader:
    def __init__(self, tagger: Tagger, *, model: str | None = None) -> None:
        self.tagger = tagger.eval()
        self.model = model
        transitions = tagger.transitions()
        self._decoder = Decoder(_floats(transitions.span), _floats(transitions.form), model=model)

    def encode(self, text: str) -> EncodedPage:
        tokens = tokenize(text)
        return EncodedPage(tokens, self.tagger.vocabulary.encode(tokens))

    def read(self, pages: Sequence[EncodedPage], batch_tokens: int) -> list[list[Name]]:
        return [
            self._decoder.names(page.tokens, scores[:, :N_SPAN_CLASSES], scores[:, N_SPAN_CLASSES:])
            if len(scores)
            else []
            for page, scores in zip(pages, self._scores(pages, batch_tokens), strict=True)
        ]

    @torch.inference_mode()
    def _scores(self, pages: Sequence[EncodedPage], batch_tokens: int) -> list[Floats]:
        """For each page, (words, span classes + form classes)."""
        sections = (section for page in pages for section in page.sections() if section.is_word.any())
        outputs = map(self.tagger, batched(sections, len, batch_tokens))
        scores = [torch.cat([output.span, output.form], 1) for output in outputs] or [torch.empty(0)]
        return np.split(_floats(torch.cat(scores)), np.cumsum([len(page.tokens.words) for page in pages]))[:-1]


def _floats(tensor: Tensor) -> Floats:
    return tensor.detach().cpu().double().numpy()
