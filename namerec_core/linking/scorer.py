"""The identity scorer, asked about a name and its institutions alone, which is all that a list has."""

import math
from functools import cache, lru_cache
from statistics import median

from namerec_core.identity.features import Comparer, Summary
from namerec_core.identity.model import shipped_model
from namerec_core.identity.profile import SEED, Profile
from namerec_core.names.person_name import PersonName

_LEAST_PROBABILITY, _NAMES_SAMPLED = 1e-5, 300
_SHARE_OF_AN_INITIAL = 0.1


@lru_cache(maxsize=100_000)
def odds(a: PersonName, b: PersonName, at_a: tuple[str, ...] = (), at_b: tuple[str, ...] = ()) -> float:
    """That these are one person, if they are picked from all researchers."""
    model = shipped_model()
    profiles = (Profile({"": SEED}, {name}, affiliations=set(places)) for name, places in ((a, at_a), (b, at_b)))
    both = [Summary(profile, model.lexicon) for profile in profiles]
    [probability] = model.pairs([Comparer(both, model.lexicon).features(*both)])
    return max(probability, _LEAST_PROBABILITY) / max(1 - probability, _LEAST_PROBABILITY)


def share_of_namesakes(a: PersonName, b: PersonName) -> float:
    """The share of people whose name would fit `a` as well as `b` does."""
    in_full = a.has_full_given and b.has_full_given
    # The scorer hardly tells the commonest names from common ones, as it joins neither. The counts do.
    counted = math.exp(-min(map(shipped_model().lexicon.rarity, (a, b))))
    share = max(1 / (odds(a, b) * _population(in_full)), counted)
    some, others = a.given + a.family, b.given + b.family
    has_second_initial = not in_full and min(len(some), len(others)) > 2 and some[1][0] == others[1][0]
    return share * _SHARE_OF_AN_INITIAL if has_second_initial else share


@cache
def _population(in_full: bool) -> float:
    """How many people the scorer's odds assume. It is read off the model, and so follows a retraining."""
    lexicon, sizes = shipped_model().lexicon, []
    surnames = sorted(lexicon.surnames, key=lexicon.surnames.__getitem__)
    given = sorted((word for word in lexicon.given_names if len(word) > 2), key=lexicon.given_names.__getitem__)
    for n in range(_NAMES_SAMPLED):  # spread evenly over the logarithm of a word's rank, as people's names are
        family = (surnames[int(len(surnames) ** (n / _NAMES_SAMPLED))],)
        first = given[int(len(given) ** (n * 37 % _NAMES_SAMPLED / _NAMES_SAMPLED))]
        theirs = PersonName((first if in_full else first[0],), family)
        sizes.append(math.exp(lexicon.rarity(theirs)) / odds(PersonName((first,), family), theirs))
    return median(sizes)
