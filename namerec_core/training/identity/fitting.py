"""Fits a small network whose score can only rise with evidence for, and fall with evidence against."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from namerec_core.identity.model import Network

_BATCH, _LEARNING_RATE, _DECAY = 512, 0.02, 2e-5


class Example(NamedTuple):
    features: Sequence[float]
    label: bool
    weight: float = 1.0


def fit(examples: Sequence[Example], directions: Sequence[int], widths: Sequence[int], n_steps: int) -> Network:
    """By log loss, so that the result is a probability. Without `widths` this is logistic regression."""
    features, labels, weights = (torch.tensor(np.array(x, np.float32)) for x in zip(*examples, strict=True))
    mean, spread = features.mean(0), features.std(0).clamp(min=0.1)
    features = (features - mean) / spread
    sizes = list(pairwise((len(directions), *widths, 1)))
    signs = [torch.tensor(directions)[:, None], *(torch.ones(1, 1) for _ in widths)]
    layers = [
        (torch.randn(size) / size[0] ** (0.5 + 0.5 * bool(n)), torch.zeros(size[1])) for n, size in enumerate(sizes)
    ]
    optimiser = torch.optim.Adam([x.requires_grad_() for layer in layers for x in layer], _LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, n_steps)

    def signed() -> list[tuple[Tensor, Tensor]]:
        return [(torch.where(s == 0, w, s * w.abs()), bias) for (w, bias), s in zip(layers, signs, strict=True)]

    for batch in torch.multinomial(weights, n_steps * _BATCH, replacement=True).view(n_steps, _BATCH):
        values = features[batch]
        for n, (matrix, bias) in enumerate(signed()):
            values = (values.tanh() if n else values) @ matrix + bias
        penalty = sum(matrix.square().sum() for matrix, _ in layers)
        optimiser.zero_grad()
        (functional.binary_cross_entropy_with_logits(values[:, 0], labels[batch]) + _DECAY * penalty).backward()
        optimiser.step()
        schedule.step()
    (matrix, bias), *rest = signed()
    fitted = [(matrix / spread[:, None], bias - (mean / spread) @ matrix), *rest]
    return Network([(matrix.detach().double().numpy(), bias.detach().double().numpy()) for matrix, bias in fitted])


def calibration_error(judged: Sequence[tuple[float, bool]], n_bins: int = 10) -> float:
    """The gap between score and share of right ones in bins of equal width, weighted by their sizes."""
    scores, right = np.array(judged).T
    bins = np.minimum(scores * n_bins, n_bins - 1).astype(int)
    return float(np.abs(np.bincount(bins, scores - right)).sum() / len(scores))
