from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torchcrf import CRF

from namerec_core.models.crf import Floats, best_spans, constrain
from namerec_core.models.crf_loss import crf_loss
from namerec_core.models.inputs import Ints, ranges
from namerec_core.models.lattice.config import LatticeConfig
from namerec_core.models.lattice.lexicon import Lexicon, Matches
from namerec_core.models.lattice.lstm import LatticeLSTM
from namerec_core.models.lattice.schedule import plan
from namerec_core.models.name_model import NameModel
from namerec_core.names.entities import Entity, EntitySentence, entity_class, entity_may_follow, split_class
from namerec_core.names.labels import Span, span_classes

_SIDE_WEIGHT = 0.3
_LEFT_OUT = -1


class Lattice(NameModel):
    """A character LSTM-CRF with a word cell for each lexicon match. Without words it is the poster's baseline."""

    architecture = "lattice"
    config: LatticeConfig

    def __init__(self, config: LatticeConfig, lexicon: Lexicon) -> None:
        super().__init__()
        self.config, self.lexicon = config, lexicon
        self.characters = nn.Embedding(len(lexicon.characters) + 1, config.character_width)
        self.bigrams = _zeros(config.n_bigram_buckets, config.bigram_width)
        n_own = min(config.n_word_vectors, len(lexicon.words))
        self.words = _zeros(n_own + 1, config.word_width, padding_idx=n_own)
        self.word_kinds = nn.Embedding(lexicon.kinds.max(initial=0) + 1, config.word_width)
        self.dropout = nn.Dropout(config.dropout)
        self.lstm = LatticeLSTM(
            config.character_width + config.bigram_width * bool(config.n_bigram_buckets),
            config.character_width + config.word_width,
            config.hidden_width,
        )
        n_classes = entity_class(len(config.entity_types), Span.BEGIN)
        self.output = nn.Linear(2 * config.hidden_width, n_classes)
        self.crf = CRF(n_classes, batch_first=True)
        if config.side_types:
            self.side_output = nn.Linear(2 * config.hidden_width, entity_class(len(config.side_types), Span.BEGIN))

    @classmethod
    def from_files(cls, settings: Mapping[str, Any], vocabulary_file: Path) -> Self:
        return cls(LatticeConfig(**settings), Lexicon.load(vocabulary_file))

    def save_vocabulary(self, file: Path) -> None:
        self.lexicon.save(file)

    @property
    def pretrained_vectors(self) -> nn.Module:
        return self.characters

    def forward(self, sentences: Sequence[str]) -> Tensor:
        """The emissions, (characters, classes), for sentences end to end. None may be empty."""
        emissions: Tensor = self.output(self._states(sentences))
        return emissions

    def embed(self, sentences: Sequence[str]) -> tuple[Tensor, Tensor, Matches]:
        """x_j for each character, and x^w for each match. Most words are rare, so x^w has their characters too."""
        ids, lengths = self.lexicon.encode("".join(sentences)), _lengths(sentences)
        matches = self.lexicon.match(ids, lengths)
        if self.training:
            is_kept = (torch.rand(len(matches.words)) >= self.config.match_dropout).numpy()
            matches = Matches(*(column[is_kept] for column in matches))

        characters = self.characters(self.on_device(ids))
        if self.training and (rate := self.config.character_dropout):
            characters = characters * (torch.rand(len(ids), 1, device=self.device) >= rate)
        if n_buckets := self.config.n_bigram_buckets:
            following = np.roll(ids, -1)
            following[lengths.cumsum() - 1] = 0
            bigrams = self.bigrams(self.on_device((ids * 1_000_003 + following) % n_buckets))
            characters = torch.cat([characters, bigrams], 1)

        spelling = functional.embedding_bag(
            self.on_device(ids[ranges(matches.firsts, matches.lengths)]),
            self.characters.weight,
            self.on_device(matches.lengths.cumsum() - matches.lengths),
        )
        own = self.words(self.on_device(matches.words.clip(max=self.words.num_embeddings - 1)))
        kind = self.word_kinds(self.on_device(self.lexicon.kinds[matches.words]))
        return characters, torch.cat([spelling, own + kind], 1), matches

    def loss(self, sentences: Sequence[EntitySentence]) -> Tensor:
        """The mean negative log-likelihood of a character."""
        texts = [sentence.text for sentence in sentences]
        states = self._states(texts)
        classes = np.concatenate([_classes(sentence, self.config.entity_types) for sentence in sentences])
        loss = crf_loss(self.crf, self.output(states), self.on_device(classes), list(map(len, texts)))
        if self.config.side_types:
            loss = loss + _SIDE_WEIGHT * self._side_loss(states, sentences)
        return loss / len(classes)

    @torch.inference_mode()
    def entities(self, sentences: Sequence[str], bias: Floats | float = 0) -> list[list[Entity]]:
        """`bias` is added to the emissions, and can rule classes out."""
        scores, lengths = self(sentences).cpu().double().numpy() + bias, _lengths(sentences)
        transitions, opening, closing = (
            weight.cpu().double().numpy()
            for weight in (self.crf.transitions, self.crf.start_transitions, self.crf.end_transitions)
        )
        # The decoder takes class 0 to stand around each sentence, where training has weights of its own.
        starts = lengths.cumsum() - lengths
        scores[starts] += opening - transitions[0]
        scores[starts + lengths - 1] += closing - transitions[:, 0]
        types, spans = np.array(list(map(split_class, range(len(transitions))))).T
        found = best_spans(scores, lengths, constrain(transitions, entity_may_follow), spans)

        entities: list[list[Entity]] = [[] for _ in sentences]
        for first, length, probability, first_class in zip(*(column.tolist() for column in found), strict=True):
            sentence = int(starts.searchsorted(first, "right")) - 1
            start, kind = first - int(starts[sentence]), self.config.entity_types[types[first_class]]
            entities[sentence].append(Entity(start, start + length, kind, probability))
        return entities

    def _states(self, sentences: Sequence[str]) -> Tensor:
        characters, words, matches = self.embed(sentences)
        rows = np.arange(len(characters))
        if not (self.training or self.config.n_bigram_buckets):
            # A character then has one vector wherever it stands, so the LSTM need project it only once.
            _, firsts, rows = np.unique(self.lexicon.encode("".join(sentences)), return_index=True, return_inverse=True)
            characters = characters[self.on_device(firsts)]
        states = self.lstm(self.dropout(characters), rows, self.dropout(words), plan(_lengths(sentences), matches))
        dropped: Tensor = self.dropout(states)
        return dropped

    def _side_loss(self, states: Tensor, sentences: Sequence[EntitySentence]) -> Tensor:
        """A sentence without any of the side types is left out, as its corpus may not label them."""
        each = (_classes(sentence, self.config.side_types) for sentence in sentences)
        classes = np.concatenate([one if one.any() else one + _LEFT_OUT for one in each])
        return functional.cross_entropy(
            self.side_output(states), self.on_device(classes), ignore_index=_LEFT_OUT, reduction="sum"
        )


def _classes(sentence: EntitySentence, types: Sequence[str]) -> Ints:
    classes = np.zeros(len(sentence.text), np.int64)
    for start, end, kind, _ in sentence.entities:
        if kind in types:
            classes[start:end] = [entity_class(types.index(kind), span) for span in span_classes(end - start)]
    return classes


def _zeros(n_rows: int, width: int, padding_idx: int | None = None) -> nn.Embedding:
    """A row that training never meets then adds nothing."""
    return nn.Embedding(n_rows, width, padding_idx, _weight=torch.zeros(n_rows, width))


def _lengths(sentences: Sequence[str]) -> Ints:
    return np.fromiter(map(len, sentences), np.int64, len(sentences))
