"""Overlapped chunks (section 4.2.1) of several sequences that lie end to end."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from namerec_core.models.inputs import Ints, ranges


@dataclass(frozen=True)
class Chunks:
    """Chunks in order of `step`, then of falling sequence length.

    So the chunks of one step are adjacent, and the j-th of a step continues the j-th of the step
    before: a pass can advance through all sequences side by side.
    """

    items: Ints
    """(chunks, size): the item in each place; 0 in padding."""
    filled: NDArray[np.bool_]
    """(chunks, size): False in padding."""
    sequence: Ints
    """(chunks,): which sequence a chunk is from."""
    step: Ints
    """(chunks,): 0 for a sequence's first chunk."""
    overlap: Ints
    """(chunks,): how many items a chunk shares with each neighbour."""
    best_place: Ints
    """(items,): where, in `items.ravel()`, each item is farthest from a cut."""


def plan_chunks(lengths: Sequence[int], overlaps: Sequence[int], size: int) -> Chunks:
    length, overlap = np.array(lengths, np.int64), np.array(overlaps, np.int64)
    stride = size - overlap
    n_chunks = np.maximum(1, -((overlap - length) // stride))

    sequence = np.repeat(np.arange(len(length)), n_chunks)
    step = ranges(np.zeros_like(n_chunks), n_chunks)
    order = np.lexsort((sequence, -n_chunks[sequence], step))
    sequence, step = sequence[order], step[order]

    places = np.arange(size)
    in_sequence = (step * stride[sequence])[:, None] + places
    filled = in_sequence < length[sequence, None]
    items = np.where(filled, in_sequence + (length.cumsum() - length)[sequence, None], 0)

    # Neighbours split their overlap in the middle.
    keep_from = np.where(step == 0, 0, overlap[sequence] // 2)
    keep_to = np.where(step == n_chunks[sequence] - 1, size, (stride + overlap // 2)[sequence])
    kept = filled & (places >= keep_from[:, None]) & (places < keep_to[:, None])
    best_place = np.empty(length.sum(), np.int64)
    best_place[items[kept]] = np.flatnonzero(kept)
    return Chunks(items, filled, sequence, step, overlap[sequence], best_place)
