"""What speaks for and against one row of a list being one of our people."""

import math
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from namerec_core.facts.both_scripts import is_latin, may_translate
from namerec_core.facts.careers.institutions import institution_key, is_known, same_institution, says_its_kind
from namerec_core.identity.fit import names_fit, resemble
from namerec_core.identity.model import shipped_model
from namerec_core.linking.entries import Entry
from namerec_core.linking.scorer import odds, share_of_namesakes
from namerec_core.names.person_name import PersonName

ORCID, HOMEPAGE = "orcid", "homepage and name"
# These are judged, not fitted: no data has enough such cases. Odds of 4 are never sure.
_LIFT_OF_AN_ADDRESS, _LIFT_OF_ANOTHER_HOMEPAGE = 1000.0, 0.2
_ODDS_IN_DOUBT, _ODDS_WITH_ANOTHER_ORCID = 4.0, 0.02


class Spelled(IntEnum):
    ALIKE = 0
    WITH_OTHER_MIDDLE_NAMES = 1
    OTHERWISE = 2
    """In another order, by a nickname, or with half a surname."""


class Pair(NamedTuple):
    person: Entry
    name: PersonName
    """The one of the person's names that fits."""
    spelled: Spelled
    agreement: str
    namesakes: float
    """The share of people whose name would fit as well."""
    lift: float = 1.0
    """What all else that is known multiplies the odds by."""
    objections: tuple[str, ...] = ()
    most_odds: float = math.inf
    """What the objections allow, however rare the name is."""

    def despite(self, objection: str, most_odds: float = math.inf, lift: float = 1.0) -> "Pair":
        objections = (*self.objections, objection)
        return self._replace(objections=objections, most_odds=min(self.most_odds, most_odds), lift=self.lift * lift)


def pairs_of(known: Entry, people: Sequence[Entry]) -> Iterator[Pair]:
    for person in people:
        if pair := _by_address(known, person) or _by_name(known, person):
            is_another = known.orcid and person.orcid and known.orcid != person.orcid
            yield pair.despite("another ORCID", _ODDS_WITH_ANOTHER_ORCID) if is_another else pair


def _by_address(known: Entry, person: Entry) -> Pair | None:
    """Students give their group's site, and a page may put an ORCID beside the wrong name. So the name counts too."""
    has_orcid = bool(known.orcid and known.orcid == person.orcid)
    if not (has_orcid or known.sites & person.sites or known.records & person.records):
        return None
    name = known.names[0]
    theirs = next((one for one in person.names if _resemble(name, one)), None)
    pair = Pair(
        person, theirs or person.names[0], Spelled.ALIKE, ORCID if has_orcid else HOMEPAGE, 0, _LIFT_OF_AN_ADDRESS
    )
    if theirs:
        return pair
    words = {word for one in person.names for word in one.given + one.family if len(word) > 1}
    if has_orcid:
        return pair.despite("another name", _ODDS_IN_DOUBT) if words.isdisjoint(name.given + name.family) else pair
    if words.isdisjoint(name.family):
        return None
    return pair._replace(agreement="homepage and surname").despite("another given name", _ODDS_IN_DOUBT)


def _resemble(a: PersonName, b: PersonName) -> bool:
    if is_latin(a) != is_latin(b):
        return a.is_whole and b.is_whole and may_translate(*sorted((a, b), key=is_latin))
    return resemble(a, b, shipped_model().lexicon)


def _by_name(known: Entry, person: Entry) -> Pair | None:
    name, lexicon = known.names[0], shipped_model().lexicon
    fitting = [one for one in person.names if names_fit([name], [one], lexicon)]
    # A page may leave out the middle name that tells Jane A. Doe from Jane B. Doe.
    if not fitting or not names_fit([name], person.names, lexicon):
        return None
    theirs = min(fitting, key=lambda one: _spelled(name, one))
    if not name.is_whole:
        agreement = "single name"
    elif name.has_full_given and theirs.has_full_given:
        agreement = "rare name" if lexicon.is_rare(name) and lexicon.is_rare(theirs) else "common name"
    else:
        agreement = f"{'common' if lexicon.has_common_surname(name) else 'rare'} surname and initials"
    pair = Pair(person, theirs, _spelled(name, theirs), agreement, share_of_namesakes(name, theirs))
    pair = _with_institutions(known, pair)
    if pair.agreement == "single name":
        pair = pair._replace(most_odds=min(pair.most_odds, _ODDS_IN_DOUBT))
    if not (known.sites and person.sites):
        return pair
    # Many people have two homepages, but a common name alone does not show that these are one person's.
    is_telling = agreement == "rare name" or pair.agreement != agreement
    return pair.despite("another homepage", math.inf if is_telling else _ODDS_IN_DOUBT, _LIFT_OF_ANOTHER_HOMEPAGE)


def _with_institutions(known: Entry, pair: Pair) -> Pair:
    names, person = (known.names[0], pair.name), pair.person
    for places, agreement in ((person.institutions, "affiliation"), (person.former_institutions, "former affiliation")):
        for place in places:
            if any(same_institution(one, place) for one in known.institutions):
                shared = (institution_key(place),)
                lift = max(1.0, odds(*names, shared, shared) / odds(*names))
                return pair._replace(agreement=f"{agreement} and name", lift=lift)
    # "Physics" or "Boston" is no reason to doubt.
    if person.institutions and (ours := [one for one in known.institutions if is_known(one) or says_its_kind(one)]):
        # That a list is about this crawl says nothing for someone who is elsewhere: the scorer's own odds hold.
        scored = odds(*names, tuple(map(institution_key, ours)), tuple(map(institution_key, person.institutions)))
        return pair.despite("another institution", min(scored, _ODDS_IN_DOUBT))
    return pair


def _spelled(a: PersonName, b: PersonName) -> Spelled:
    some, others = a.given + a.family, b.given + b.family
    same = [x == y or x == y[0] or y == x[0] for x, y in zip(some, others, strict=False)]
    is_abbreviated = not (a.has_full_given and b.has_full_given) and len(some) == len(others) and all(same)
    if is_abbreviated or "".join(some) == "".join(others):
        return Spelled.ALIKE
    if same[0] and some[-1] == others[-1] and len(a.family) == len(b.family):
        return Spelled.WITH_OTHER_MIDDLE_NAMES
    return Spelled.OTHERWISE
