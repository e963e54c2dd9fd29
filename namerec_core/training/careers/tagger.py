"""Fits the tagger of organisations."""

import random
import re
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional as F

from namerec_core.facts.careers.institutions import is_known, says_its_kind
from namerec_core.facts.careers.organisations import (
    BEGIN,
    DILATIONS,
    INSIDE,
    OUTSIDE,
    TOKEN,
    Floats,
    OrganisationTagger,
    traits_of,
)
from namerec_core.facts.careers.reading import Reading
from namerec_core.training.bert import load_bert
from namerec_core.training.careers.forests import Fitted, common
from namerec_core.training.careers.labels import LabelledPage
from namerec_core.training.careers.recipe import TaggerSettings

Tagged = list[tuple[str, int]]

_UNKNOWN, _PASSAGE, _WARM_UP, _BESIDE = -100, 64, 20, 10
_CAPITALISED = r"(?:[A-ZÉ][\w&'’.-]*)"
_MAY_BE_ONE = re.compile(
    rf"(?:{_CAPITALISED} ){{0,4}}(?i:univ\w*|institut\w*|college|academy|foundation|laborator\w+|labs"
    rf"|hospital|museum|inc|corporation|council|society|agency)\b\.?"
    rf"(?:,? (?:(?:of|for|de|at|and|the) )*{_CAPITALISED}){{0,4}}"
)
_AFTER_AT = re.compile(rf"(?:(?<=\bat )|(?<=\bat the ))(?!Dep|School|Fac){_CAPITALISED}(?: {_CAPITALISED}){{0,4}}")


class _Network(nn.Module):
    def __init__(self, vectors: Tensor, n_traits: int, settings: TaggerSettings) -> None:
        super().__init__()
        self.settings, width = settings, settings.width
        self.vectors = vectors
        self.narrowing = nn.Parameter(torch.eye(settings.n_components, settings.vector_width))
        self.projection = nn.Parameter(0.3 * torch.randn(settings.vector_width, width) / settings.vector_width**0.5)
        self.traits = nn.Parameter(0.1 * torch.randn(n_traits + 1, width))
        self.kernels = nn.Parameter(torch.randn(len(DILATIONS), 3, width, width) / (3 * width) ** 0.5)
        self.biases = nn.Parameter(torch.zeros(len(DILATIONS), width))
        self.output = nn.Parameter(0.1 * torch.randn(width, 3))

    def forward(self, rows: Tensor) -> Tensor:
        """(tokens, 1 + traits) -> (tokens, labels). Words are often made unknown, as many will be."""
        rows = rows.clone()
        rows[torch.rand(len(rows)) < self.settings.word_dropout, 1:3] = 0
        rows[torch.rand(len(rows)) < self.settings.word_dropout / 4, :4] = 0
        vectors = F.dropout(self.vectors[rows[:, 0]], self.settings.dropout) @ self.narrowing
        state = vectors @ self.projection + F.embedding_bag(rows[:, 1:], self.traits, mode="sum")
        state = F.dropout(state, self.settings.dropout)
        for (before, own, after), bias, step in zip(self.kernels, self.biases, DILATIONS, strict=True):
            state = state + F.relu((state @ before).roll(step, 0) + state @ own + (state @ after).roll(-step, 0) + bias)
        return F.dropout(state, self.settings.dropout) @ self.output


def word_vectors(settings: TaggerSettings) -> tuple[list[str], Floats]:
    """A pretrained model's whole words, and the principal components of their vectors under a row for the unknown."""
    if not settings.pretrained:
        return [], np.zeros((1, settings.n_components), np.float32)
    bert, vocabulary = load_bert(settings.pretrained)
    rows = {
        word: row for word, row in sorted(vocabulary.tokenizer.get_vocab().items()) if re.fullmatch("[a-z]{2,}", word)
    }
    vectors = F.normalize(bert.get_input_embeddings().weight.detach()[list(rows.values())])
    components = torch.linalg.svd(vectors - vectors.mean(0), full_matrices=False).U[:, : settings.n_components]
    return list(rows), F.pad(components / components.std(), (0, 0, 1, 0)).numpy()


