"""Which profiles of a block are compared: each with a bounded number of others, so that the cost is linear."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import chain, combinations, product

import numpy as np

from namerec_core.identity.features import Summary
from namerec_core.identity.fit import names_fit

Pair = tuple[int, int]

_ALL_PAIRS_UP_TO = 14
_NEIGHBOURS, _LARGEST = 3, 2
# In a block this large, one neighbour a clue has to do: the next round sees those of the merged profile.
_CROWD = 1_000
# Among more first names than this, an initial alone is not worth a look.
_MAX_NAMES = 30
_MAX_SUBJECTS = 600
# A co-author whom more profiles have is another "Y. Wang", and tells something only beside a first name.
_MAX_HOLDERS = 200


def candidate_pairs(block: Sequence[Summary]) -> set[Pair]:
    """Places in `block`, the lower first. The block has its largest profiles first."""
    if len(block) <= _ALL_PAIRS_UP_TO:
        return set(combinations(range(len(block)), 2))
    n_neighbours = _NEIGHBOURS if len(block) < _CROWD else 1
    holders, namesakes = defaultdict(list), defaultdict(list)
    for place, one in enumerate(block):
        namesakes[one.name].append(place)
        for clue in _clues(one):
            holders[clue].append(place)
    telling = (places for clue, places in holders.items() if 1 < len(places) <= _MAX_HOLDERS or type(clue) is tuple)
    pairs = {pair for places in telling for pair in _neighbours(places, n_neighbours)}
    for name, places in namesakes.items():
        if len(namesakes) <= _MAX_NAMES:
            fitting = (others for other, others in namesakes.items() if names_fit([name], [other]))
            pairs.update((a, b) for others in fitting for a in others[:_LARGEST] for b in places)
        if name.has_full_given or len(namesakes) <= _MAX_NAMES:
            pairs.update(_neighbours(places, n_neighbours))
            pairs.update(_near_in_subject(block, places[:_MAX_SUBJECTS], n_neighbours))
    return {(a, b) if a < b else (b, a) for a, b in pairs if a != b}


def _clues(one: Summary) -> Iterator[Hashable]:
    profile = one.profile
    yield from one.coauthors
    yield from ((clue,) for clue in (*profile.places, *profile.links))
    if one.first_name:
        clues: tuple[Hashable, ...] = (*one.coauthors, *one.institutions, *profile.venues)
        yield from ((one.first_name, clue) for clue in clues)


def _neighbours(places: Sequence[int], n_neighbours: int) -> Iterator[Pair]:
    """Each with the largest, and with those just before it."""
    steps = (zip(places, places[step:], strict=False) for step in range(1, n_neighbours + 1))
    return chain(product(places[:1], places[1:]), *steps)


def _near_in_subject(block: Sequence[Summary], places: Sequence[int], n_neighbours: int) -> Iterator[Pair]:
    known = {place: subject for place in places if (subject := block[place].subject) is not None}
    if len(known) > n_neighbours + 1:
        subjects, order = np.array(list(known.values()), np.float64), list(known)
        nearest = np.argsort(-(subjects @ subjects.T).round(6), kind="stable")[:, : n_neighbours + 1]
        yield from ((place, order[n]) for place, row in zip(order, nearest.tolist(), strict=True) for n in row)
