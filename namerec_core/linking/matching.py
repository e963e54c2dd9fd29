"""Matches a user's list with our people. Only a sure match is a link; the rest are left to the user."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from namerec_core.identity.fit import names_fit
from namerec_core.identity.model import shipped_model
from namerec_core.linking.entries import Entry, Kind
from namerec_core.linking.known import Known
from namerec_core.linking.links import CORRECTION, NOT_FOUND, Link, Verdict
from namerec_core.linking.pairs import HOMEPAGE, ORCID, Pair, Spelled, pairs_of
from namerec_core.linking.probabilities import Chance, Claim, chances
from namerec_core.linking.search import Graph, shortlist

SURE = 0.9
MAX_CANDIDATES = 10
_ALL_BUT_CERTAIN, _LEAST_FOR_INITIALS, _CONTESTED = 0.999, 0.05, 0.9
_ODDS_IF_TAKEN = 0.02
"""A list may have someone twice."""
_PEOPLE_A_KEY = 10 * MAX_CANDIDATES


def link_all(known: Sequence[Known], graph: Graph, verdicts: Sequence[Verdict] = ()) -> list[Link]:
    """A link for each row, in their order. It depends on the order of neither the rows nor the people."""
    entries, verdicts = [Entry.of_known(one) for one in sorted(known, key=_id)], _redirected(verdicts, graph)
    people, sizes = shortlist(entries, graph, {one.person_id for one in verdicts})
    near = dict(_neighbours(entries, people))
    wrong = {(one.external_id, one.person_id) for one in verdicts if not one.is_right}
    pairs = {x.id: [y for y in pairs_of(x, near[x.id]) if (x.id, y.person.id) not in wrong] for x in entries}

    settled = {key: pair for key, own in pairs.items() if (pair := _identified(own))}
    links = {
        key: Link(key, pair.person.id, 1.0 if pair.agreement == ORCID else _ALL_BUT_CERTAIN, pair.agreement)
        for key, pair in settled.items()
    }
    living = {person.id for person in people}
    for key, person_id, is_right in sorted(verdicts, reverse=True):
        if is_right and key in pairs and person_id in living:
            links[key] = Link(key, person_id, 1.0, CORRECTION)

    taken = {(links[x.id].person_id, x.names[0].family[-1:]) for x in entries if x.id in links}
    rest, claims = [entry for entry in entries if entry.id not in links], []
    for row, entry in enumerate(rest):
        own = [
            x.despite("another row is this person", _ODDS_IF_TAKEN)
            if (x.person.id, entry.names[0].family[-1:]) in taken
            else x
            for x in pairs[entry.id]
        ]
        claims += [Claim(row, pair, n) for pair, n in zip(own, _n_rivals(own, near[entry.id]), strict=True)]
    options = defaultdict(list)
    for claim, chance in zip(claims, chances(claims, len(rest), sizes), strict=True):
        options[claim.row].append((claim.pair, chance))
    links |= {entry.id: _decided(entry, options[row]) for row, entry in enumerate(rest)}
    return [links[one.external_id] for one in known]


def _id(known: Known) -> str:
    return known.external_id


def _redirected(verdicts: Sequence[Verdict], graph: Graph) -> list[Verdict]:
    rows = graph.rows_with("person_redirects", "old_id", {one.person_id for one in verdicts}) if verdicts else ()
    moves: Mapping[str, str] = {row["old_id"]: row["person_id"] for row in rows}
    return [one._replace(person_id=moves.get(one.person_id, one.person_id)) for one in verdicts]


def _neighbours(entries: Iterable[Entry], people: Sequence[Entry]) -> Iterator[tuple[str, list[Entry]]]:
    """Of very many with one key, the first are enough to show that it settles nothing."""
    index = defaultdict(list)
    for place, person in enumerate(people):
        for key in set(person.search_keys()):
            index[key].append(place)
    for entry in entries:
        places = {place for key in entry.search_keys() for place in index.get(key, [])[:_PEOPLE_A_KEY]}
        yield entry.id, [people[place] for place in sorted(places)]


def _identified(pairs: Sequence[Pair]) -> Pair | None:
    for agreement in (ORCID, HOMEPAGE):
        if found := [pair for pair in pairs if pair.agreement == agreement and not pair.objections]:
            return found[0] if len(found) == 1 else None
    return None


def _n_rivals(pairs: Sequence[Pair], near: Sequence[Entry]) -> Iterator[int]:
    """A "J. Doe" may be the crawl's John Doe, and a "Jane Doe" the one who is known to be elsewhere."""
    possible = {pair.person.id for pair in pairs if pair.most_odds == math.inf}
    others = [one for one in near if one.id not in possible and one.kind != Kind.INITIALS]
    for pair in pairs:
        rivals = (one for one in others if one is not pair.person and names_fit([pair.name], one.names))
        yield 0 if pair.person.kind == Kind.OWNER else len({one.names[0].given[:1] for one in rivals})


def _decided(known: Entry, options: list[tuple[Pair, Chance]]) -> Link:
    ranked = sorted(options, key=lambda option: -option[1].probability)
    ranked = [(x, chance) for x, chance in ranked if chance.probability >= _LEAST_FOR_INITIALS or _is_telling(known, x)]
    if not ranked:
        return Link(known.id, None, 0.0, NOT_FOUND)
    (best, chance), *others = ranked
    parts = sum(other.probability for pair, other in others if _may_be_one(best, pair))
    score = round(min(chance.probability + parts * chance.sameness, 1 / (1 + 1 / best.most_odds), _ALL_BUT_CERTAIN), 3)
    evidence = f"{best.agreement}, but {' and '.join(best.objections)}" if best.objections else best.agreement
    if score >= SURE:
        return Link(known.id, best.person.id, score, evidence)
    doubts = {
        "spelled differently": best.spelled != Spelled.ALIKE,
        "several people fit": bool(others),
        "another row fits too": chance.uncontested < _CONTESTED,
    }
    reasons = [doubt for doubt, holds in doubts.items() if holds] or ["it may be a namesake"] * (not best.objections)
    candidates = [pair.person.id for pair, _ in ranked[:MAX_CANDIDATES]]
    return Link(known.id, None, score, f"ambiguous: {'; '.join([evidence, *reasons])}", candidates)


def _is_telling(known: Entry, pair: Pair) -> bool:
    """A namesake is worth a look, however unlikely."""
    return pair.lift > 1 or (known.names[0].has_full_given and pair.name.has_full_given)


def _may_be_one(a: Pair, b: Pair) -> bool:
    one, other = a.person, b.person
    if b.objections or (one.sites and other.sites) or (one.orcid and other.orcid):
        return False
    return names_fit(one.names, other.names, shipped_model().lexicon)
