"""People with their ids -> `people`, `person_identifiers` and `possible_duplicates`."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from namerec_core.pipeline.graph.draft import Draft
from namerec_core.pipeline.graph.scopes import Scope
from namerec_core.pipeline.graph.steps import Steps


def put_people(
    draft: Draft, steps: Steps, described: DataFrame, ids: DataFrame, affiliations: DataFrame, changed: Scope
) -> None:
    """`ids` has each `cluster` with its `person_id` and `n_mentions`."""
    described = described.drop("person_id", "n_mentions", "n_works", "affiliations")
    people = steps.looked_up(changed.of(ids), described, "cluster")
    authored = changed.of(draft.whole("authorships")).where(F.col("role") == "author")
    n_works = authored.groupBy("person_id").agg(F.count("*").alias("n_works"))
    whole = people.join(n_works, "person_id", "left").join(affiliations, "person_id", "left").fillna({"n_works": 0})
    draft.put("people", changed, whole.withColumn("affiliations", F.coalesce("affiliations", F.array())))
    draft.put("person_identifiers", changed, _identifiers(people))
    doubts = described.select("cluster", F.inline("doubts")).join(
        ids.withColumnRenamed("person_id", "own_id"), "cluster"
    )
    doubted = steps.looked_up(doubts, draft.whole("person_keys"), "key")
    draft.put_whole("possible_duplicates", _possible_duplicates(doubted), "person_a", "person_b")


def _identifiers(people: DataFrame) -> DataFrame:
    given = people.select("person_id", F.explode("identifiers").alias("identifier", "doc_id"))
    scheme, value = (F.split("identifier", " ", 2)[n] for n in (0, 1))
    return given.select("person_id", scheme.alias("scheme"), value.alias("value"), "doc_id")


def _possible_duplicates(doubts: DataFrame) -> DataFrame:
    ids = F.col("own_id"), F.col("person_id")
    likeliest = F.max(F.struct("score", F.concat_ws(": ", "reason", "evidence").alias("evidence"))).alias("likeliest")
    pairs = doubts.where(ids[0] != ids[1]).groupBy(F.least(*ids).alias("person_a"), F.greatest(*ids).alias("person_b"))
    return pairs.agg(likeliest).select("person_a", "person_b", "likeliest.*")
