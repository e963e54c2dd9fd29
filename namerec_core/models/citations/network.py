"""Convolutions read each line, an LSTM reads the lines as a list, and more convolutions label the tokens in that light.

The entries of one list share a form, so each line is also given the mean of all that are marked up like it.
A batch is pages end to end.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from namerec_core.models.citations.scheme import Field, Inputs, Place

_N_SIGNALS = 16


@dataclass(frozen=True, kw_only=True)
class NetworkConfig:
    n_words: int
    n_spellings: int
    n_layout: int
    n_headings: int
    n_kinds: int
    word_width: int = 64
    width: int = 144
    line_width: int = 96
    dilations_before: tuple[int, ...] = (1, 2, 4)
    dilations_after: tuple[int, ...] = (1, 3, 9, 2, 1)
    dropout: float = 0.1


class _Convolution(nn.Module):
    def __init__(self, width: int, dilation: int) -> None:
        super().__init__()
        self.dilation, self.norm, self.mix = dilation, nn.LayerNorm(width), nn.Linear(3 * width, width)

    def forward(self, tokens: Tensor) -> Tensor:
        step = self.dilation
        padded = F.pad(self.norm(tokens), (0, 0, step, step))
        before, here, after = self.mix.weight.T.chunk(3)
        mixed = torch.addmm(self.mix.bias, padded[step:-step], here)
        return tokens + mixed.addmm_(padded[: -2 * step], before).addmm_(padded[2 * step :], after).relu_()


class _AlongTheLine(nn.Module):
    """Tells each token what came before it in its line, and what follows, however far away."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm, self.signals = nn.LayerNorm(width), nn.Linear(width, 2 * _N_SIGNALS)
        self.back = nn.Linear(2 * _N_SIGNALS, width)

    def forward(self, tokens: Tensor, lines: Tensor) -> Tensor:
        forwards, backwards = self.signals(self.norm(tokens)).sigmoid().T.chunk(2)
        # Signals lie below 1, so adding the line's number starts the running maximum afresh in each line.
        before = (forwards + lines).cummax(1).values - lines
        after = (backwards - lines).flip(1).cummax(1).values.flip(1) + lines
        told: Tensor = tokens + self.back(4 * torch.cat([before, after]).T - 2)
        return told


def _means(rows: Tensor, groups: Tensor) -> Tensor:
    sizes = groups.bincount()
    return rows.new_zeros(len(sizes), rows.shape[1]).index_add(0, groups, rows) / sizes[:, None]


class CitationNetwork(nn.Module):
    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.config, width = config, config.width
        self.words = nn.Embedding(config.n_words, config.word_width, padding_idx=0)
        self.spellings = nn.Embedding(config.n_spellings, config.word_width // 2)
        nn.init.normal_(self.spellings.weight, std=0.2)
        self.first = nn.Linear(config.word_width + config.word_width // 2 + config.n_layout, width)
        self.before = nn.Sequential(*(_Convolution(width, step) for step in config.dilations_before))
        self.norm = nn.LayerNorm(width)
        self.summary = nn.Linear(3 * width + config.n_headings * config.word_width, width)
        self.lines = nn.LSTM(width, config.line_width, bidirectional=True)
        self.from_lines = nn.Linear(4 * config.line_width + width, width)
        self.from_alike = nn.Linear(width + 1, width)
        self.along = _AlongTheLine(width)
        self.after = nn.Sequential(*(_Convolution(width, step) for step in config.dilations_after))
        self.last = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, len(Place) + len(Field) + config.n_kinds))
        self.dropout = nn.Dropout(config.dropout)

    @property
    def pretrained_vectors(self) -> Tensor:
        return self.words.weight

    def forward(self, inputs: Inputs) -> list[Tensor]:
        """For each token, the logits of its `Place`, of each `Field`, and of its entry's kind."""
        words, spellings, layout, starts_line, forms, headings = map(torch.from_numpy, inputs)
        starts_line = starts_line | (torch.arange(len(words)) == 0)
        lines = starts_line.cumsum(0) - 1
        spelled = self.dropout(torch.cat([self.words(words), self.spellings(spellings).sum(1)], 1))
        tokens = self.before(self.first(torch.cat([spelled, 2 * layout], 1)))

        normed = self.norm(tokens)
        means = _means(normed, lines)
        above = headings[starts_line]
        sections = self.words(above).sum(2) / (above > 0).sum(2, keepdim=True).clamp(min=1).sqrt()
        summaries = torch.cat([means, normed[starts_line], normed[starts_line.roll(-1)], sections.flatten(1)], 1)
        summaries = F.relu(self.summary(self.dropout(summaries)))
        _, form, n_alike = forms[starts_line].unique(return_inverse=True, return_counts=True)
        alike = torch.cat([_means(summaries, form), n_alike.clamp(max=8).log()[:, None]], 1)
        summaries = summaries + self.from_alike(alike)[form]
        in_list = self.lines(summaries)[0]
        in_context = self.from_lines(self.dropout(torch.cat([in_list, _means(in_list, form)[form], summaries], 1)))

        logits = self.last(self.after(self.along(tokens + in_context.index_select(0, lines), lines)))
        return list(logits.split([len(Place), len(Field), self.config.n_kinds], 1))
