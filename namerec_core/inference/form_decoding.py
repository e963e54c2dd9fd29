"""Splits names into first, middle and last, in one of the two orders that names are written in."""

from itertools import pairwise

import numpy as np

from namerec_core.models.crf import Floats, best_path, constrain, marginals
from namerec_core.models.inputs import Ints
from namerec_core.names.labels import FORMS, NAME_ORDERS, part_may_follow

# A state is a form class within one order; state 0 is outside the name.
_STATES = [(None, None), *((order, part) for order in NAME_ORDERS for part, _ in FORMS)]
_FORM_OF_STATE = np.array([0, *range(1, 1 + len(FORMS)), *range(1, 1 + len(FORMS))])
_IS_OPENING_PART = np.array([order is not None and part == order[0] for order, part in _STATES])
# Several words that are all first names, or all last names, are rare; words scored one by one cannot know.
_ONE_PART_PENALTY = 2.0


class FormDecoder:
    def __init__(self, transitions: Floats) -> None:
        self._transitions = constrain(transitions[np.ix_(_FORM_OF_STATE, _FORM_OF_STATE)], _may_follow)

    def forms(self, scores: Floats, lengths: Ints) -> list[list[int]]:
        """(words of all names, form classes) -> for each name, the form class of each word."""
        path = _FORM_OF_STATE[best_path(_by_state(scores, lengths), lengths, self._transitions)].tolist()
        return [path[start:end] for start, end in pairwise([0, *lengths.cumsum().tolist()])]

    def sureness(self, scores: Floats, lengths: Ints) -> Floats:
        """For each word, the probability of its likeliest form."""
        in_orders = marginals(_by_state(scores, lengths), lengths, self._transitions)[:, 1:]
        likeliest: Floats = in_orders.reshape(-1, len(NAME_ORDERS), len(FORMS)).sum(1).max(1)
        return likeliest


def _by_state(scores: Floats, lengths: Ints) -> Floats:
    scores = scores[:, _FORM_OF_STATE]
    scores[:, 0] = -np.inf
    scores[lengths.cumsum()[lengths > 1] - 1] -= _ONE_PART_PENALTY * _IS_OPENING_PART
    return scores


def _may_follow(previous: int, following: int) -> bool:
    (order_before, before), (order_after, after) = _STATES[previous], _STATES[following]
    order = order_before or order_after
    return order is not None and order_after in (order, None) and part_may_follow(order, before, after)
