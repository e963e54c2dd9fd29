"""Fits the forests that score answers by their traits."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple

import lightgbm
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from namerec_core.facts.careers.forest import ALL_LEAVES, MOST_LEAVES
from namerec_core.training.careers.examples import Question
from namerec_core.training.careers.recipe import ForestSettings

Array = NDArray[Any]
Loss = Callable[[Array, Array, Array], tuple[Array, Array]]
"""From each answer's score, its label and its question's number, to the first and second derivatives."""


class Fitted(NamedTuple):
    weights: dict[str, Array]
    traits: list[str]


def one_is_right(scores: Array, labels: Array, questions: Array) -> tuple[Array, Array]:
    """An answer is to be picked, though several may be right."""
    powers = np.exp(scores, dtype=float)
    shares, of_right = _shares(powers, questions), _shares(powers * labels, questions)
    return shares - of_right, shares * (1 - shares)


def any_says_so(scores: Array, labels: Array, questions: Array) -> tuple[Array, Array]:
    """Something holds if one of the places that might say so does. The labels do not tell which."""
    powers = np.exp(scores, dtype=float)
    odds = np.bincount(questions, powers)[questions]
    shares, probabilities = powers / odds, odds / (1 + odds)
    return (probabilities - labels) * shares, probabilities * (1 - probabilities) * shares


def one_class(scores: Array, labels: Array, _: Array) -> tuple[Array, Array]:
    shares = np.exp(scores) / np.exp(scores).sum(1, keepdims=True)
    return shares - np.eye(scores.shape[1])[labels], shares * (1 - shares)


class _Table(NamedTuple):
    """A row for each answer. Column 0 is empty, and the others are the traits'."""

    traits: list[str]
    has: csr_matrix
    labels: Array
    questions: Array
    weights: Array

    def derivatives(self, loss: Loss, scores: Array) -> tuple[Array, Array]:
        first, second = loss(scores, self.labels, self.questions)
        return (first.T * self.weights).T, (second.T * self.weights).T


def fit_forest(
    pages: Sequence[tuple[Sequence[Question], float]], loss: Loss, settings: ForestSettings, n_outputs: int = 1
) -> Fitted:
    """`pages` are each one's questions and their weight."""
    return _boosted(_table_of(pages, settings.min_pages), loss, settings, n_outputs)


def _table_of(pages: Sequence[tuple[Sequence[Question], float]], min_pages: int) -> _Table:
    on_pages = (set(chain.from_iterable(one for question in page for one in question.answers)) for page, _ in pages)
    traits = common(on_pages, min_pages)
    columns = {trait: column for column, trait in enumerate(traits, 1)}
    asked = [(question, weight) for page, weight in pages for question in page]
    rows = [sorted(set(filter(None, map(columns.get, one)))) for question, _ in asked for one in question.answers]
    ends = np.cumsum([0, *map(len, rows)])
    has = csr_matrix((np.ones(ends[-1], np.float32), list(chain(*rows)), ends), (len(rows), len(traits) + 1))
    labels = np.array([label for question, _ in asked for label in question.labels], int)
    questions = np.repeat(np.arange(len(asked)), [len(question.answers) for question, _ in asked])
    return _Table(traits, has, labels, questions, np.array([weight for _, weight in asked])[questions])


def _boosted(table: _Table, loss: Loss, settings: ForestSettings, n_outputs: int) -> Fitted:
    options = {
        "objective": lambda scores, _: table.derivatives(loss, scores),
        "num_class": n_outputs,
        "num_leaves": settings.n_leaves,
        "learning_rate": settings.learning_rate,
        "feature_fraction": settings.trait_share,
        "min_data_in_leaf": settings.min_answers,
        "lambda_l2": settings.l2,
        "deterministic": True,
        "force_row_wise": True,
        "verbose": -1,
    }
    booster = lightgbm.train(options, lightgbm.Dataset(table.has, table.labels), settings.n_rounds)
    splits, values = _exported([tree["tree_structure"] for tree in booster.dump_model()["tree_info"]])
    used, places = np.unique(splits[:, 0], return_inverse=True)
    splits[:, 0] = places + 1
    tensors = {"splits": splits, "values": values.reshape(-1, n_outputs, MOST_LEAVES)}
    return Fitted(tensors, [table.traits[column - 1] for column in used])


def common(pages: Iterable[set[str]], min_pages: int) -> list[str]:
    counts = Counter(chain.from_iterable(pages))
    return sorted(trait for trait, count in counts.items() if count >= min_pages)


def _shares(values: Array, questions: Array) -> Array:
    shares: Array = values / np.bincount(questions, values)[questions]
    return shares


def _exported(trees: Sequence[dict[str, Any]]) -> tuple[Array, Array]:
    """An answer that has a split's trait goes right, and so cannot reach the leaves on its left."""
    splits, values = [], np.zeros((len(trees), MOST_LEAVES), np.float32)

    def walk(tree: int, node: dict[str, Any], first_leaf: int) -> int:
        if "leaf_value" in node:
            values[tree, first_leaf] = node["leaf_value"]
            return first_leaf + 1
        middle = walk(tree, node["left_child"], first_leaf)
        splits.append((node["split_feature"], tree, ALL_LEAVES - (2**middle - 2**first_leaf)))
        return walk(tree, node["right_child"], middle)

    for number, root in enumerate(trees):
        walk(number, root, 0)
    return np.array(splits, np.int32).reshape(-1, 3), values
