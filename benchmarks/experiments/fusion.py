"""The ways to join name spans and name forms that sections 5.1.1 and 5.1.2 compare CogNN with.

All have CogNN's inputs and sizes and are decoded by plain Viterbi, so that only the fusion differs.
They say which words are names, and nothing about parts.
"""

from collections.abc import Sequence
from copy import deepcopy
from itertools import chain, groupby
from typing import Literal, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from torchcrf import CRF

from namerec_core.models.cognn.layers import BiLSTM, CoAttention, GatedFusion
from namerec_core.models.cognn.model import CogNN
from namerec_core.models.crf_loss import crf_loss
from namerec_core.models.inputs import Passage, concatenate
from namerec_core.models.tagger import Scores, Tagger
from namerec_core.names.labelling import WordClasses
from namerec_core.names.labels import FORMS, N_FORM_CLASSES, N_SPAN_CLASSES, PARTS, SIZES, Span, span_classes

Kind = Literal["none", "early", "late", "shared", "co-attention", "cognn"]

_FORM_CLASSES = {
    "FML × FI": np.arange(N_FORM_CLASSES),
    "FML": np.array([0, *(1 + PARTS.index(part) for part, _ in FORMS)]),
    "FI": np.array([0, *(1 + SIZES.index(size) for _, size in FORMS)]),
}
# Far more than the decoder's page evidence, which so has no effect.
_CERTAIN = 50.0


class Fusion(Tagger):
    architecture = "fusion"

    def __init__(self, inputs: CogNN, kind: Kind, forms: str = "FML × FI") -> None:
        super().__init__(inputs.config, inputs.vocabulary)
        del inputs.token_network, inputs.form_network
        self.inputs, self.kind, self.form_class = inputs, kind, _FORM_CLASSES[forms]
        self.n_forms = int(self.form_class.max()) + 1
        n_classes = {"none": [N_SPAN_CLASSES], "early": [N_SPAN_CLASSES * self.n_forms]}.get(
            kind, [N_SPAN_CLASSES, self.n_forms]
        )
        width, input_width = self.config.hidden_width, 2 * self.config.piece_width + self.config.shape_width
        n_lstms = 1 if kind == "shared" else len(n_classes)
        self.lstms = nn.ModuleList(BiLSTM(input_width, width, 1) for _ in range(n_lstms))
        self.attentions = nn.ModuleList(CoAttention(2 * width, width // 2) for _ in n_classes)
        self.gates = nn.ModuleList(GatedFusion(2 * width, width) for _ in n_classes)
        self.outputs = nn.ModuleList(nn.Linear(width if kind == "cognn" else 2 * width, n) for n in n_classes)
        self.heads = nn.ModuleList(nn.ModuleDict({"crf": CRF(n, batch_first=True)}) for n in n_classes)

    @classmethod
    def from_bert(cls, *_: object) -> Self:
        raise TypeError("a Fusion takes its inputs from a CogNN")

    @property
    def pretrained_vectors(self) -> nn.Module:
        return self.inputs.pretrained_vectors

    def loss(self, passages: Sequence[Passage], classes: WordClasses) -> Tensor:
        forms, n_words = self.form_class[classes.form], _n_words(passages)
        targets = [classes.span * self.n_forms + forms] if self.kind == "early" else [classes.span, forms]
        losses = (
            crf_loss(head["crf"], emissions, self.on_device(target), n_words)
            for head, emissions, target in zip(self.heads, self._emissions(passages), targets, strict=False)
        )
        return sum(losses) / sum(n_words)

    def forward(self, passages: Sequence[Passage]) -> Scores:
        n_words, emissions = _n_words(passages), self._emissions(passages)
        spans = _viterbi(self.heads[0]["crf"], emissions[0], n_words)
        if self.kind == "early":
            spans //= self.n_forms
        if self.kind == "late":
            spans = _united(spans, _viterbi(self.heads[1]["crf"], emissions[1], n_words))
        return Scores(_CERTAIN * torch.eye(N_SPAN_CLASSES)[spans], torch.zeros(len(spans), N_FORM_CLASSES))

    def _emissions(self, passages: Sequence[Passage]) -> list[Tensor]:
        tokens, filled, word_places = self.inputs.chunked(passages)
        vectors = self.inputs.dropout(self.inputs.embedded(concatenate(passages)))[tokens]
        states = [self.inputs.dropout(lstm(vectors, filled)) for lstm in self.lstms]
        emissions = []
        for number, output in enumerate(self.outputs):
            features = own = states[number % len(states)]
            if self.kind in ("co-attention", "cognn"):
                features = own * self.attentions[number](own, states[1 - number], filled)
            if self.kind == "cognn":
                features = self.gates[number](own, features)
            emissions.append(output(features.flatten(0, 1)[word_places]))
        return emissions


def _n_words(passages: Sequence[Passage]) -> list[int]:
    return [int(passage.is_word.sum()) for passage in passages]


def _viterbi(crf: CRF, emissions: Tensor, n_words: list[int]) -> np.ndarray:
    padded = pad_sequence(list(emissions.cpu().split(n_words)), batch_first=True)
    filled = torch.arange(padded.shape[1]) < torch.tensor(n_words)[:, None]
    return np.fromiter(chain.from_iterable(deepcopy(crf).cpu().decode(padded, filled)), np.int64)


def _united(spans: np.ndarray, forms: np.ndarray) -> np.ndarray:
    """Late fusion: a run of words that only the form network takes for a name is one too."""
    united, start = spans.copy(), 0
    for is_named, run in groupby(forms > 0):
        stop = start + len(list(run))
        if is_named and (spans[start:stop] == Span.OUTSIDE).all():
            united[start:stop] = span_classes(stop - start)
        start = stop
    return united
