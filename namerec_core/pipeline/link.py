"""`people` and a user's known people -> `person_links`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from namerec_core.linking.matching import MAX_CANDIDATES, Entry, match
from namerec_core.names.person_name import PersonName, person_name
from namerec_core.pipeline.frames import from_driver, map_groups, map_rows
from namerec_core.pipeline.runs import recorded
from namerec_core.pipeline.schemas import ddl
from namerec_core.pipeline.settings import Settings
from namerec_core.pipeline.store import Store
from namerec_core.storage.schemas import Row

_KEYED_ENTRY = (
    "key string, entry struct<id:string,name:struct<given:array<string>,family:array<string>>,orcid:string,"
    "sites:array<string>,affiliations:array<string>,has_namesake:boolean,shares_initial:boolean>"
)
_PEOPLE_COMPARED = 10 * MAX_CANDIDATES


class Linked(NamedTuple):
    n_linked: int
    n_ambiguous: int
    n_missing: int


def link(store: Store, known: Sequence[Entry], settings: Settings, run_id: str) -> Linked:
    with recorded(store, run_id, "link", settings), store.unseen(["person_links"]):
        store.overwrite("person_links", links_of(store.read("people"), known))
    n_rows, n_linked = store.read("person_links").agg(F.count("*"), F.count("person_id")).collect()[0]
    return Linked(n_linked, n_rows - n_linked, len(known) - n_rows)


def links_of(people: DataFrame, known: Sequence[Entry]) -> DataFrame:
    def keyed(rows: Iterator[Row]) -> Iterator[Row]:
        for row in rows:
            name = person_name(row["first_name"], row["middle_name"], row["last_name"])
            sites = [site.lower() for site in row["sites"]]
            yield from _keyed(Entry(row["person_id"], name, row["orcid"], sites, row["affiliations"]))

    def matched(external_id: str, rows: Sequence[Row]) -> Iterator[Row]:
        candidates = {person["id"]: person for row in rows for person in row["people"]}
        if found := match(_entry_from(rows[0]["entry"]), list(map(_entry_from, candidates.values()))):
            yield {"external_id": external_id} | found._asdict()

    theirs = from_driver(people.sparkSession, (row for entry in known for row in _keyed(entry)), _KEYED_ENTRY)
    ours = (
        map_rows(people.drop("variants"), keyed, _KEYED_ENTRY)
        .join(theirs, "key", "left_semi")
        .groupBy("key")
        .agg(F.slice(F.sort_array(F.collect_list("entry")), 1, _PEOPLE_COMPARED).alias("people"))
    )
    pairs = theirs.join(ours, "key").withColumn("external_id", F.col("entry.id"))
    return map_groups(pairs, "external_id", matched, ddl("person_links"))


def _keyed(entry: Entry) -> Iterator[Row]:
    return ({"key": key, "entry": entry} for key in set(entry.keys()))


def _entry_from(row: Row) -> Entry:
    return Entry(**row)._replace(name=PersonName(tuple(row["name"]["given"]), tuple(row["name"]["family"])))
