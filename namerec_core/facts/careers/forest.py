"""Boosted trees over traits that an answer has or lacks."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from namerec_core.facts.careers.organisations import Floats
from namerec_core.facts.careers.traits import Traits

MOST_LEAVES = 31
ALL_LEAVES = 2**MOST_LEAVES - 1


class Forest:
    """Each trait rules out some leaves of each tree, and the first leaf that is left is the one reached.

    So no tree is walked (QuickScorer; Lucchese et al. 2015). `splits` has a trait, a tree and the leaves that it leaves
    in each row, and `values` is (rounds, outputs, leaves).
    """

    def __init__(self, weights: Mapping[str, NDArray[Any]], traits: Sequence[str]) -> None:
        n_rounds, self._n_outputs, _ = weights["values"].shape
        self._values = weights["values"].astype(np.float32).ravel()
        self._first_leaves = np.arange(n_rounds * self._n_outputs) * MOST_LEAVES
        self._rows = {trait: row for row, trait in enumerate(traits, 1)}
        self._leaves_left = np.full((len(traits) + 1, len(self._first_leaves)), ALL_LEAVES, np.int32)
        rows, trees, leaves = weights["splits"].T
        np.bitwise_and.at(self._leaves_left, (rows, trees), leaves)

    def scores(self, answers: Sequence[Traits], shared: Sequence[str] = ()) -> Floats:
        """(answers, outputs)."""
        if not answers:
            return np.empty((0, self._n_outputs), np.float32)
        left = np.array([self._left_by(traits) for traits in answers]) & self._left_by(shared)
        reached = np.bitwise_count((left & -left) - 1) + self._first_leaves
        scores: Floats = self._values.take(reached).reshape(len(answers), -1, self._n_outputs).sum(1)
        return scores

    def _left_by(self, traits: Sequence[str]) -> NDArray[np.int32]:
        rows = [0, *filter(None, map(self._rows.get, traits))]
        left: NDArray[np.int32] = np.bitwise_and.reduce(self._leaves_left.take(rows, 0))
        return left
