"""How probable each pair is, given all the others. docs/linking.md has the reasoning."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from namerec_core.linking.entries import Kind
from namerec_core.linking.pairs import Pair, Spelled

_LEAST_SIZES = (1000, 5000, 5000)
"""By `Kind`. A small crawl is no random sample: it is of one community, with more namesakes than its size suggests."""
# What is believed of a list before it is seen, as so many rows.
_PRIOR_BY_KIND, _PRIOR_ABSENT, _PRIOR_BY_SPELLING = np.array([1.0, 0.7, 0.3]), 2.0, np.array([8.0, 1.5, 0.5])
_LEAST_STRANGERS = 0.001
"""However rare a name is, a relative may bear it, or the crawl may have joined two people."""
_SPLIT = 0.25
"""The odds that someone's mentions have been left as two people."""
_ROUNDS = 20


class Claim(NamedTuple):
    row: int
    pair: Pair
    n_rivals: int
    """Other people of the crawl, who are not this row, and of whom this person may be a part."""


class Chance(NamedTuple):
    probability: float
    """That the row is this person, rather than another or nobody."""
    uncontested: float
    """That no other row is."""
    sameness: float
    """That this person is also whichever other one the row may be."""


def chances(claims: Sequence[Claim], n_rows: int, sizes: Counter[Kind]) -> list[Chance]:
    """How much of the list is in the crawl, and how it spells names, is learned from the list itself, by EM."""
    if not claims:
        return []
    pairs, numbers = [claim.pair for claim in claims], dict[object, int]()
    row = np.array([claim.row for claim in claims])
    # Two rows may be one person, under a present and a former name.
    person = np.array([numbers.setdefault((x.person.id, x.name.block(0)), len(numbers)) for x in pairs])
    kind, spelled = np.array([(pair.person.kind, pair.spelled) for pair in pairs]).T
    namesakes, lift, most_odds = np.array([(pair.namesakes, pair.lift, pair.most_odds) for pair in pairs]).T
    crowd = np.maximum([sizes[one] for one in Kind], _LEAST_SIZES)[kind]
    strangers = (crowd * namesakes + _SPLIT * np.array([claim.n_rivals for claim in claims]) + _LEAST_STRANGERS) / lift

    probability, n_seen = np.zeros(len(claims)), 0
    for _ in range(_ROUNDS):
        by_kind = np.bincount(kind, probability, len(Kind)) + _PRIOR_BY_KIND
        by_spelling = np.bincount(spelled, probability, len(Spelled)) + _PRIOR_BY_SPELLING
        absent = n_seen - probability.sum() + _PRIOR_ABSENT
        odds = np.minimum(by_kind[kind] / absent * by_spelling[spelled] / by_spelling.sum() / strangers, most_odds)
        wish = odds / (1 + np.bincount(row, odds)[row] - odds)
        uncontested = 1 / (1 + np.bincount(person, wish)[person] - wish)
        odds *= uncontested
        probability, n_seen = odds / (1 + np.bincount(row, odds)[row]), n_rows
    sameness = _SPLIT * uncontested / (_SPLIT * uncontested + strangers)
    return list(map(Chance, probability.tolist(), uncontested.tolist(), sameness.tolist()))
