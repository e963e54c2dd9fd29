"""A profile -> the columns of `people` that say who it is."""

import math
from collections import Counter
from typing import Any

from namerec_core.facts.both_scripts import is_latin, is_read_backwards
from namerec_core.identity.lexicon import Lexicon
from namerec_core.identity.profile import Profile, Spelling
from namerec_core.names.person_name import LONE_INITIAL, person_name
from namerec_core.names.scripts import EAST_ASIAN

LEAST_PERSONHOOD = 0.3
"""Well under a half, as a lost person is worse than a row that a user can filter out."""
_LEAST_OF_ONE_WORD = 0.95
"""One word tells of nobody in particular, and mostly names a theorem or a prize."""
PERSONHOOD = {
    # As `features.FEATURES`.
    "the name model's confidence": 1,
    "share of words that are known names": 1,
    "is an author": 1,
    "has a whole name": 0,
}


def personhood_features(profile: Profile, lexicon: Lexicon, *, is_author: bool) -> list[float]:
    name, certainty = profile.name, min(max(profile.certainty, 0.01), 0.9999)
    words = name.given + name.family
    return [
        math.log(certainty / (1 - certainty)),
        lexicon.n_known_words(name) / (len(words) or 1),
        is_author,
        name.is_whole,
    ]


def is_listed(profile: Profile, personhood: float) -> bool:
    least = LEAST_PERSONHOOD if profile.name.is_whole else _LEAST_OF_ONE_WORD
    return personhood >= least or bool(profile.homepages)


def describe(profile: Profile) -> dict[str, Any]:
    best = _in_order(_best_spelling(profile), profile)
    parts = [part for part in best[1:] if part]
    variants: Counter[str] = Counter()
    for spelling, count in profile.spellings.items():
        variants[" ".join(spelling.text.split())] += count
    is_surname_first = EAST_ASIAN.match(best.text) and not any(dot in best.text for dot in "\u00b7\u30fb")
    return {
        "display_name": "".join(reversed(parts)) if is_surname_first else " ".join(parts),
        "first_name": best.first_name,
        "middle_name": best.middle_name,
        "last_name": best.last_name,
        "variants": sorted(variants, key=lambda text: (-variants[text], text)),
        "homepage_url": min(profile.homepages.values(), key=lambda url: (len(url), url), default=None),
        "orcid": profile.orcid,
        "n_pages": len({key.partition(" ")[0] for key in profile.members}),
        "affiliations": sorted(profile.affiliations),
        "sites": sorted(profile.homepages),
    }


def _best_spelling(profile: Profile) -> Spelling:
    """The fullest form of what they call themselves, read as most of their mentions are."""
    if len(profile.spellings) == 1:
        return next(iter(profile.spellings))
    names = {spelling: person_name(*spelling[1:]) for spelling in profile.spellings}
    own = {
        frozenset(name.given + name.family) for spelling, name in names.items() if spelling.text in profile.own_names
    }
    ending_in_initial = {spelling.text for spelling in names if LONE_INITIAL.fullmatch(spelling.last_name or "")}
    surnames: Counter[frozenset[str]] = Counter()
    for spelling, count in profile.spellings.items():
        surnames[frozenset(names[spelling].family)] += count

    def quality(spelling: Spelling) -> tuple[object, ...]:
        name, text = names[spelling], spelling.text
        has_usual_case = not (text.islower() or (spelling.last_name or "").isupper())
        full_first = bool(name.given) and len(name.given[0]) > 1
        full_last = text not in ending_in_initial
        form = name.is_whole, name.has_full_given, is_latin(name), full_first, full_last, has_usual_case
        reading = (
            frozenset(name.given + name.family) in own,
            surnames[frozenset(name.family)],
            text in profile.own_names,
        )
        return *form, *reading, profile.spellings[spelling], len(text), text, str(spelling)

    return max(profile.spellings, key=quality)


def _in_order(spelling: Spelling, profile: Profile) -> Spelling:
    """A single name is a last name, and a name in its own script says which word is the surname."""
    text, first, middle, last = spelling
    if not (first and last):
        return Spelling(text, None, None, " ".join(filter(None, spelling[1:])) or text)
    latin = person_name(first, middle, last)
    if is_latin(latin) and any(is_read_backwards(name, latin) for name in profile.names if not is_latin(name)):
        return Spelling(text, " ".join(filter(None, (middle, last))), None, first)
    return spelling
