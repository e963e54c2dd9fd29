"""Which profiles of a block, from any sites, are one person. A wrong merge is worse than a missed one."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from namerec_core.identity.candidates import candidate_pairs
from namerec_core.identity.features import Comparer, Summary
from namerec_core.identity.fit import join_fitting, may_be
from namerec_core.identity.model import IdentityModel
from namerec_core.identity.profile import Profile, Reason, merge, remaining

Pair = tuple[Summary, Summary]
Scorer = Callable[[Sequence[Pair], Sequence[Sequence[float]]], Sequence[float]]

LEAST_TO_DOUBT = 0.2
_MAX_DOUBTS, _MAX_RIVALS = 3, 3
# The surest joins are made first, so that the less sure ones are judged on fuller profiles.
_BARS = (0.97, 0.9, 0.8)
_MAX_ROUNDS = 12
# Where many bear one full name, each is offered many wrong partners, and one wrong join fuses two careers.
_FEW_NAMESAKES, _LEAST_AMONG_NAMESAKES = 3, 0.88


def resolve(profiles: Sequence[Profile], model: IdentityModel, scorer: Scorer | None = None) -> list[Profile]:
    """The result does not depend on the order of the profiles. Training puts its `scorer` in the model's place."""
    if len(people := join_certain(profiles, model)) > 1:
        _Clustering(people, model, scorer or (lambda _, features: model.pairs(features))).run()
    return remaining(people)


def join_certain(profiles: Sequence[Profile], model: IdentityModel) -> list[Profile]:
    """Names that fit are one person if they have an identifier or a work in common, and full ones if a site."""
    profiles = sorted(profiles, key=lambda profile: profile.seed)
    for _, (first, *parts) in _holders(profiles, lambda profile: profile.homepages):  # the parts of a large site
        for part in parts:
            one, other = first.current, part.current
            if one is not other and one.names & other.names and not one.is_rival_of(other):
                merge(one, other, model.reason("site_owner"))
    for identifier, holders in _holders(profiles, lambda profile: profile.identifiers):
        scheme, _, value = identifier.partition(" ")
        reason = model.reason("orcid", value) if scheme == "orcid" else model.reason("same_link", identifier)
        join_fitting(holders, reason, model.lexicon)
    for work, holders in _holders(profiles, lambda profile: profile.works):
        join_fitting(holders, model.reason("shared_work", holders[0].works[work]), model.lexicon)
    for place, holders in _holders(profiles, lambda profile: profile.places if profile.name.has_full_given else ()):
        join_fitting(holders, model.reason(place.partition(" ")[0]))
    return remaining(profiles)


def _holders(profiles: Sequence[Profile], keys: Callable[[Profile], Iterable[str]]) -> list[tuple[str, list[Profile]]]:
    """For each key that several profiles have, those profiles."""
    found = defaultdict(list)
    for profile in remaining(profiles):
        for key in keys(profile):
            found[key].append(profile)
    return sorted((key, holders) for key, holders in found.items() if len(holders) > 1)


class _Clustering:
    """In rounds, each profile joins the larger one that it most probably is. Who has grown is scored afresh."""

    def __init__(self, profiles: Sequence[Profile], model: IdentityModel, scorer: Scorer) -> None:
        self._model, self._scorer = model, scorer
        self._block = [Summary(profile, model.lexicon) for profile in profiles]
        self._scores: dict[Pair, float] = {}
        self._score()

    def run(self) -> None:
        least = self._model.least_to_join
        for bar in (*(bar for bar in _BARS if bar > least), *[least] * (_MAX_ROUNDS - len(_BARS))):
            if grown := self._join(bar):
                kept = [one for one in self._block if not one.profile.successor]
                if len(kept) == 1:
                    return
                self._block = [Summary(x.profile, self._model.lexicon) if x.profile in grown else x for x in kept]
                self._score()
            elif bar == least:
                break
        for small, partners in self._partners.items():
            for score, large in partners[:_MAX_DOUBTS]:
                small.profile.doubts[large.profile.seed] = Reason(*self._comparer.explanation(large, small), score)

    def _score(self) -> None:
        block, lexicon = self._block, self._model.lexicon
        block.sort(key=lambda one: (-one.n_works, -len(one.profile.members), one.profile.seed))
        self._comparer = Comparer(block, lexicon)
        pairs = [(block[a], block[b]) for a, b in sorted(candidate_pairs(block))]
        new = [(a, b) for a, b in pairs if (a, b) not in self._scores and may_be(a.profile, b.profile, lexicon)]
        self._scores = {pair: self._scores.get(pair, 0) for pair in pairs}
        if new:
            scores = self._scorer(new, [self._comparer.features(*pair) for pair in new])
            self._scores.update(zip(new, scores, strict=True))
        self._partners: dict[Summary, list[tuple[float, Summary]]] = defaultdict(list)
        """For each profile, the larger ones that it may well be, the likeliest first."""
        likely = [(score, pair) for pair, score in self._scores.items() if score >= LEAST_TO_DOUBT]
        for score, (large, small) in sorted(likely, key=lambda entry: -entry[0]):
            self._partners[small].append((score, large))

    def _join(self, bar: float) -> set[Profile]:
        """Returns the profiles that have changed."""
        changed: set[Profile] = set()
        for small, partners in self._partners.items():
            (score, large), one = partners[0], small.profile
            if score < bar:
                break
            if one in changed and score < _BARS[0]:
                continue
            one, other = one.current, large.profile.current
            if one is other or (score := self._among_rivals(partners)) < bar:
                continue
            if score < _LEAST_AMONG_NAMESAKES and self._comparer.n_namesakes(small, large) > _FEW_NAMESAKES:
                continue
            if may_be(one, other, self._model.lexicon) and not _is_too_thin(small, large):
                merge(other, one, Reason(*self._comparer.explanation(large, small), score))
                changed |= {one, other}
        return changed

    def _among_rivals(self, partners: Sequence[tuple[float, Summary]]) -> float:
        """The first one's probability, given that "J. Doe" cannot be both Jane and John."""
        (score, best), *others = partners[: _MAX_RIVALS + 1]
        first, lexicon = best.profile.current, self._model.lexicon
        rivals = [
            p for p, x in others if x.profile.current is not first and not may_be(first, x.profile.current, lexicon)
        ]
        return round(_odds(score) / (1 + _odds(score) + _odds(max(rivals))), 5) if rivals else score


def _odds(probability: float) -> float:
    return probability / max(1 - probability, 1e-5)


def _is_too_thin(a: Summary, b: Summary) -> bool:
    """Two kinds of pair are left to the user, however rare the name is."""
    one, other = a.profile, b.profile
    if one.places & other.places or one.links & other.links:
        return False
    if not (one.works and other.works):  # relatives share a surname and an initial
        return not ((a.first_name and b.first_name) or (a.institutions and b.institutions))
    # One person's two homepages would have shared a work.
    return bool(one.homepages and other.homepages) and len(a.coauthors.keys() & b.coauthors.keys()) < 2
