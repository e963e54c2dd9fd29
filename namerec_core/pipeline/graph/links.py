"""`people` and a user's known people -> `person_links`."""

import pickle
from collections.abc import Iterator, Sequence

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from namerec_core.linking.matching import MAX_CANDIDATES, Entry, match
from namerec_core.names.person_name import person_name
from namerec_core.pipeline.frames import Row
from namerec_core.pipeline.graph.batches import map_groups, map_small_rows
from namerec_core.pipeline.schemas import ddl

_ENTRY = pa.schema([("key", pa.string()), ("external_id", pa.string()), ("known", pa.binary())])
_PEOPLE_COMPARED = 10 * MAX_CANDIDATES


def links_of(people: DataFrame, known: Sequence[Entry]) -> DataFrame:
    def keyed(rows: Iterator[Row]) -> Iterator[Row]:
        for row in rows:
            name = person_name(row["first_name"], row["middle_name"], row["last_name"])
            sites = [site.lower() for site in row["sites"]]
            entry = Entry(row["person_id"], name, row["orcid"], sites, list(row["affiliations"]))
            yield from ({"key": key, "person": pickle.dumps(entry)} for key in set(entry.keys()))

    def matched(external_id: str, rows: Sequence[Row]) -> Iterator[Row]:
        candidates = {entry.id: entry for row in rows for entry in map(pickle.loads, row["people"])}
        if found := match(pickle.loads(rows[0]["known"]), list(candidates.values())):
            yield {"external_id": external_id} | found._asdict()

    rows = [{"key": key, "external_id": one.id, "known": pickle.dumps(one)} for one in known for key in set(one.keys())]
    theirs = people.sparkSession.createDataFrame(pa.Table.from_pylist(rows, _ENTRY))
    ours = (
        map_small_rows(people.drop("variants"), keyed, "key string, person binary")
        .join(theirs, "key", "left_semi")
        .groupBy("key")
        .agg(F.slice(F.sort_array(F.collect_list("person")), 1, _PEOPLE_COMPARED).alias("people"))
    )
    return map_groups(theirs.join(ours, "key"), "external_id", matched, ddl("person_links"))


def redirected(links: DataFrame, redirects: DataFrame, people: DataFrame) -> DataFrame:
    """Links follow a merge, and go when their person does."""
    moves = redirects.select(F.col("old_id").alias("person_id"), F.col("person_id").alias("new_id"))
    moved = links.join(moves, "person_id", "left").withColumn("person_id", F.coalesce("new_id", "person_id"))
    return moved.join(people, "person_id", "left_semi").unionByName(moved.where(F.col("person_id").isNull()))
