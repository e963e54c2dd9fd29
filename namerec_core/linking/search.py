"""Finds, among all people, the few whom a list may mean. The people stream past, wherever they are kept."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

from namerec_core.batching import batched
from namerec_core.linking.entries import Entry, Kind
from namerec_core.storage.schemas import Row

_PEOPLE_AT_ONCE = 10_000

Sieve = Callable[[Iterator[Row]], Iterator[Row]]
"""Rows of `people` -> for each batch of them, the `people` who are kept and the `sizes` of each `Kind`."""


class Graph(Protocol):
    """The tables, on one machine or in Spark."""

    def sifted(self, sieve: Sieve) -> Iterable[Row]: ...

    def rows_with(self, table: str, column: str, values: Collection[str]) -> Iterable[Row]: ...


class Shortlist(NamedTuple):
    people: list[Entry]
    sizes: Counter[Kind]
    """Of the whole crawl."""


def shortlist(known: Sequence[Entry], graph: Graph, also: Collection[str] = ()) -> Shortlist:
    """`also` are the ids of people who are wanted whatever their names."""
    records: dict[str, set[tuple[str, str]]] = {}
    if values := {value for entry in known for _, value in entry.records}:
        for row in graph.rows_with("person_identifiers", "value", values):
            records.setdefault(row["person_id"], set()).add((row["scheme"], row["value"]))
    people, sizes = dict[str, Entry](), Counter[Kind]()
    for batch in graph.sifted(_sieve({key for entry in known for key in entry.search_keys()}, {*also, *records})):
        people |= {row["person_id"]: Entry.of_person(row) for row in batch["people"]}
        sizes.update(dict(zip(Kind, batch["sizes"], strict=True)))
    for person_id in records.keys() & people.keys():
        people[person_id] = people[person_id]._replace(records=frozenset(records[person_id]))
    if people and any(entry.institutions for entry in known):
        people |= _with_former_institutions(people, graph)
    return Shortlist(sorted(people.values(), key=lambda person: (person.kind, -person.n_works, person.id)), sizes)


def _sieve(keys: set[str], person_ids: set[str]) -> Sieve:
    def sieve(rows: Iterator[Row]) -> Iterator[Row]:
        for batch in batched(rows, lambda _: 1, _PEOPLE_AT_ONCE):
            people = [(row, Entry.of_person(row)) for row in batch]
            sizes = Counter(person.kind for _, person in people)
            kept = [
                row for row, person in people if person.id in person_ids or not keys.isdisjoint(person.search_keys())
            ]
            yield {"people": kept, "sizes": [sizes[kind] for kind in Kind]}

    return sieve


def _with_former_institutions(people: dict[str, Entry], graph: Graph) -> dict[str, Entry]:
    """Where someone has been speaks for a link, and never against one."""
    former: dict[str, set[str]] = {}
    present = set()
    for table in ("positions", "degrees"):
        for row in graph.rows_with(table, "person_id", people.keys()):
            if row.get("current"):
                present.add((row["person_id"], row["organisation"]))
            elif row["organisation"]:
                former.setdefault(row["person_id"], set()).add(row["organisation"])
    changed = {}
    for key, places in former.items():
        person = people[key]
        # An owner's first institution is the one that their own pages give as the present one.
        home = person.institutions[:1] if person.sites else ()
        now = tuple(x for x in person.institutions if x not in places or x in home or (key, x) in present)
        changed[key] = person._replace(institutions=now, former_institutions=tuple(sorted(places.difference(now))))
    return changed
