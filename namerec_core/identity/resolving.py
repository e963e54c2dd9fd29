"""Which profiles of a block, from any sites, are one person. A wrong merge is worse than a missed one."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence, Set
from itertools import combinations
from typing import TypeVar

from namerec_core.identity.profile import Profile, Reason, join_compatible, merge, remaining
from namerec_core.names.name import fold
from namerec_core.names.person_name import ANY_ORDER, PersonName

K = TypeVar("K", bound=Hashable)

# A profile is compared with this many of those that share a co-author, which keeps a huge block linear.
_NEIGHBOURS = 8
_MAX_NAMESAKES_COMPARED = 400
# The figures below were chosen on the tuning half of benchmarks/graph/namesakes.py.
_SAME_INSTITUTION, _SAME_FIELD = 0.55, 0.14
_WORDS_IN_COMMON = 2
_COMMON_COAUTHOR = 0.5
_CAUTION_EXPONENT, _CAUTION_IF_CROWDED = 0.15, 1.6
# For each pair of co-authors with crowded surnames; chosen on the tuning seeds of benchmarks/graph/edges.py.
_SHARED_BY_CHANCE = 0.002
_GENERIC_WORDS = frozenset(
    """
    and at center centre college computer de department dept di division engineering faculty for in inst institute lab
    laboratory of research school science sciences technology the univ universidad universita universitat universite
    university
    """.split()
)


def resolve(profiles: Sequence[Profile]) -> list[Profile]:
    """The strongest evidence goes first. The result does not depend on the order of the profiles."""
    if len(profiles) < 2:
        return list(profiles)
    profiles = sorted(profiles, key=lambda profile: (profile.name, profile.seed))
    for orcid, holders in _holders(profiles, lambda profile: filter(None, [profile.orcid])):
        join_compatible(holders, Reason("orcid", orcid))
    for work, holders in _holders(profiles, lambda profile: profile.works):
        join_compatible(holders, Reason("shared_work", holders[0].works[work]))
    for kin, holders in _holders(profiles, lambda profile: profile.kin):
        join_compatible(holders, Reason(kin.partition(" ")[0]))
    n_people = len(profiles := remaining(profiles))
    _join_by_coauthors(profiles)
    for _, namesakes in _holders(profiles, _full_names):
        _join_namesakes(namesakes)
    if len(remaining(profiles)) < n_people:
        _join_by_coauthors(profiles)
    return remaining(profiles)


def institution_words(affiliation: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W\d]{2,}", fold(affiliation))) - _GENERIC_WORDS


def _holders(profiles: Sequence[Profile], keys: Callable[[Profile], Iterable[K]]) -> list[tuple[K, list[Profile]]]:
    """For each key that several profiles have, those profiles."""
    found = defaultdict(list)
    for profile in remaining(profiles):
        for key in keys(profile):
            found[key].append(profile)
    return sorted(((key, holders) for key, holders in found.items() if len(holders) > 1), key=lambda pair: str(pair[0]))


def _full_names(profile: Profile) -> set[str]:
    names = (name for name in profile.names if name.has_full_given)
    return {
        PersonName(tuple(word for word in name.given if len(word) > 1), name.family).block(ANY_ORDER) for name in names
    } | {f"{name.given[0]} {word}" for name in profile.names if name.is_rare for word in name.family}


def _join_by_coauthors(profiles: Sequence[Profile]) -> None:
    if len(profiles := remaining(profiles)) < 2:
        return
    weights = {profile: _coauthor_weights(profile) for profile in profiles}
    shared: dict[tuple[Profile, Profile], list[str]] = defaultdict(list)
    for coauthor, holders in _holders(profiles, weights.__getitem__):
        for pair in _neighbours(holders):
            shared[pair].append(coauthor)
    n_crowded = {profile: sum(name.has_crowded_surname for name in profile.coauthors) for profile in weights}

    def beyond_chance(a: Profile, b: Profile, coauthors: list[str]) -> float:
        """Two long lists of co-authors share a "Y. Zhang" and a "J. Li" anyway."""
        chance = _SHARED_BY_CHANCE * n_crowded[a] * n_crowded[b] if _say_little(a.name, b.name) else 0
        shares = [weights[a][coauthor] for coauthor in coauthors]
        return max(sum(shares) - chance, shares.count(1))

    scored = [(beyond_chance(a, b, names), a, b) for (a, b), names in shared.items()]
    for score, a, b in sorted((entry for entry in scored if entry[0] >= _COMMON_COAUTHOR), key=lambda entry: -entry[0]):
        one, other = a.current, b.current
        if one is not other and score >= _coauthors_needed(one, other) and one.may_be(other):
            merge(one, other, Reason("shared_coauthors", ", ".join(shared[a, b][:3])))


def _coauthor_weights(profile: Profile) -> dict[str, float]:
    """To have worked with a "Y. Wang" says little; with "Yifan Wang" or "Y. Okafor", enough."""
    weights = {}
    for name in profile.coauthors:
        is_common = name.has_common_surname
        weights[name.block(0)] = _COMMON_COAUTHOR if is_common else 1.0
        if is_common and name.has_full_given:
            weights[name.block(ANY_ORDER)] = 1 - _COMMON_COAUTHOR
    return weights


def _say_little(a: PersonName, b: PersonName) -> bool:
    return a.has_common_surname and not (a.has_full_given and b.has_full_given)


def _coauthors_needed(a: Profile, b: Profile) -> float:
    if a.homepages and b.homepages:  # one person's two homepages would have shared a work
        return 2
    if _say_little(a.name, b.name):
        return 1.5 if a.name.has_crowded_surname else 1
    return 1 if a.name.has_crowded_surname else _COMMON_COAUTHOR


def _neighbours(profiles: Sequence[Profile]) -> Iterator[tuple[Profile, Profile]]:
    for number, profile in enumerate(profiles):
        yield from ((profile, other) for other in profiles[number + 1 : number + 1 + _NEIGHBOURS])


def _join_namesakes(profiles: Sequence[Profile]) -> None:
    """Profiles with one full name."""
    people = list(dict.fromkeys(profile.current for profile in profiles))
    # Two homepages with different publications show that even a rare name has two bearers.
    n_owners = sum(bool(person.homepages and person.works) for person in people)
    if n_owners < 2:
        join_compatible((person for person in people if person.name.is_rare), Reason("rare_name"))
    if 1 < len(people := remaining(people)) <= _MAX_NAMESAKES_COMPARED:
        # The more namesakes there are, the likelier two of them are alike by chance.
        caution = (len(people) / 10) ** _CAUTION_EXPONENT * (
            _CAUTION_IF_CROWDED if people[0].name.has_crowded_surname else 1
        )
        _join_alike(people, _institutions, min(0.9, _SAME_INSTITUTION * caution), "same_institution")
        _join_alike(remaining(people), lambda person: [person.topics], _SAME_FIELD * caution, "same_topics")


def _institutions(person: Profile) -> list[Set[str]]:
    return list(map(institution_words, sorted(person.affiliations)))


def _join_alike(people: Sequence[Profile], bags: Callable[[Profile], list[Set[str]]], least: float, kind: str) -> None:
    """Namesakes who share many words that the other namesakes do not use, by the cosine of their best two bags."""
    owned = [(person, bag) for person in people for bag in bags(person) if bag]
    counts = Counter(word for person in people for word in set().union(*bags(person)))
    weight = {word: math.log(1 + (10 + len(people)) / count) for word, count in counts.items()}
    sizes = [math.sqrt(math.fsum(map(weight.__getitem__, bag))) for _, bag in owned]
    alike = []
    for ((a, some), a_size), ((b, others), b_size) in combinations(zip(owned, sizes, strict=True), 2):
        if a is not b and len(common := some & others) >= min(_WORDS_IN_COMMON, len(some), len(others)):
            alike.append((math.fsum(map(weight.__getitem__, common)) / (a_size * b_size), a, b, common))
    for _, a, b, common in sorted((pair for pair in alike if pair[0] >= least), key=lambda pair: -pair[0]):
        one, other = a.current, b.current
        if one is not other and not (one.homepages and other.homepages) and one.may_be(other):
            merge(one, other, Reason(kind, ", ".join(sorted(common)[:5])))
