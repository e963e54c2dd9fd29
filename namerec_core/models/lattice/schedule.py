"""Lays out a batch so that the LSTM takes step t of every sentence, in both directions, at once.

The rows of a step are the sentences that are still running, longest first: rightward, then leftward.
Characters and matches count twice here, first for the rightward pass and then for the leftward one.
"""

from dataclasses import dataclass

import numpy as np

from namerec_core.models.inputs import Ints, ranges
from namerec_core.models.lattice.lexicon import MAX_WORD_LENGTH, Matches


@dataclass(frozen=True)
class Schedule:
    n_running: list[int]
    """Sentences, for each step."""
    character_places: Ints
    """Where each character is among the rows of all steps."""
    departures: Ints
    """The matches by the step of their second character, and then by length."""
    departure_rows: Ints
    n_departures: list[list[int]]
    """For each step, and each length from 2."""
    arrival_rows: Ints
    """Of the matches by the step of their last character, and then by length."""
    arrival_directions: Ints
    n_arrivals: list[int]


def plan(lengths: Ints, matches: Matches) -> Schedule:
    n_running = len(lengths) - np.bincount(lengths).cumsum()[:-1]
    rank = np.repeat(np.argsort(-lengths, kind="stable").argsort(), lengths)
    rightward = ranges(np.zeros_like(lengths), lengths)
    leftward = np.repeat(lengths, lengths) - 1 - rightward
    steps = np.concatenate([rightward, leftward])
    rows = np.concatenate([rank, rank + n_running[leftward]])

    firsts, lasts, shift = matches.firsts, matches.firsts + matches.lengths - 1, len(rank)
    seconds = np.concatenate([firsts + 1, shift + lasts - 1])
    ends = np.concatenate([lasts, shift + firsts])
    n_lengths, sizes = MAX_WORD_LENGTH - 1, np.tile(matches.lengths - 2, 2)
    departs, arrives = steps[seconds] * n_lengths + sizes, steps[ends] * n_lengths + sizes
    departures, arrivals = departs.argsort(kind="stable"), arrives.argsort(kind="stable")
    return Schedule(
        n_running=n_running.tolist(),
        character_places=2 * (n_running.cumsum() - n_running)[steps] + rows,
        departures=departures,
        departure_rows=rows[seconds[departures]],
        n_departures=np.bincount(departs, minlength=len(n_running) * n_lengths).reshape(-1, n_lengths).tolist(),
        arrival_rows=rows[ends[arrivals]],
        arrival_directions=(arrivals >= len(firsts)).astype(np.int64),
        n_arrivals=np.bincount(steps[ends], minlength=len(n_running)).tolist(),
    )
