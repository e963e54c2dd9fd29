"""A user's word on who is who."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from namerec_core.corrections.correction import Correction, Side
from namerec_core.errors import UsageError
from namerec_core.identity.profile import SEED, Profile, Reason, merge, remaining

# The rest of a person's spellings follow these by the usual evidence.
_KEYS_OF_A_PERSON = 100


class WhoIsWho:
    def __init__(self, corrections: Sequence[Correction], also_same: Iterable[Sequence[str]] = ()) -> None:
        """`also_same` has more groups of keys that are one person."""
        lines = [one for one in corrections if one.relation in ("same", "different")]
        lines = [one for one in lines if all(side.places for side in one.sides)]
        singly = [(one, side.places[0].key) for one in lines for side in one.sides if not side.is_whole_person]
        taken_out = {key for one, key in singly if one.relation == "different"}
        self.same: dict[str, set[str]] = {}
        """For each key that is named, all those that are the same person."""
        self.named = {key for _, key in singly}
        """The keys that lines give one by one."""
        self.rivals: dict[str, set[str]] = {}
        """For keys, those that are someone else."""
        keys = {one: [_keys(side, taken_out) for side in one.sides] for one in lines}
        for group in (*also_same, *([*a, *b] for one, (a, b) in keys.items() if one.relation == "same")):
            self._join(group)
        for one, (a, b) in keys.items():
            if one.relation == "different":
                self._part(one, a, b)

    def _group(self, key: str) -> set[str]:
        return self.same.setdefault(key, {key})

    def _join(self, keys: Sequence[str]) -> None:
        for key in keys:
            larger, smaller = sorted((self._group(keys[0]), self._group(key)), key=len, reverse=True)
            if larger is not smaller:
                larger |= smaller
                self.same |= dict.fromkeys(smaller, larger)

    def _part(self, correction: Correction, a: Sequence[str], b: Sequence[str]) -> None:
        some, others = ({member for key in keys for member in self._group(key)} for keys in (a, b))
        if not some.isdisjoint(others):
            one, other = correction.sides
            raise UsageError(f"the corrections call {one} and {other} both the same and different; delete one line")
        for keys, rivals in ((some, others), (others, some)):
            for key in keys:
                self.rivals.setdefault(key, set()).update(rivals)

    def apply(self, profiles: Sequence[Profile]) -> list[Profile]:
        """`profiles` are all those that hold a key of `same`, after the models have merged them."""
        holders = defaultdict(list)
        for profile in sorted(profiles, key=lambda profile: profile.seed):
            for key in sorted(profile.members.keys() & self.same.keys()):
                holders[id(self.same[key])].append(profile)
        for first, *others in holders.values():
            for other in others:
                if first.current is not other.current:
                    merge(first.current, other.current, Reason("correction"))
        return [part for profile in remaining(profiles) for part in self._without_rivals(profile)]

    def _without_rivals(self, profile: Profile) -> Iterable[Profile]:
        """A "same" may have brought together two whom the models had each joined to a "different" one."""
        for key in sorted(profile.members.keys() & self.same.keys(), key=lambda key: (len(self.same[key]), key)):
            if key in profile.members and not self.rivals.get(key, set()).isdisjoint(profile.members):
                leaving = sorted(self.same[key] & profile.members.keys())
                for member in leaving:
                    del profile.members[member]
                members = dict.fromkeys(leaving, Reason("correction")) | {leaving[0]: SEED}
                yield Profile(members, set(profile.names), profile.spellings.copy(), certainty=profile.certainty)
        yield profile


def _keys(side: Side, taken_out: set[str]) -> list[str]:
    """A person is their keys, less those that a line takes out one by one."""
    if not side.is_whole_person:
        return [side.places[0].key]
    keys = [anchor.key for anchor in side.anchors if taken_out.isdisjoint((anchor.key, anchor.spelling))]
    return (keys or [anchor.key for anchor in side.anchors])[:_KEYS_OF_A_PERSON]
