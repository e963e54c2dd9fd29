"""Whether two people's names allow them to be one."""

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import permutations

from namerec_core.facts.both_scripts import is_latin
from namerec_core.identity.lexicon import Lexicon
from namerec_core.identity.profile import Profile, Reason, fullest, merge
from namerec_core.names.person_name import N_BLOCKINGS, PersonName, all_compatible, compatible

# Beyond this many people who might be meant, none is guessed.
_MAX_CANDIDATES = 100
_MAX_WORDS = 5


def names_fit(some: Collection[PersonName], others: Collection[PersonName], variants: Lexicon | None = None) -> bool:
    """Every name must fit every other, so an initial never bridges two full names.

    Someone who is known to have two names, a former one or one in another script, fits by either.
    With `variants`, Tim fits Timothy too.
    """
    return some == others or _all_fit(frozenset(some), frozenset(others), variants)


@lru_cache(maxsize=200_000)
def _all_fit(some: frozenset[PersonName], others: frozenset[PersonName], variants: Lexicon | None) -> bool:
    def fit(a: PersonName, b: PersonName) -> bool:
        return _fit(a, b) or bool(variants and variants.are_variants(a, b))

    def fits_by_another_name(a: PersonName, own: Collection[PersonName], b: PersonName) -> bool:
        return any(x is not a and fit(x, b) and (not _fit(a, x) or _abbreviates(a, x)) for x in own)

    if all(
        fit(a, b) or fits_by_another_name(a, some, b) or fits_by_another_name(b, others, a)
        for a in some
        for b in others
    ):
        return True
    has_double_surname = any(len(name.family) > 1 or len(name.given) > 1 for name in some | others)
    return has_double_surname and all(name.is_whole for name in some | others) and all_compatible(some, others)


@lru_cache(maxsize=200_000)
def _fit(a: PersonName, b: PersonName) -> bool:
    if a == b or not (a.is_whole and b.is_whole):
        return a == b
    return compatible(a, b) or (a.has_full_given and b.has_full_given and compatible(as_called(a), as_called(b)))


def _abbreviates(short: PersonName, full: PersonName) -> bool:
    """Then it says nothing more: "Z. Xiao" does not keep "Zhou Xiao" from "Xiao Zhou"."""
    return short.family == full.family and short.given == tuple(word[0] for word in full.given[: len(short.given)])


def as_called(name: PersonName) -> PersonName:
    """ "J. Angus Webb" goes by Angus."""
    goes_by_middle_name = len(name.given) > 1 and len(name.given[0]) == 1 and len(name.given[1]) > 2
    return PersonName(name.given[1:], name.family) if goes_by_middle_name else name


def blocks_of(profile: Profile) -> Sequence[str]:
    """Someone with a former name, one in another script or a middle name that they go by has that in the second."""
    return _blocks(frozenset(profile.names))


@lru_cache(maxsize=100_000)
def _blocks(names: frozenset[PersonName]) -> Sequence[str]:
    blocks = [fullest(names).block(way) for way in range(N_BLOCKINGS)]
    if others := [name for name in map(as_called, names) if name.block(0) not in blocks]:
        blocks[1] = max(others, key=lambda other: other.fullness).block(0)
    return blocks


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
    distinct = {profile.current if profile.successor else profile for profile in profiles}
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
