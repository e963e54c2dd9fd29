"""Matches the people of a user's knowledge base with ours. It does not guess."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from namerec_core.identity.evidence import institution_words
from namerec_core.identity.model import shipped_model
from namerec_core.names.person_name import ANY_ORDER, PersonName, compatible

_INITIALS = "rare surname and initials"
_SCORES = {"orcid": 1.0, "homepage": 0.98, "affiliation": 0.9, "rare name": 0.8, "common name": 0.5, _INITIALS: 0.4}
MAX_CANDIDATES = 10


class Entry(NamedTuple):
    """A person, of ours or of the user's."""

    id: str
    name: PersonName
    orcid: str | None
    sites: Sequence[str]
    affiliations: Sequence[str]
    has_namesake: bool = False
    """In the user's file."""
    shares_initial: bool = False
    """Whether another row of that file has this surname and first initial."""

    def keys(self) -> Iterator[str]:
        """Two entries are compared only if they share one of these."""
        name = self.name
        yield from filter(None, [self.orcid, *self.sites])
        if name.has_full_given and name.is_whole:
            yield name.block(ANY_ORDER)
            yield from (
                " ".join(sorted((name.given[0], word))) for word in name.given[1:] + name.family if len(word) > 1
            )
        if name.is_whole and not shipped_model().lexicon.has_common_surname(name):
            yield name.block(0)
        yield from (f"{name.block(0)} {word}" for one in self.affiliations for word in institution_words(one))


class Match(NamedTuple):
    person_id: str | None
    score: float
    evidence: str
    candidates: Sequence[str] | None = None


def match(known: Entry, people: Sequence[Entry]) -> Match | None:
    """None if nobody fits."""
    found = {person.id: kind for person in people if (kind := _evidence(known, person))}
    if not found:
        return None
    best = max(found.values(), key=_SCORES.__getitem__)
    ids = sorted(person for person, kind in found.items() if kind == best)
    if best == _INITIALS and (len(ids) > 1 or _others_have_the_initial(known, ids[0], people)):
        return Match(None, 0, "ambiguous: only the surname and initials agree", ids[:MAX_CANDIDATES])
    if len(ids) > 1:
        return Match(None, 0, f"ambiguous: several people have this {best}", ids[:MAX_CANDIDATES])
    if best.endswith("name") and known.has_namesake:
        return Match(None, 0, "ambiguous: the file has this name more than once", ids)
    [person] = (person for person in people if person.id == ids[0])
    if best in ("common name", _INITIALS) and _is_elsewhere(known, person):
        return Match(None, 0, f"ambiguous: a {best}, with another homepage or affiliation", ids)
    return Match(ids[0], _SCORES[best], f"{best} and name" if best in ("homepage", "affiliation") else best)


def _others_have_the_initial(known: Entry, person_id: str, people: Sequence[Entry]) -> bool:
    """A "J. Okafor" may be Jane only where neither the file nor the crawl knows of a John."""
    block = known.name.block(0)
    return known.shares_initial or any(one.id != person_id and one.name.block(0) == block for one in people)


def _evidence(known: Entry, person: Entry) -> str | None:
    if known.orcid and person.orcid:
        return "orcid" if known.orcid == person.orcid else None
    same_site = not set(known.sites).isdisjoint(person.sites)
    if same_site and not set(known.name.family).isdisjoint(person.name.family + person.name.given):
        return "homepage"
    if not (known.name.is_whole and person.name.is_whole and compatible(known.name, person.name)):
        return None
    if any(_same_institution(a, b) for a in known.affiliations for b in person.affiliations):
        return "affiliation"
    lexicon = shipped_model().lexicon
    if not (known.name.has_full_given and person.name.has_full_given):
        return None if lexicon.has_common_surname(known.name) else _INITIALS
    return "rare name" if lexicon.is_rare(known.name) and lexicon.is_rare(person.name) else "common name"


def _same_institution(a: str, b: str) -> bool:
    short, long = sorted((institution_words(a), institution_words(b)), key=len)
    return bool(short) and short <= long


def _is_elsewhere(known: Entry, person: Entry) -> bool:
    return bool((known.sites and person.sites) or (known.affiliations and person.affiliations))
