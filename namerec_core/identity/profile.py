"""All that is known of one person so far. Resolving identities is merging profiles."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from namerec_core.names.name import fold
from namerec_core.names.person_name import PersonName, all_compatible

# Beyond this many people who might be meant, none is guessed.
_MAX_CANDIDATES = 100


class Reason(NamedTuple):
    kind: str
    evidence: str | None = None


SEED = Reason("seed")


class Spelling(NamedTuple):
    text: str
    first_name: str | None
    middle_name: str | None
    last_name: str | None


@dataclass(eq=False, slots=True)
class Profile:
    members: dict[str, Reason]
    """The spelling keys of this person, and what joined each. The first one is the seed."""
    names: set[PersonName]
    """Whole names only."""
    spellings: Counter[Spelling] = field(default_factory=Counter)
    works: dict[str, str] = field(default_factory=dict)
    """Keys of works, each with words that a reader will recognise."""
    coauthors: set[PersonName] = field(default_factory=set)
    topics: set[str] = field(default_factory=set)
    orcid: str | None = None
    affiliations: set[str] = field(default_factory=set)
    homepages: dict[str, str] = field(default_factory=dict)
    """The sites that this person owns, each with its best URL."""
    rivals: set[str] = field(default_factory=set)
    """Spelling keys that are known to be other people."""
    kin: set[str] = field(default_factory=set)
    """Shared by the "Y. Wang"s of one site, who are one person unless their works show otherwise."""
    successor: "Profile | None" = None

    @property
    def seed(self) -> str:
        return next(iter(self.members))

    @property
    def name(self) -> PersonName:
        if len(self.names) == 1:
            return next(iter(self.names))
        return max(self.names, key=lambda name: name.fullness, default=PersonName((), ()))

    @property
    def current(self) -> "Profile":
        """The profile that this one has been merged into, or itself."""
        profile = self
        while profile.successor:
            profile = profile.successor
        if profile is not self:
            self.successor = profile
        return profile

    def is_rival_of(self, other: "Profile") -> bool:
        orcids = {self.orcid, other.orcid} - {None}
        return len(orcids) > 1 or not other.members.keys().isdisjoint(self.rivals)

    def may_be(self, other: "Profile") -> bool:
        """Every name must fit every other, so an initial never bridges two full names."""
        return all_compatible(self.names, other.names) and not self.is_rival_of(other)

    def absorb(self, other: "Profile", reason: Reason) -> None:
        self.members |= other.members
        self.members[other.seed] = reason
        self.names |= other.names
        self.spellings.update(other.spellings)
        self.works |= other.works
        self.coauthors |= other.coauthors
        self.topics |= other.topics
        self.orcid = self.orcid or other.orcid
        self.affiliations |= other.affiliations
        self.homepages |= other.homepages
        self.rivals |= other.rivals
        self.kin |= other.kin
        other.successor = self


def spelling_key(doc_id: str, text: str) -> str:
    """The smallest thing that belongs to one person: a spelling on a page. It outlives edits of the page."""
    return f"{doc_id} {''.join(filter(str.isalpha, fold(text)))}"


def merge(a: Profile, b: Profile, reason: Reason) -> Profile:
    """The owner of a site, or else the larger profile, takes in the other."""
    kept, gone = sorted((a, b), key=lambda profile: (not profile.homepages, -len(profile.members), profile.seed))
    kept.absorb(gone, reason)
    return kept


def join_compatible(profiles: Iterable[Profile], reason: Reason) -> None:
    """Merge profiles that share some evidence, the fullest names first. One that fits two people joins neither."""
    distinct = dict.fromkeys(profile.current for profile in profiles)
    if len(distinct) < 2:
        return
    people: list[Profile] = []
    for profile in sorted(distinct, key=lambda profile: (profile.name.fullness, profile.seed), reverse=True):
        fitting = [person for person in people if person.may_be(profile)]
        if len(fitting) > 1:
            fitting = [person for person in fitting if profile.names <= person.names]
        if len(fitting) == 1:
            people[people.index(fitting[0])] = merge(fitting[0], profile, reason)
        elif len(people) < _MAX_CANDIDATES:
            people.append(profile)


def remaining(profiles: Iterable[Profile]) -> list[Profile]:
    return [profile for profile in profiles if profile.successor is None]
