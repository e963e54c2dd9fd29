from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from namerec_core.models.chunks import plan_chunks
from namerec_core.models.inputs import (
    INSIDE_TOKEN,
    N_SHAPES,
    N_SPACINGS,
    Ints,
    Passage,
    Vocabulary,
    concatenate,
    ranges,
)
from namerec_core.models.isbert.config import IsBERTConfig
from namerec_core.models.isbert.encoder import Encoder
from namerec_core.models.isbert.from_bert import copy_weights, sizes_of
from namerec_core.models.isbert.hops import Hops, Layout
from namerec_core.models.tagger import Scores, Tagger
from namerec_core.names.labelling import WordClasses
from namerec_core.names.labels import N_FORM_CLASSES, N_SPAN_CLASSES, UNKNOWN_FORM

if TYPE_CHECKING:
    from transformers import BertModel


class IsBERT(Tagger):
    architecture = "isbert"
    config_type = IsBERTConfig
    config: IsBERTConfig

    def __init__(self, config: IsBERTConfig, vocabulary: Vocabulary) -> None:
        super().__init__(config, vocabulary)
        self.encoder = Encoder(config, vocabulary.size)
        self.shapes = nn.Embedding(N_SHAPES, config.hidden_width)
        self.spacings = nn.Embedding(N_SPACINGS + 1, config.hidden_width)
        self.hops = Hops(config.hidden_width, config.initial_gate)
        self.output = nn.Linear(config.hidden_width, N_SPAN_CLASSES + N_FORM_CLASSES)
        # Small, so that they do not drown the pretrained embeddings that they are added to.
        nn.init.normal_(self.shapes.weight, std=0.01)
        nn.init.normal_(self.spacings.weight, std=0.01)

    @classmethod
    def from_bert(cls, bert: "BertModel", settings: Mapping[str, Any], tokenizer: Tokenizer) -> Self:
        model = cls(IsBERTConfig(**{**sizes_of(bert), **settings}), cls.vocabulary_type(tokenizer))
        copy_weights(bert, model.encoder)
        return model

    @property
    def pretrained_vectors(self) -> nn.Module:
        return self.encoder.pieces

    def forward(self, passages: Sequence[Passage]) -> Scores:
        scores, word_of_piece = self._piece_scores(passages)
        words, n_words = self.on_device(word_of_piece), int(word_of_piece.max(initial=-1)) + 1
        return Scores(majority_vote(scores.span, words, n_words), majority_vote(scores.form, words, n_words))

    def loss(self, passages: Sequence[Passage], classes: WordClasses) -> Tensor:
        """Every piece of a word has the word's labels (section 4.2.1)."""
        scores, word_of_piece = self._piece_scores(passages)
        span, form = self.on_device(classes.span[word_of_piece]), self.on_device(classes.form[word_of_piece])
        form_loss = functional.nll_loss(scores.form, form, ignore_index=UNKNOWN_FORM, reduction="sum")
        return functional.nll_loss(scores.span, span) + form_loss / len(form)

    def _piece_scores(self, passages: Sequence[Passage]) -> tuple[Scores, Ints]:
        """Log-probabilities for the pieces of words, and which word each piece is from."""
        config, whole = self.config, concatenate(passages)
        overlaps = [config.overlap_for(passage.page_length) for passage in passages]
        lengths = [len(passage) for passage in passages]
        size = min(config.chunk_size - 1, max(lengths))
        chunks = plan_chunks(lengths, overlaps if size < max(lengths) else [0] * len(lengths), size)

        starts_page = np.array([passage.starts_page for passage in passages])[chunks.sequence] & (chunks.step == 0)
        markers = np.where(starts_page, self.vocabulary.page_start, self.vocabulary.continuation)
        pieces = functional.embedding(self.on_device(chunks.items), self._embed(whole))
        vectors = torch.cat([self.encoder.pieces(self.on_device(markers))[:, None], pieces], 1)
        filled = self.on_device(np.pad(chunks.filled, ((0, 0), (1, 0)), constant_values=True))

        states = self.encoder.lower(vectors, filled)
        if config.n_hops:
            layout = Layout(filled, self.on_device(chunks.overlap), np.bincount(chunks.step).tolist())
            states = self.hops(self.encoder.upper, states, layout, config.n_hops)
        else:
            states = self.encoder.upper(states, filled)

        word_places = chunks.best_place[np.repeat(whole.is_word, whole.n_pieces)]
        word_places += word_places // size + 1  # past the markers
        logits = self.output(states.flatten(0, 1).index_select(0, self.on_device(word_places)).float()).float()
        span, form = logits.split([N_SPAN_CLASSES, N_FORM_CLASSES], -1)
        n_pieces = whole.n_pieces[whole.is_word]
        return Scores(span.log_softmax(-1), form.log_softmax(-1)), np.repeat(np.arange(len(n_pieces)), n_pieces)

    def _embed(self, passage: Passage) -> Tensor:
        """(pieces, width): the context-independent embeddings."""
        is_first = ranges(np.zeros_like(passage.n_pieces), passage.n_pieces) == 0
        spacings = np.where(is_first, np.repeat(passage.spacings, passage.n_pieces), INSIDE_TOKEN)
        vectors: Tensor = (
            self.encoder.pieces(self.on_device(passage.pieces))
            + self.shapes(self.on_device(np.repeat(passage.shapes, passage.n_pieces)))
            + self.spacings(self.on_device(spacings))
        )
        return vectors


def majority_vote(scores: Tensor, word_of_piece: Tensor, n_words: int) -> Tensor:
    """The output predictor (section 4.2.3): (pieces, classes) -> (words, classes).

    A word gets the mean scores of those pieces that voted for its winning class. A tie goes to
    the class with more probability, where the paper draws lots.
    """

    def by_word(values: Tensor) -> Tensor:
        return values.new_zeros(n_words, values.shape[1]).index_add(0, word_of_piece, values)

    votes = scores.argmax(-1)
    tie_break = by_word(scores.exp()) / (by_word(torch.ones_like(scores)) + 1)
    winners = (by_word(torch.zeros_like(scores).scatter_(1, votes[:, None], 1)) + tie_break).argmax(-1)
    agrees = (votes == winners[word_of_piece])[:, None].float()
    return by_word(scores * agrees) / by_word(agrees)
