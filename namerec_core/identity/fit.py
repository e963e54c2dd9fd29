"""Whether two people's names allow them to be one."""

from collections.abc import Collection, Iterable
from itertools import permutations

from namerec_core.facts.both_scripts import is_latin
from namerec_core.identity.lexicon import Lexicon
from namerec_core.identity.profile import Profile, Reason, merge
from namerec_core.names.person_name import PersonName, all_compatible, compatible

# Beyond this many people who might be meant, none is guessed.
_MAX_CANDIDATES = 100
_MAX_WORDS = 5


def names_fit(some: Collection[PersonName], others: Collection[PersonName], variants: Lexicon | None = None) -> bool:
    """Every name must fit every other, so an initial never bridges two full names.

    Someone who is known to have two names, a former one or one in another script, fits by either.
    With `variants`, Tim fits Timothy too.
    """

    def fit(a: PersonName, b: PersonName) -> bool:
        return _fit(a, b) or bool(variants and variants.are_variants(a, b))

    def fits_by_another_name(a: PersonName, own: Collection[PersonName], b: PersonName) -> bool:
        return any(not _fit(a, other) and fit(other, b) for other in own)

    if len(some) == len(others) == 1:
        return fit(*some, *others)
    return all(
        fit(a, b) or fits_by_another_name(a, some, b) or fits_by_another_name(b, others, a)
        for a in some
        for b in others
    ) or (all(name.is_whole for name in (*some, *others)) and all_compatible(some, others))


def _fit(a: PersonName, b: PersonName) -> bool:
    return a == b or (a.is_whole and b.is_whole and compatible(a, b))


def may_be(a: Profile, b: Profile, variants: Lexicon | None = None) -> bool:
    return names_fit(a.names, b.names, variants) and not a.is_rival_of(b)


def resemble(a: PersonName, b: PersonName, lexicon: Lexicon) -> bool:
    """Looser than fitting, for a site's owner: the words may have been taken for the wrong parts of the name."""
    if _fit(a, b) or lexicon.are_variants(a, b):
        return True
    short, long = sorted((a.given + a.family, b.given + b.family), key=len)
    if is_latin(a) != is_latin(b) or len(long) > _MAX_WORDS or not any(len(x) > 1 and x in long for x in short):
        return False
    return any(
        all(x == y or (x[0] == y[0] and 1 in (len(x), len(y))) for x, y in zip(short, words, strict=True))
        for words in permutations(long, len(short))
    )


def join_fitting(profiles: Iterable[Profile], reason: Reason, variants: Lexicon | None = None) -> None:
    """Merge profiles that share some evidence, the fullest names first. One that fits two people joins neither."""
    distinct = dict.fromkeys(profile.current for profile in profiles)
    if len(distinct) < 2:
        return
    people: list[Profile] = []
    for profile in sorted(distinct, key=lambda profile: (profile.name.fullness, profile.seed), reverse=True):
        fitting = [person for person in people if may_be(person, profile, variants)]
        if len(fitting) > 1:
            fitting = [person for person in fitting if profile.names <= person.names]
        if len(fitting) == 1:
            people[people.index(fitting[0])] = merge(fitting[0], profile, reason)
        elif len(people) < _MAX_CANDIDATES:
            people.append(profile)
