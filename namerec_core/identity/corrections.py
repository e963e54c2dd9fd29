"""A user's word on who is who, which wins over every rule."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from namerec_core.document.urls import doc_id
from namerec_core.errors import UsageError
from namerec_core.identity.profile import SEED, Profile, Reason, merge, remaining, spelling_key
from namerec_core.storage.spreadsheets import read_rows


class Correction(NamedTuple):
    relation: str
    url_a: str
    name_a: str
    url_b: str
    name_b: str

    @property
    def keys(self) -> tuple[str, str]:
        return spelling_key(doc_id(self.url_a), self.name_a), spelling_key(doc_id(self.url_b), self.name_b)


def read_corrections(path: Path) -> list[Correction]:
    corrections = []
    for line, row in read_rows(path, Correction._fields):
        if (relation := row["relation"].lower()) not in ("same", "different"):
            raise UsageError(f"{path}, line {line}: the relation is {row['relation']!r}; write same or different")
        corrections.append(Correction(**row | {"relation": relation}))
    Corrections(corrections)  # refuses those that contradict each other
    return corrections


class Corrections:
    def __init__(self, corrections: Sequence[Correction]) -> None:
        self.same: dict[str, set[str]] = {key: {key} for correction in corrections for key in correction.keys}
        """For each spelling key that is named, all those that are the same person."""
        for a, b in (correction.keys for correction in corrections if correction.relation == "same"):
            larger, smaller = sorted((self.same[a], self.same[b]), key=len, reverse=True)
            larger |= smaller
            self.same |= dict.fromkeys(smaller, larger)
        self.rivals: dict[str, set[str]] = {key: set() for key in self.same}
        for correction in corrections:
            if correction.relation == "different":
                self._part(correction)

    def _part(self, correction: Correction) -> None:
        some, others = (self.same[key] for key in correction.keys)
        if some is others:
            raise UsageError(
                f"the corrections call {correction.name_a} on {correction.url_a} and {correction.name_b} on"
                f" {correction.url_b} both the same and different"
            )
        for keys, rivals in ((some, others), (others, some)):
            for key in keys:
                self.rivals[key] |= rivals

    def apply(self, profiles: Sequence[Profile]) -> list[Profile]:
        """`profiles` are all those that hold a key of `same`, after the rules have merged them."""
        holders = defaultdict(list)
        for profile in sorted(profiles, key=lambda profile: profile.seed):
            for key in sorted(profile.members.keys() & self.same.keys()):
                holders[min(self.same[key])].append(profile)
        for first, *others in holders.values():
            for other in others:
                if first.current is not other.current:
                    merge(first.current, other.current, Reason("correction"))
        return [part for profile in remaining(profiles) for part in self._without_rivals(profile)]

    def _without_rivals(self, profile: Profile) -> Iterable[Profile]:
        """A "same" may have brought together two whom the rules had each joined to a "different" one."""
        for key in sorted(profile.members.keys() & self.same.keys(), key=lambda key: len(self.same[key])):
            if key in profile.members and not self.rivals[key].isdisjoint(profile.members):
                leaving = sorted(self.same[key] & profile.members.keys())
                for member in leaving:
                    del profile.members[member]
                members = dict.fromkeys(leaving, Reason("correction")) | {leaving[0]: SEED}
                yield Profile(members, set(profile.names), profile.spellings.copy(), certainty=profile.certainty)
        yield profile
