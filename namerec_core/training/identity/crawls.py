"""Crawls whose truth is known, and what the graph makes of them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from namerec_core.facts.page_facts import PageFacts
from namerec_core.identity.blocks import people_of_sites
from namerec_core.identity.model import IdentityModel
from namerec_core.identity.profile import Profile, Reason


class Labelled(NamedTuple):
    profiles: list[Profile]
    """They are used up by resolving them."""
    truth: Mapping[str, str]
    """Who each spelling key is, where that is known."""

    def who(self, profile: Profile) -> str | None:
        votes = Counter(self.truth[key] for key in profile.members if key in self.truth)
        return votes.most_common(1)[0][0] if votes else None

    def joins(self, people: Sequence[Profile]) -> Iterator[tuple[Reason, bool]]:
        """Each with whether it is right: whether the key is the one whom most of the person's other keys are."""
        for person in people:
            votes = Counter(self.truth[key] for key in person.members if key in self.truth)
            for key, reason in person.members.items():
                if reason.kind != "seed" and key in self.truth and (others := votes - Counter([self.truth[key]])):
                    yield reason, others[self.truth[key]] == max(others.values())


def labelled(pages: Sequence[PageFacts], truth: Mapping[str, str], model: IdentityModel) -> Labelled:
    """`truth` is by mention id."""
    profiles: list[Profile] = []
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for site in people_of_sites(pages, model):
        profiles += site.profiles()
        for mention_id, key in site.mentions:
            if mention_id in truth:
                votes[key][truth[mention_id]] += 1
    known = {key: people.most_common(1)[0][0] for key, people in votes.items()}
    return Labelled([one for one in profiles if not known.keys().isdisjoint(one.members)], known)
