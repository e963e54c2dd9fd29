"""Which profiles of a block are compared: each with a bounded number of others, so that the cost is linear."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations

import numpy as np

from namerec_core.identity.features import Summary
from namerec_core.identity.fit import names_fit

Pair = tuple[int, int]

_ALL_PAIRS_UP_TO = 14
_NEIGHBOURS, _LARGEST = 3, 2
# Among more first names than this, an initial alone is not worth a look.
_MAX_NAMES = 30
_MAX_SUBJECTS = 600


def candidate_pairs(block: Sequence[Summary]) -> set[Pair]:
    """Places in `block`, the lower first. The block has its largest profiles first."""
    if len(block) <= _ALL_PAIRS_UP_TO:
        return set(combinations(range(len(block)), 2))
    holders, namesakes = defaultdict(list), defaultdict(list)
    for place, one in enumerate(block):
        namesakes[one.name].append(place)
        for clue in _clues(one):
            holders[clue].append(place)
    pairs = {pair for places in holders.values() if len(places) > 1 for pair in _neighbours(places)}
    for name, places in namesakes.items():
        if len(namesakes) <= _MAX_NAMES:
            fitting = (others for other, others in namesakes.items() if names_fit([name], [other]))
            pairs.update((a, b) for others in fitting for a in others[:_LARGEST] for b in places)
        if name.has_full_given or len(namesakes) <= _MAX_NAMES:
            pairs.update(_neighbours(places), _near_in_subject(block, places[:_MAX_SUBJECTS]))
    return {(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]}


def _clues(one: Summary) -> Iterator[Hashable]:
    profile = one.profile
    yield from (*one.coauthors, *profile.places, *profile.links)
    if one.first_name:
        clues: tuple[Hashable, ...] = (*one.coauthors, *one.institutions, *profile.venues)
        yield from ((one.first_name, clue) for clue in clues)


def _neighbours(places: Sequence[int]) -> Iterator[Pair]:
    for n, place in enumerate(places):
        yield from ((other, place) for other in (places[0], *places[max(0, n - _NEIGHBOURS) : n]))


def _near_in_subject(block: Sequence[Summary], places: Sequence[int]) -> Iterator[Pair]:
    known = {place: subject for place in places if (subject := block[place].subject) is not None}
    if len(known) > _NEIGHBOURS + 1:
        subjects, order = np.array(list(known.values()), np.float64), list(known)
        nearest = np.argsort(-(subjects @ subjects.T).round(6), kind="stable")[:, : _NEIGHBOURS + 1]
        yield from ((place, order[n]) for place, row in zip(order, nearest.tolist(), strict=True) for n in row)
