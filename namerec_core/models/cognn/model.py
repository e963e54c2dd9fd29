from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional
from torchcrf import CRF

from namerec_core.models.chunks import plan_chunks
from namerec_core.models.cognn.config import CogNNConfig
from namerec_core.models.cognn.layers import BiLSTM, CoAttention, GatedFusion, is_plain_inference, side_by_side
from namerec_core.models.crf_loss import crf_loss
from namerec_core.models.inputs import N_SHAPES, N_SPACINGS, Passage, Vocabulary, concatenate
from namerec_core.models.projection import principal_components
from namerec_core.models.tagger import Scores, Tagger
from namerec_core.names.labelling import WordClasses
from namerec_core.names.labels import N_FORM_CLASSES, N_SPAN_CLASSES

if TYPE_CHECKING:
    from transformers import BertModel


class SubNetwork(nn.Module):
    """A BiLSTM-CRF that is guided by the hidden states of its twin."""

    def __init__(self, config: CogNNConfig, input_width: int, n_classes: int) -> None:
        super().__init__()
        width = config.hidden_width
        self.lstm = BiLSTM(input_width, width, config.n_layers)
        self.attention = CoAttention(2 * width, width // 2)
        self.fusion = GatedFusion(2 * width, width)
        self.output = nn.Linear(width, n_classes)
        self.crf = CRF(n_classes, batch_first=True)

    def forward(self, own: Tensor, other: Tensor, filled: Tensor, word_places: Tensor) -> Tensor:
        """Both networks' hidden states, (chunks, tokens, width) -> emissions, (words, classes)."""
        weights = self.attention(own, other, filled).flatten(0, 1).index_select(0, word_places)
        words = own.flatten(0, 1).index_select(0, word_places)
        emissions: Tensor = self.output(self.fusion(words, words * weights).float())
        return emissions


class CogNN(Tagger):
    architecture = "cognn"
    config_type = CogNNConfig
    config: CogNNConfig
    trains_in_bfloat16_on_gpu = False  # cuDNN's LSTM would train in float16, where small gradients vanish

    def __init__(self, config: CogNNConfig, vocabulary: Vocabulary) -> None:
        super().__init__(config, vocabulary)
        self.pieces = nn.EmbeddingBag(vocabulary.size, config.piece_width, mode="mean")
        self.shapes = nn.Embedding(N_SHAPES, config.shape_width)
        self.spacings = nn.Embedding(N_SPACINGS, config.shape_width)
        self.dropout = nn.Dropout(config.dropout)
        input_width = 2 * config.piece_width + config.shape_width
        self.token_network = SubNetwork(config, input_width, N_SPAN_CLASSES)
        self.form_network = SubNetwork(config, input_width, N_FORM_CLASSES)

    @classmethod
    def from_bert(cls, bert: "BertModel", settings: Mapping[str, Any], tokenizer: Tokenizer) -> Self:
        model = cls(CogNNConfig(**settings), Vocabulary(tokenizer))
        vectors = bert.embeddings.word_embeddings.weight.detach()
        model.pieces.weight.data = principal_components(vectors, model.config.piece_width)
        return model

    @property
    def pretrained_vectors(self) -> nn.Module:
        return self.pieces

    def forward(self, passages: Sequence[Passage]) -> Scores:
        whole, (tokens, filled, word_places) = concatenate(passages), self.chunked(passages)
        token_states, form_states = self._states(whole, tokens, filled)
        return Scores(
            self.token_network(token_states, form_states, filled, word_places),
            self.form_network(form_states, token_states, filled, word_places),
        )

    def chunked(self, passages: Sequence[Passage]) -> tuple[Tensor, Tensor, Tensor]:
        """The token in each place (chunks, tokens), which places are filled, and the flat place of each word."""
        lengths = [len(passage.n_pieces) for passage in passages]
        size = self.config.chunk_size
        chunks = plan_chunks(lengths, [size // 8] * len(passages), size)
        used = min(size, max(lengths))
        chunk, place = np.divmod(chunks.best_place[np.concatenate([one.is_word for one in passages])], size)
        tokens, filled = (self.on_device(places[:, :used]) for places in (chunks.items, chunks.filled))
        return tokens, filled, self.on_device(chunk * used + place)

    def _states(self, passage: Passage, tokens: Tensor, filled: Tensor) -> list[Tensor]:
        """Of the token network and of the form network: (chunks, tokens, 2 * hidden width)."""
        lstms = self.token_network.lstm, self.form_network.lstm
        if is_plain_inference(self.pieces.weight) and self.config.n_layers == 1:
            distinct, which = passage.distinct()
            return side_by_side(lstms, self.embedded(distinct), self.on_device(which)[tokens], filled)
        vectors = functional.embedding(tokens, self.dropout(self.embedded(passage)))
        return [self.dropout(lstm(vectors, filled)) for lstm in lstms]

    def loss(self, passages: Sequence[Passage], classes: WordClasses) -> Tensor:
        """The joint loss of section 4.1.4."""
        scores = self.forward(passages)
        n_words = [int(passage.is_word.sum()) for passage in passages if passage.is_word.any()]
        token_loss = crf_loss(self.token_network.crf, scores.span, self.on_device(classes.span), n_words)
        form_loss = crf_loss(self.form_network.crf, scores.form, self.on_device(classes.form), n_words)
        return (token_loss + form_loss) / sum(n_words)

    def transitions(self) -> Scores:
        return Scores(self.token_network.crf.transitions, self.form_network.crf.transitions)

    def embedded(self, passage: Passage) -> Tensor:
        """(tokens, width). Most surnames are unseen, so a word is its first piece and its mean piece."""
        pieces = self.on_device(passage.pieces)
        firsts = self.on_device(passage.n_pieces.cumsum() - passage.n_pieces)
        shapes = self.shapes(self.on_device(passage.shapes)) + self.spacings(self.on_device(passage.spacings))
        return torch.cat([self.pieces(pieces[firsts, None]), self.pieces(pieces, firsts), shapes], -1)