def fit_tagger(
    pages: Sequence[LabelledPage], words: list[str], vectors: Floats, others: Sequence[str], settings: TaggerSettings
) -> Fitted:
    """`others` are names of organisations to swap in."""
    by_page = [list(_passages(page)) for page in pages]
    passages = [passage for page in by_page for passage in page]
    spelled = [TOKEN.findall(name) for name in others]
    seen = [{word for passage in page for word, _ in passage} for page in by_page]
    traits = common(({trait for word in page for trait in traits_of(word)} for page in seen), settings.min_pages)
    rows_of = OrganisationTagger({}, traits, words).rows_of
    network = _Network(torch.from_numpy(vectors), len(traits), settings)

    orders = (torch.randperm(len(passages)) for _ in range(settings.epochs))
    batches = [batch.tolist() for order in orders for batch in order.split(settings.batch_size)]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=settings.weight_decay, fused=True)
    for step, batch in enumerate(batches):
        tagged = [pair for index in batch for pair in _swapped(passages[index], spelled, settings.swap_rate)]
        rows = torch.from_numpy(np.array([rows_of(word) for word, _ in tagged]))
        optimiser.param_groups[0]["lr"] = settings.learning_rate * min((step + 1) / _WARM_UP, 1 - step / len(batches))
        optimiser.zero_grad()
        F.cross_entropy(network(rows), torch.tensor([tag for _, tag in tagged])).backward()
        optimiser.step()
    weights = dict(network.state_dict())
    weights["vectors"] = network.vectors @ weights.pop("narrowing")
    return Fitted({name: tensor.half().numpy() for name, tensor in weights.items()}, traits)


def _tags(labelled: LabelledPage) -> NDArray[np.int64]:
    """For each character. Only organisations with a fact are labelled, so what looks like another is unknown."""
    text, tags = labelled.page.text, np.full(len(labelled.page.text), OUTSIDE)
    names = {label.organisation for label in labelled.labels if label.organisation}
    places = [
        found
        for name in sorted(names | {*(labelled.other_organisations or ())}, key=lambda name: (len(name), name))
        for found in re.finditer(
            r"(?<![\w@./])" + r"\s+".join(map(re.escape, name.removeprefix("The ").split())) + r"(?!\w)", text
        )
    ]
    if labelled.other_organisations is None:
        short = (found for found in re.finditer(r"\b[A-Z]\w+", text) if is_known(found[0]))
        for found in (*_MAY_BE_ONE.finditer(text), *_AFTER_AT.finditer(text), *short):
            tags[found.start() : found.end()] = _UNKNOWN
        for found in places:
            if says_its_kind(found[0]):  # the label is a whole name, so the words beside it are none of it
                tags[max(0, found.start() - _BESIDE) : found.end() + _BESIDE] = OUTSIDE
    for found in places:
        tags[found.start() : found.end()] = INSIDE
        tags[found.start()] = BEGIN
    return tags


def _passages(labelled: LabelledPage) -> Iterator[Tagged]:
    text, tags = labelled.page.text, _tags(labelled)
    for start, end in Reading(labelled.page, labelled.owner, labelled.citations, None).passages:
        tagged = [(token[0], int(tags[token.start()])) for token in TOKEN.finditer(text, start, end)]
        while tagged:
            cut = next((at for at in range(_PASSAGE, len(tagged)) if tagged[at][1] == OUTSIDE), len(tagged))
            passage, tagged = tagged[:cut], tagged[cut:]
            if any(tag == BEGIN for _, tag in passage) or random.random() < 0.4:
                yield [*passage, ("\n", OUTSIDE)]


def _swapped(passage: Tagged, names: Sequence[list[str]], rate: float) -> Iterator[tuple[str, int]]:
    is_swapped = False
    for word, tag in passage:
        if tag == BEGIN and (is_swapped := random.random() < rate):
            first, *others = random.choice(names)
            yield from ((first, BEGIN), *((other, INSIDE) for other in others))
        elif not (tag == INSIDE and is_swapped):
            yield word, tag
