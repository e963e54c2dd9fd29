"""The network's answers for each token -> a page's entries, each with one title and one venue at most."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namerec_core.facts.citations.tokens import Mask
from namerec_core.models.citations.scheme import Field, Floats, Place
from namerec_core.models.crf import best_path, constrain
from namerec_core.models.probabilities import sigmoid

# The states of a line. A line that opens an entry, or goes on with one, may be where its title starts.
_OUTSIDE, _OPENS, _OPENS_WITH_TITLE, _BEFORE_TITLE, _TITLE, _AFTER_TITLE = range(6)
_UNTITLED = (_OPENS, _BEFORE_TITLE)
_LEAST_PROBABILITY = 1e-4
# The tokens of a title are no independent witnesses, so each counts for less than its edges do.
_WEIGHT_OF_INSIDE = 0.5


class Answers(NamedTuple):
    """One row for each token."""

    places: Floats
    """Probabilities."""
    fields: Floats
    """Logits."""
    kinds: Floats
    """Probabilities."""


class Stretch(NamedTuple):
    first: int
    end: int
    probability: float


class Entry(NamedTuple):
    """In tokens."""

    first: int
    end: int
    title: Stretch | None
    venue: Stretch | None
    probability: float
    """That it is a reference, with this title."""


def _may_follow(previous: int, state: int) -> bool:
    if state in (_BEFORE_TITLE, _TITLE):
        return previous in _UNTITLED
    return state != _AFTER_TITLE or previous not in (_OUTSIDE, *_UNTITLED)


_TRANSITIONS = constrain(np.zeros((6, 6)), _may_follow)


def entries_of(answers: Answers, starts_line: Mask) -> Iterator[Entry]:
    done = 0
    for first, end in _extents(answers, starts_line):
        title, venue = (_best_stretch(answers.fields, field, first, end) for field in (Field.TITLE, Field.VENUE))
        core = slice(title.first, title.end) if title else slice(first, end)
        if not title and starts_line[done:first].any():
            # A line above that may be a title is likelier to be that than a heading over a reference without one.
            above = done + int(np.flatnonzero(starts_line[done:first])[-1])
            if title := _best_stretch(answers.fields, Field.TITLE, above, first):
                first = above
        done = end
        if title and venue and venue.first < title.end and title.first < venue.end:
            venue = _best_stretch(answers.fields, Field.VENUE, title.end, end)
        is_reference = 1 - answers.places[core, Place.OUTSIDE].mean()
        is_title = title.probability if title else 1 - sigmoid(answers.fields[core, Field.TITLE].max())
        yield Entry(first, end, title, venue, float(is_reference * is_title))


def _extents(answers: Answers, starts_line: Mask) -> Iterator[tuple[int, int]]:
    """The likeliest way to part the lines into entries. Where an entry surely starts within a line, a new one does."""
    outside, begins, inside = answers.places.T
    firsts = np.flatnonzero(starts_line | (begins > 0.5))
    edges = np.append(firsts, len(starts_line))
    is_outside = np.add.reduceat(outside, firsts) / np.diff(edges)
    opens = begins[firsts] / (begins[firsts] + inside[firsts] + 1e-9)
    titled = sigmoid(np.maximum.reduceat(answers.fields[:, Field.TITLE_START], firsts))

    def log(probability: NDArray[np.floating]) -> NDArray[np.floating]:
        return np.asarray(np.log(probability.clip(min=_LEAST_PROBABILITY)))

    opening, going_on = (log(1 - is_outside) + log(share) for share in (opens, 1 - opens))
    has, lacks = log(titled), log(1 - titled)
    states = [log(is_outside) + lacks, opening + lacks, opening + has, going_on + lacks, going_on + has]
    emissions = np.stack([*states, going_on + lacks], 1, dtype=np.float64)
    path = best_path(emissions, np.array([len(firsts)]), _TRANSITIONS)
    cuts = np.append(np.flatnonzero(path < _BEFORE_TITLE), len(path))
    return ((int(edges[a]), int(edges[b])) for a, b in pairwise(cuts) if path[a] != _OUTSIDE)


def _best_stretch(fields: Floats, field: Field, first: int, end: int) -> Stretch | None:
    """The tokens that best start, fill and end the field; None if they are likely not to be it."""
    if first == end:
        return None
    inside, starts, ends = fields[first:end, field : field + 3].T.astype(np.float64)
    so_far = _WEIGHT_OF_INSIDE * inside.cumsum()
    opening, closing = starts - so_far + _WEIGHT_OF_INSIDE * inside, ends + so_far
    last = int((np.maximum.accumulate(opening) + closing).argmax())
    start = int(opening[: last + 1].argmax())
    if inside[start : last + 1].mean() < -0.5:
        return None
    all_stretches = np.logaddexp.reduce(np.logaddexp.accumulate(opening) + closing)
    share = np.exp(opening[start] + closing[last] - all_stretches)
    return Stretch(first + start, first + last + 1, float(share * sigmoid(inside[start : last + 1].mean())))
