"""All that is known of one person so far. Resolving identities is merging profiles."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from namerec_core.names.name import fold
from namerec_core.names.person_name import PersonName


class Reason(NamedTuple):
    kind: str
    evidence: str | None = None
    score: float = 1.0
    """The probability that the join is right."""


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
    """Whole names, or the one word of someone who has no more."""
    spellings: Counter[Spelling] = field(default_factory=Counter)
    own_names: set[str] = field(default_factory=set)
    """The spellings that they call themselves by."""
    works: dict[str, str] = field(default_factory=dict)
    """Keys of works, each with words that a reader will recognise."""
    coauthors: set[str] = field(default_factory=set)
    """As `evidence.coauthor_key` writes them."""
    topics: set[str] = field(default_factory=set)
    """The words of their titles."""
    venues: set[str] = field(default_factory=set)
    years: set[int] = field(default_factory=set)
    ranks: set[int] = field(default_factory=set)
    """Where they stand in lists of authors, from 0 to `evidence.LAST_RANK`."""
    affiliations: set[str] = field(default_factory=set)
    identifiers: dict[str, str] = field(default_factory=dict)
    """Each as its scheme, a space and its value, with a page that gives it."""
    links: set[str] = field(default_factory=set)
    """The addresses that links on their name lead to, and those of their own sites."""
    homepages: dict[str, str] = field(default_factory=dict)
    """The sites that this person owns, each with its best URL."""
    places: set[str] = field(default_factory=set)
    """The sites that name them. A page that is part of nobody's site counts as one."""
    seats: set[str] = field(default_factory=set)
    """The citations in which they stand beside someone of a similar name. Nobody stands in one twice."""
    rivals: set[str] = field(default_factory=set)
    """Spelling keys that are known to be other people."""
    doubts: dict[str, Reason] = field(default_factory=dict)
    """Spelling keys that may be this person too."""
    circle: int = 0
    """Whom their sites name, as a Bloom filter."""
    certainty: float = 0.0
    """The name model's highest confidence in any of their mentions."""
    successor: "Profile | None" = None

    @property
    def seed(self) -> str:
        return next(iter(self.members))

    @property
    def name(self) -> PersonName:
        return next(iter(self.names)) if len(self.names) == 1 else fullest(frozenset(self.names))

    @property
    def orcid(self) -> str | None:
        return min((one.removeprefix("orcid ") for one in self.identifiers if one.startswith("orcid ")), default=None)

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
        """Whether they are two people for certain, whatever their names."""
        if not self.seats.isdisjoint(other.seats):
            return True
        if self.identifiers and other.identifiers and len({self.orcid, other.orcid} - {None}) > 1:
            return True
        if not (self.rivals or other.rivals):
            return False
        return not (other.members.keys().isdisjoint(self.rivals) and self.members.keys().isdisjoint(other.rivals))

    def absorb(self, other: "Profile", reason: Reason) -> None:
        self.members |= other.members
        self.members[other.seed] = reason
        self.spellings.update(other.spellings)
        for name in _UNITED:
            if values := getattr(other, name):
                getattr(self, name).update(values)
        self.circle |= other.circle
        self.certainty = max(self.certainty, other.certainty)
        other.successor = self


EVIDENCE = ("works", "coauthors", "topics", "venues", "years", "ranks", "links", "places", "seats", "rivals")
"""Most of a profile, and of no use once it is settled who is who."""
_UNITED = (*EVIDENCE, "names", "own_names", "affiliations", "identifiers", "homepages", "doubts")


@lru_cache(maxsize=100_000)
def fullest(names: frozenset[PersonName]) -> PersonName:
    """In Latin letters, if there is such a one."""
    return max(names, key=lambda name: ("".join(name.family).isascii(), name.fullness), default=PersonName((), ()))


def spelling_key(doc_id: str, text: str) -> str:
    """The smallest thing that belongs to one person: a spelling on a page. It outlives edits of the page."""
    return f"{doc_id} {_letters(text)}"


@lru_cache(maxsize=50_000)
def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, fold(text)))


def merge(a: Profile, b: Profile, reason: Reason) -> Profile:
    """The owner of a site, or else the larger profile, takes in the other."""
    kept, gone = sorted((a, b), key=lambda profile: (not profile.homepages, -len(profile.members), profile.seed))
    kept.absorb(gone, reason)
    return kept


def remaining(profiles: Iterable[Profile]) -> list[Profile]:
    return [profile for profile in profiles if profile.successor is None]
