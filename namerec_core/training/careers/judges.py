"""Fits the networks that score answers by their traits."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from namerec_core.facts.careers.finding import FIRST_LABEL, HOLDS, IS_CURRENT, LABELS
from namerec_core.facts.careers.organisations import Floats
from namerec_core.facts.careers.traits import Traits
from namerec_core.training.careers.examples import Choice, Verdict
from namerec_core.training.careers.fitting import fit
from namerec_core.training.careers.recipe import JudgeSettings

_UNKNOWN = -100


class Fitted(NamedTuple):
    weights: dict[str, Floats]
    traits: list[str]


class _Network(nn.Module):
    """Several small networks side by side. Each is trained by itself, and in use their scores are averaged."""

    def __init__(self, n_traits: int, n_outputs: int, settings: JudgeSettings) -> None:
        super().__init__()
        self.settings, width = settings, settings.n_members * settings.width
        self.traits = nn.Parameter(0.02 * torch.randn(n_traits + 1, width))
        self.bias = nn.Parameter(torch.full((width,), 0.1))
        self.output = nn.Parameter(torch.randn(settings.n_members, settings.width, n_outputs) / settings.width**0.5)

    def forward(self, answers: Sequence[Tensor]) -> Tensor:
        """-> (members, answers, outputs)."""
        rows, lengths = torch.cat(list(answers)), torch.tensor([len(answer) for answer in answers])
        keep = 1 - self.settings.trait_dropout
        weights = (torch.rand(len(rows)) < keep) / keep
        sums = F.embedding_bag(rows, self.traits, lengths.cumsum(0) - lengths, mode="sum", per_sample_weights=weights)
        hidden = F.dropout(F.relu(sums + self.bias), self.settings.dropout)
        return hidden.view(len(answers), self.settings.n_members, -1).transpose(0, 1) @ self.output


def fit_subjects(pages: Sequence[Sequence[Verdict]], weights: Sequence[float], settings: JudgeSettings) -> Fitted:
    verdicts = [verdict for page in pages for verdict in page]
    holds = torch.tensor([float(one.holds) for one in verdicts])
    roles = torch.tensor([LABELS.index(one.role) if one.role else _UNKNOWN for one in verdicts])
    tenses = torch.tensor([_UNKNOWN if one.is_current is None else float(one.is_current) for one in verdicts])

    def losses(scores: Tensor, batch: list[int]) -> Tensor:
        n_members, tense = len(scores), tenses[batch]
        role = F.cross_entropy(scores[..., FIRST_LABEL:].mT, roles[batch].expand(n_members, -1), reduction="none")
        tense_loss = _binary_loss(scores[..., IS_CURRENT], tense.clamp(0)) * (tense >= 0)
        return _binary_loss(scores[..., HOLDS], holds[batch]) + role + tense_loss

    answers = [[[one.traits] for one in page] for page in pages]
    return _fit(answers, weights, FIRST_LABEL + len(LABELS), losses, settings)


def fit_choices(pages: Sequence[Sequence[Choice]], weights: Sequence[float], settings: JudgeSettings) -> Fitted:
    right = [torch.tensor(choice.right) for page in pages for choice in page]

    def losses(scores: Tensor, batch: list[int]) -> Tensor:
        padded = _by_question(scores, [len(right[index]) for index in batch])
        is_right = nn.utils.rnn.pad_sequence([right[index] for index in batch], batch_first=True)
        return padded.logsumexp(-1) - padded.masked_fill(~is_right, -torch.inf).logsumexp(-1)

    return _fit([[choice.answers for choice in page] for page in pages], weights, 1, losses, settings)


def fit_pairs(pages: Sequence[Sequence[Choice]], weights: Sequence[float], settings: JudgeSettings) -> Fitted:
    """A pair holds if any of its places says so."""
    choices = [choice for page in pages for choice in page]
    holds = torch.tensor([float(choice.right[0]) for choice in choices])

    def losses(scores: Tensor, batch: list[int]) -> Tensor:
        padded = _by_question(scores, [len(choices[index].answers) for index in batch])
        return _binary_loss(padded.logsumexp(-1), holds[batch])

    return _fit([[choice.answers for choice in page] for page in pages], weights, 1, losses, settings)


def _binary_loss(scores: Tensor, targets: Tensor) -> Tensor:
    return F.binary_cross_entropy_with_logits(scores, targets.expand_as(scores), reduction="none")


def _by_question(scores: Tensor, lengths: list[int]) -> Tensor:
    """(members, answers, 1) -> (members, questions, most answers)."""
    is_answer = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
    return torch.full((len(scores), *is_answer.shape), -torch.inf).masked_scatter(is_answer, scores[..., 0])


def _fit(
    pages: Sequence[Sequence[Sequence[Traits]]],
    page_weights: Sequence[float],
    n_outputs: int,
    losses: Callable[[Tensor, list[int]], Tensor],
    settings: JudgeSettings,
) -> Fitted:
    """`pages` have questions, which have answers. The many entries of a long list are alike, and count for less."""
    traits = common(({trait for question in page for answer in question for trait in answer} for page in pages), settings.min_pages)
    rows = {trait: row for row, trait in enumerate(traits, 1)}
    questions = [
        [torch.from_numpy(np.fromiter(filter(None, map(rows.get, answer)), np.int64)) for answer in question]
        for page in pages
        for question in page
    ]
    each = zip(pages, page_weights, strict=True)
    weights = torch.tensor([weight * min(1, settings.full_page / len(page)) ** 0.5 for page, weight in each for _ in page])
    network = _Network(len(traits), n_outputs, settings)

    def loss(batch: list[int]) -> Tensor:
        scores = network([answer for index in batch for answer in questions[index]])
        return (losses(scores, batch) * weights[batch]).mean()

    fit(network, loss, len(questions), settings)
    tensors = {"traits": network.traits, "bias": network.bias, "output": network.output.flatten(0, 1) / settings.n_members}
    return Fitted({name: tensor.detach().numpy() for name, tensor in tensors.items()}, traits)


def common(pages: Iterable[set[str]], min_pages: int) -> list[str]:
    counts = Counter(trait for page in pages for trait in page)
    return sorted(trait for trait, count in counts.items() if count >= min_pages)
