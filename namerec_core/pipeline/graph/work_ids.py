"""Work ids that outlive reruns: an id stays with the work that its pages list under its title."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from namerec_core.pipeline.graph.draft import Draft
from namerec_core.pipeline.graph.ids import followed
from namerec_core.pipeline.graph.scopes import EVERYTHING, Scope
from namerec_core.pipeline.graph.steps import Steps


def put_with_lasting_ids(draft: Draft, steps: Steps, found: DataFrame, titles: Scope) -> DataFrame:
    """`found` are the works of those titles, with the ids that they would get if new. Returns them with their own."""
    store = draft.store
    if store.is_empty("works"):
        works = steps.update("works", titles, found.withColumn("new_id", F.col("work_id")))
        draft.put("works", EVERYTHING, works.came)
        return works.came
    old_ids = steps.fixed(titles.leading_to("work_id", steps.stored("works", found.schema)))
    found, old = steps.keep(found), store.read("works")
    heirs = steps.keep(_heirs(old_ids.of(old), found))
    staying = old_ids.outside(old).select(F.col("work_id").alias("old_id"), F.col("work_id").alias("new_id"))
    works = steps.update("works", titles, _with_ids(found, heirs, staying))
    draft.put("works", steps.fixed(old_ids | Scope(works.came.select("work_id"))), works.came)

    # The redirects go first: should the run die, the next drops those of ids that still live.
    retired = heirs.join(works.came, "new_id").where(F.col("old_id") != F.col("work_id")).select("old_id", "work_id")
    redirects = store.read("work_redirects").union(retired)
    if not redirects.isEmpty():
        direct = followed(redirects, works.now, "work_id").groupBy("old_id").agg(F.min("work_id").alias("work_id"))
        store.overwrite("work_redirects", direct)
    return works.came


def _heirs(old: DataFrame, new: DataFrame) -> DataFrame:
    """Each `old_id`, the `new_id` that has most of its citations, and as `weight` their number."""

    def places(works: DataFrame, title: Column, age: str) -> DataFrame:
        about = (F.col(column).alias(f"{age}_{column}") for column in ("year", "doi"))
        titled = works.select(F.col("work_id").alias(f"{age}_id"), *about, "citations", title.alias("title"))
        letters = F.regexp_replace(F.lower("title"), r"[^\p{L}\p{N}]", "")
        return titled.withColumns({"title": letters, "doc_id": F.explode(F.array_distinct("citations.doc_id"))})

    pairs = places(old, F.col("title"), "old").join(places(new, F.explode("titles"), "new"), ["doc_id", "title"])
    are_two = (F.col("old_doi") != F.col("new_doi")) & (F.col("old_year") != F.col("new_year"))
    # Of a page's works with one title, the year and the DOI tell which is which.
    same_year, same_doi = (F.col(f"old_{x}").eqNullSafe(F.col(f"new_{x}")).cast("int") for x in ("year", "doi"))
    likeness = same_year + same_doi
    overlaps = (
        pairs.groupBy("old_id", "new_id")
        .agg(F.count_distinct("doc_id").alias("weight"), F.max(likeness).alias("likeness"), F.max(are_two).alias("two"))
        .where(~F.coalesce("two", F.lit(False)) | (F.col("old_id") == F.col("new_id")))
    )
    heir = F.max(F.struct("weight", "likeness", (F.col("old_id") == F.col("new_id")).alias("is_same"), "new_id"))
    return overlaps.groupBy("old_id").agg(heir.alias("heir")).select("old_id", "heir.new_id", "heir.weight")


def _with_ids(works: DataFrame, heirs: DataFrame, staying: DataFrame) -> DataFrame:
    """A work keeps the weightiest id that it has inherited. One without must not take an id that another has."""
    kept = heirs.groupBy("new_id").agg(F.max(F.struct("weight", "old_id"))["old_id"].alias("kept"))
    held = heirs.select(staying.columns).union(staying)
    taken = held.select(F.col("old_id").alias("new_id"), F.col("new_id").alias("taker"))
    both = works.withColumnRenamed("work_id", "new_id").join(kept, "new_id", "left").join(taken, "new_id", "left")
    other_id = F.substring(F.sha2(F.concat("new_id", "taker", F.to_json("citations")), 256), 1, 20)
    return both.withColumn("work_id", F.coalesce("kept", other_id, "new_id")).drop("kept", "taker")
