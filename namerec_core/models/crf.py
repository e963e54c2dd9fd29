"""Constrained CRF decoding and marginals, for many short runs of words at once.

`emissions` is (words, classes), with the runs end to end. `transitions` is (previous, following).
Class 0 stands before and after every run. Each loop takes step i of all runs together.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namerec_core.models.inputs import Ints
from namerec_core.names.labels import Span

Floats = NDArray[np.float64]

_TINY = np.finfo(np.float64).tiny


class Spans(NamedTuple):
    firsts: Ints
    lengths: Ints
    probabilities: Floats
    first_classes: Ints


def constrain(transitions: Floats, may_follow: Callable[[int, int], bool]) -> Floats:
    classes = range(len(transitions))
    return np.where([[may_follow(a, b) for b in classes] for a in classes], transitions, -np.inf)


def best_spans(emissions: Floats, lengths: Ints, transitions: Floats, places: Ints) -> Spans:
    """The spans on the best path. `places` has each class's `Span`."""
    path = best_path(emissions, lengths, transitions)
    firsts = np.flatnonzero(np.isin(places[path], (Span.BEGIN, Span.SINGLE)))
    lasts = np.flatnonzero(np.isin(places[path], (Span.END, Span.SINGLE)))

    # The probability of a span is the weight of all paths that give its words these classes.
    into, out = forward_backward(emissions, lengths, transitions)
    own = emissions[np.arange(len(path)), path]
    moves = transitions[np.roll(path, 1), path]
    moves[lengths.cumsum() - lengths] = 0
    along = (own + moves).cumsum()
    weights = into[firsts, path[firsts]] + own[firsts] + along[lasts] - along[firsts] + out[lasts, path[lasts]]
    return Spans(firsts, lasts - firsts + 1, np.exp(weights), path[firsts])


def best_path(emissions: Floats, lengths: Ints, transitions: Floats) -> Ints:
    """Viterbi: the class of each word on the best path through its run."""

    def best_move(scores: Floats) -> Floats:
        # Words last: numpy is slow along an axis as short as the classes.
        moved: Floats = (np.ascontiguousarray(scores.T)[:, None] + transitions[:, :, None]).max(0).T
        return moved

    best = _sweep(emissions, lengths, transitions[0], best_move) + emissions
    path = np.zeros(len(emissions), np.int64)
    lasts = lengths.cumsum() - 1
    for step, words in enumerate(_steps(lasts, lengths, -1)):
        following = path[words + 1] if step else np.zeros_like(words)
        path[words] = (best[words] + transitions.T[following]).argmax(1)
    return path


def forward_backward(emissions: Floats, lengths: Ints, transitions: Floats) -> tuple[Floats, Floats]:
    """The log-weight of all paths into each word and class, and out of it, without its own emission.

    They are normalised: `exp(into + emissions + out)` is the marginal probability.
    """
    into = _sweep(emissions, lengths, transitions[0], partial(_log_product, np.exp(transitions)))
    out = _sweep(emissions[::-1], lengths[::-1], transitions[:, 0], partial(_log_product, np.exp(transitions.T)))[::-1]
    return into - _log_product(np.ones((len(transitions), 1)), into + emissions + out), out


def marginals(emissions: Floats, lengths: Ints, transitions: Floats) -> Floats:
    into, out = forward_backward(emissions, lengths, transitions)
    probabilities: Floats = np.exp(into + emissions + out)
    return probabilities


def _log_product(weights: Floats, scores: Floats) -> Floats:
    """log(exp(scores) @ weights), which is several times as fast as `logaddexp`."""
    top = np.ascontiguousarray(scores.T).max(0)[:, None]
    product: Floats = np.log(np.exp(scores - top) @ weights + _TINY) + top
    return product


def _sweep(emissions: Floats, lengths: Ints, opening: Floats, move: Callable[[Floats], Floats]) -> Floats:
    into = np.empty_like(emissions)
    for step, words in enumerate(_steps(lengths.cumsum() - lengths, lengths, 1)):
        into[words] = move(into[words - 1] + emissions[words - 1]) if step else opening
    return into


def _steps(origins: Ints, lengths: Ints, direction: int) -> list[Ints]:
    """For each step, the word that every run which is long enough has reached."""
    origins = origins[np.argsort(-lengths, kind="stable")]
    n_longer = len(lengths) - np.bincount(lengths).cumsum()[:-1]
    return [origins[:n] + direction * step for step, n in enumerate(n_longer)]
