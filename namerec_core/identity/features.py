"""What two profiles have in common, as the numbers that the scorer reads and as words for the user."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence, Set
from functools import lru_cache
from typing import NamedTuple

from namerec_core.identity.evidence import CIRCLE_BITS, LAST_RANK, institution_words
from namerec_core.identity.fit import names_fit
from namerec_core.identity.lexicon import Lexicon
from namerec_core.identity.profile import Profile
from namerec_core.names.person_name import PersonName

FEATURES = {
    # Each with the way in which it may move the score. 0 lets training decide.
    "surname rarity": 1,
    "rarity of the first name that both have": 1,
    "both have a full first name": 0,
    "either has a full first name": 0,
    "middle names agree": 1,
    "the names are variants": -1,
    "other first names that the initial fits": -1,
    "profiles that may be meant": 0,
    "their share of those profiles' works": 1,
    "shared co-authors": 1,
    "surprise of the shared co-authors": 1,
    "surprise of the rarest": 1,
    "share of the shorter list of co-authors": 1,
    "names that their sites share": 1,
    "both have subjects": 0,
    "similarity of subjects": 1,
    "share of title words": 1,
    "rarity of the shared title words": 1,
    "both have venues": 0,
    "share of venues": 1,
    "share of the venues' words": 1,
    "both have institutions": 0,
    "similarity of institutions": 1,
    "rarity of the institutions' shared words": 1,
    "years between them": -1,
    "distance of their places in lists of authors": -1,
    "the later of those places": 0,
    "on one site": 1,
    "other first names with that initial on their sites": -1,
    "links to one address": 1,
    "owners": 0,
    "works of the one with fewer": 0,
    "works of the other": 0,
    "co-authors of the one with fewer": 0,
    "co-authors of the other": 0,
}
_MAX_INSTITUTIONS = 6
_COMMON_WORD = 6.0
_SAME_INSTITUTION = 0.5
_ONLY_AN_INITIAL = {""}
_NO_WORDS: frozenset[str] = frozenset()


class Summary:
    """A profile in the form in which it is quick to compare. It does not follow a merge."""

    def __init__(self, profile: Profile, lexicon: Lexicon) -> None:
        self.profile, self.name = profile, profile.name
        self.first_name = _first_name(self.name)
        self.coauthors: dict[str, set[str]] = defaultdict(set)
        """The first names in each block; "" for an initial."""
        for key in profile.coauthors:
            block, _, given = key.rpartition(" ")
            self.coauthors[block].add(given)
        self.venue_words = {word for venue in profile.venues for word in venue.split()}
        self.subject = lexicon.subject(profile.topics | self.venue_words)
        self.institutions = list(filter(None, map(institution_words, sorted(profile.affiliations))))[:_MAX_INSTITUTIONS]
        self.years = sorted(profile.years)
        self.seniority = sum(profile.ranks) / len(profile.ranks) / LAST_RANK if profile.ranks else 0.5
        self.n_works = len(set(profile.works.values()))
        self.surname_rarity, self.given_rarity = (
            lexicon.surname_rarity(self.name.family),
            lexicon.given_rarity(*self.name),
        )


class _Crowd(NamedTuple):
    n_profiles: int
    n_works: int


class Comparer:
    """Compares the profiles of one block. How many others may be meant is evidence too."""

    def __init__(self, block: Sequence[Summary], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        profiles, works = Counter[str](), Counter[str]()
        for one in block:
            profiles[one.first_name] += 1
            works[one.first_name] += one.n_works
        self._crowds = {name: _Crowd(profiles[name], works[name]) for name in profiles if name}
        first_names = defaultdict(set)
        for one in block:
            for place in one.profile.places if one.first_name else ():
                first_names[place].add(one.first_name)
        self._neighbours: dict[Summary, int] = {}
        for one in block if first_names else ():
            at = (first_names[place] for place in one.profile.places)
            self._neighbours[one] = min(3, max((len(names) - (one.first_name in names) for names in at), default=0))
        self._everyone = _Crowd(len(block), works.total())

    def features(self, a: Summary, b: Summary) -> list[float]:
        """In the order of `FEATURES`."""
        one, other, log = a.profile, b.profile, math.log1p
        surprises = list(self._shared_coauthors(a, b).values())
        n_coauthors, n_works = sorted((len(a.coauthors), len(b.coauthors))), sorted((a.n_works, b.n_works))
        words = one.topics & other.topics
        institutions, institution_words = self._shared_institution(a, b)
        return [
            *self._of_names(a, b),
            log(len(surprises)),
            log(math.fsum(surprises)),
            max(surprises, default=0),
            len(surprises) / (n_coauthors[0] or 1),
            _shared_bits(one.circle, other.circle),
            a.subject is not None and b.subject is not None,
            0 if a.subject is None or b.subject is None else float(a.subject @ b.subject),
            _share(words, one.topics, other.topics),
            log(self._rarity(words, beyond=_COMMON_WORD)),
            bool(one.venues and other.venues),
            _share(one.venues & other.venues, one.venues, other.venues),
            _share(a.venue_words & b.venue_words, a.venue_words, b.venue_words),
            bool(a.institutions and b.institutions),
            institutions,
            log(self._rarity(institution_words, beyond=_COMMON_WORD)),
            log(max(0, a.years[0] - b.years[-1], b.years[0] - a.years[-1])) if a.years and b.years else 0,
            abs(a.seniority - b.seniority),
            max(a.seniority, b.seniority),
            not one.places.isdisjoint(other.places),
            log(max(self._neighbours.get(a, 0), self._neighbours.get(b, 0))),
            not one.links.isdisjoint(other.links),
            bool(one.homepages) + bool(other.homepages),
            *map(log, n_works),
            *map(log, n_coauthors),
        ]

    def explanation(self, a: Summary, b: Summary) -> tuple[str, str | None]:
        """The reason and the evidence, for the strongest thing that they have in common."""
        one, other = a.profile, b.profile
        if links := one.links & other.links:
            return "same_link", min(links)
        if places := one.places & other.places:
            return min(places).partition(" ")[0], None
        if coauthors := self._shared_coauthors(a, b):
            return "shared_coauthors", ", ".join(sorted(coauthors, key=lambda key: (-coauthors[key], key))[:3])
        similarity, words = self._shared_institution(a, b)
        if similarity >= _SAME_INSTITUTION:
            return "same_institution", self._rarest(words)
        if a.subject is None or b.subject is None or (self._lexicon.is_rare(a.name) and self._lexicon.is_rare(b.name)):
            return "rare_name", None
        return "same_topics", self._rarest(one.topics & other.topics) or self._rarest(a.venue_words & b.venue_words)

    def n_namesakes(self, a: Summary, b: Summary) -> int:
        """The profiles that have the first name of these two; 0 unless both have it."""
        return self._crowds[a.first_name].n_profiles if a.first_name and a.first_name == b.first_name else 0

    def _of_names(self, a: Summary, b: Summary) -> list[float]:
        are_full, is_one_full = bool(a.first_name and b.first_name), bool(a.first_name or b.first_name)
        crowd = self._crowds[a.first_name] if are_full and a.first_name == b.first_name else self._everyone
        return [
            min(a.surname_rarity, b.surname_rarity),
            min(a.given_rarity, b.given_rarity),
            are_full,
            is_one_full,
            len(a.name.given) > 1 and len(b.name.given) > 1,
            not names_fit(a.profile.names, b.profile.names),
            0 if are_full else math.log1p(min(len(self._crowds) - is_one_full, 30)),
            math.log(min(crowd.n_profiles, 200)),
            max(-6, math.log((a.n_works + b.n_works + 1) / (crowd.n_works + 1))),
        ]

    def _shared_coauthors(self, a: Summary, b: Summary) -> dict[str, float]:
        """Each with how surprising it is: two long lists share a "Y. Zhang" anyway."""
        shared, chance = {}, math.log(len(a.coauthors) * len(b.coauthors) or 1)
        for block in a.coauthors.keys() & b.coauthors.keys():
            some, others = a.coauthors[block], b.coauthors[block]
            if (given := max(some & others, default="")) or _ONLY_AN_INITIAL in (some, others):
                surname, _, initial = block.partition(" ")
                rarity = self._lexicon.rarity(PersonName((given or initial,), (surname,)))
                shared[f"{given or initial} {surname}"] = max(0.0, rarity - chance)
        return shared

    def _shared_institution(self, a: Summary, b: Summary) -> tuple[float, Set[str]]:
        """The similarity and the shared words of the two that are most alike."""
        best, words = 0.0, _NO_WORDS
        for some in a.institutions:
            for others in b.institutions:
                if shared := some & others:
                    similarity = self._rarity(shared) / math.sqrt(self._rarity(some) * self._rarity(others))
                    best, words = (similarity, shared) if similarity > best else (best, words)
        return best, words

    def _rarity(self, words: Set[str], beyond: float = 0) -> float:
        return math.fsum([x - beyond for x in map(self._lexicon.word_rarity, words) if x > beyond]) if words else 0

    def _rarest(self, words: Set[str]) -> str | None:
        return ", ".join(sorted(words, key=lambda word: (-self._lexicon.word_rarity(word), word))[:5]) or None


def _shared_bits(some: int, others: int) -> float:
    """Beyond those that two such filters share by chance."""
    chance = some.bit_count() * others.bit_count() / CIRCLE_BITS
    return math.asinh(((some & others).bit_count() - chance) / math.sqrt(1 + chance))


def _share(shared: Set[str], some: Set[str], others: Set[str]) -> float:
    return len(shared) / min(len(some), len(others)) if shared else 0


@lru_cache(maxsize=50_000)
def _first_name(name: PersonName) -> str:
    """Empty for initials."""
    return name.given[0] if name.has_full_given and (len(name.given[0]) > 1 or name.is_chinese) else ""
