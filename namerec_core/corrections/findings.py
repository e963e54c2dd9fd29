"""What extract found on the pages that corrections name, in the words by which anchors know it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from namerec_core.corrections.correction import FACT, PERSON, WORK, Anchor, Lookup
from namerec_core.facts.rows import MENTION_COLUMNS
from namerec_core.identity.profile import spelling_key
from namerec_core.names.name import fold
from namerec_core.storage.schemas import Row
from namerec_core.works.titles import are_alike, title_key

_LEAST_LIKENESS = 70
# Another model may cut a title a few words earlier or later.
_LEAST_SHARE_OF_A_TITLE = 0.75
_SAID_BY_A_FACT = ("kind", "role", "organisation", "current", "year")
_PEOPLE_OF_A_FACT = ("mention_id", "adviser_mention_id")


class Finding(NamedTuple):
    id: str
    anchor: Anchor
    row: Row


class Findings:
    """The names, citations or career facts of some pages."""

    def __init__(self, kind: str, doc_ids: Collection[str], lookup: Lookup) -> None:
        self._kind = kind
        self._by_page: dict[str, list[Finding]] = defaultdict(list)
        for finding in {PERSON: _names, WORK: _citations, FACT: _facts}[kind](doc_ids, lookup) if doc_ids else ():
            self._by_page[finding.anchor.doc_id].append(finding)

    def __iter__(self) -> Iterator[Finding]:
        return (finding for findings in self._by_page.values() for finding in findings)

    def anchor_of(self, finding: Finding) -> Anchor:
        return finding.anchor if len(self._alike(finding.anchor)) > 1 else finding.anchor._replace(near=None)

    def at(self, anchor: Anchor) -> list[Finding]:
        """All that have its words; or, if it had to be told from others, the one whose surroundings fit best."""
        if anchor.near is None:
            return self._alike(anchor)

        def fit(one: Finding) -> tuple[float, int]:
            moved = abs((one.anchor.start_char or 0) - (anchor.start_char or 0))
            return fuzz.ratio(one.anchor.near or "", anchor.near or ""), -moved

        best = max(self._alike(anchor), key=fit, default=None)
        # A talk and its paper have one title: if the one has left the page, the other must not be taken for it.
        is_other_kind = best and self._kind == WORK and best.row["kind"] != anchor.near.partition(" ")[0]
        return [best] if best and fit(best)[0] >= _LEAST_LIKENESS and not is_other_kind else []

    def _alike(self, anchor: Anchor) -> list[Finding]:
        on_page = self._by_page.get(anchor.doc_id, [])
        same = [one for one in on_page if one.anchor.words == anchor.words]
        if same or self._kind != WORK:
            return same
        return [one for one in on_page if _is_read_anew(anchor.words, one.anchor.words)]


def _is_read_anew(title: str, other: str) -> bool:
    short, long = sorted(map(title_key, (title, other)), key=len)
    is_cut = short in long and len(short) >= _LEAST_SHARE_OF_A_TITLE * len(long)
    return is_cut or are_alike(title, other)


def _names(doc_ids: Collection[str], lookup: Lookup) -> Iterator[Finding]:
    for table, more in (("mentions", ["context"]), ("title_mentions", [])):
        for row in lookup(table, "doc_id", doc_ids, ["doc_id", *MENTION_COLUMNS, *more]):
            spelled = Anchor.of_key(spelling_key(row["doc_id"], row["text"]))
            anchor = spelled._replace(near=row.get("context"), start_char=row["start_char"])
            yield Finding(row["mention_id"], anchor, row)


def _citations(doc_ids: Collection[str], lookup: Lookup) -> Iterator[Finding]:
    columns = ["citation_id", "doc_id", "start_char", "title", "kind", "year", "venue"]
    for row in lookup("citations", "doc_id", doc_ids, columns):
        if row["title"]:
            near = _written(row, ("kind", "year", "venue"))
            anchor = Anchor(row["doc_id"], " ".join(row["title"].split()), near, row["start_char"])
            yield Finding(row["citation_id"], anchor, row)


def _facts(doc_ids: Collection[str], lookup: Lookup) -> Iterator[Finding]:
    """A fact is all that it says: one that a later model reads differently is another fact."""
    facts = lookup("career_facts", "doc_id", doc_ids, ["fact_id", "doc_id", *_SAID_BY_A_FACT, *_PEOPLE_OF_A_FACT])
    names = {name.id: name.anchor.words for name in _names(doc_ids, lookup)}
    for row in facts:
        people = {column: names.get(row[column]) for column in _PEOPLE_OF_A_FACT}
        words = fold(_written(row | people, (*_PEOPLE_OF_A_FACT, *_SAID_BY_A_FACT)))
        yield Finding(row["fact_id"], Anchor(row["doc_id"], words), row)


def _written(row: Row, columns: Sequence[str]) -> str:
    return " ".join("-" if row[column] is None else " ".join(str(row[column]).split()) for column in columns)
