"""Ties the ids in new corrections to words on pages, while the tables are still those that the user looked at."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from namerec_core.corrections.correction import FACT, PERSON, WORK, Anchor, Correction, Lookup
from namerec_core.corrections.findings import Findings
from namerec_core.corrections.people import WhoIsWho

Anchors = dict[str, list[Anchor]]
_WORK_COLUMNS = ("work_id", "title", "citations")


def anchored(corrections: Sequence[Correction], stored: Iterable[Correction], lookup: Lookup) -> list[Correction]:
    """A line about the same ids as a stored one keeps its anchors: those ids may since have merged, or gone."""
    known = {(_ids(one), side.id): side.anchors for one in stored for side in one.sides if side.anchors}
    wanted: dict[str | None, set[str]] = defaultdict(set)
    for one in corrections:
        for side in one.sides:
            if side.needs_anchors and (_ids(one), side.id) not in known:
                wanted[side.kind].add(side.id)
    finders = {PERSON: _people, WORK: _works, FACT: _facts}
    found: dict[str | None, Anchors] = {kind: finders[kind](wanted[kind], lookup) for kind in finders if wanted[kind]}

    def with_anchors(one: Correction) -> Correction:
        a, b = (known.get((_ids(one), x.id)) or tuple(found.get(x.kind, {}).get(x.id, ())) for x in one.sides)
        if one.relation == "different" and a == b:  # they have been joined since, and who was who is lost
            a = b = ()
        return one._replace(anchors_a=a, anchors_b=b)

    result = list(map(with_anchors, corrections))
    WhoIsWho(result)  # refuses those that contradict each other
    return result


def _ids(correction: Correction) -> frozenset[str]:
    return frozenset((correction.id_a, correction.id_b))


def _people(ids: Collection[str], lookup: Lookup) -> Anchors:
    now, keys = _followed("person", ids, lookup), defaultdict(list)
    for row in lookup("person_keys", "person_id", set(now.values()), ["key", "person_id"]):
        keys[row["person_id"]].append(Anchor.of_key(row["key"]))
    people = {given: sorted(keys[now[given]]) for given in ids if keys[now[given]]}
    return people | _findings(PERSON, "mentions", "mention_id", set(ids) - people.keys(), lookup)


def _works(ids: Collection[str], lookup: Lookup) -> Anchors:
    now = _followed("work", ids, lookup)
    works = {row["work_id"]: row for row in lookup("works", "work_id", set(now.values()), _WORK_COLUMNS)}
    citations = Findings(WORK, {place["doc_id"] for work in works.values() for place in work["citations"]}, lookup)
    at = {(one.anchor.doc_id, one.anchor.start_char): citations.anchor_of(one) for one in citations}
    return {
        given: [
            # The page may have been read again since the graph was built.
            at.get((place["doc_id"], place["start_char"]), Anchor(place["doc_id"], work["title"]))
            for place in work["citations"]
        ]
        for given in ids
        if (work := works.get(now[given]))
    }


def _facts(ids: Collection[str], lookup: Lookup) -> Anchors:
    return _findings(FACT, "career_facts", "fact_id", ids, lookup)


def _findings(kind: str, table: str, column: str, ids: Collection[str], lookup: Lookup) -> Anchors:
    findings = Findings(kind, {row["doc_id"] for row in lookup(table, column, ids, ["doc_id"])}, lookup)
    return {one.id: [findings.anchor_of(one)] for one in findings if one.id in ids}


def _followed(subject: str, ids: Collection[str], lookup: Lookup) -> dict[str, str]:
    """Each id, with the one that stands for it now."""
    redirects = lookup(f"{subject}_redirects", "old_id", ids, ["old_id", f"{subject}_id"])
    return {given: given for given in ids} | {row["old_id"]: row[f"{subject}_id"] for row in redirects}
