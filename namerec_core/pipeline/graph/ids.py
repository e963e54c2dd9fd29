"""Person ids that outlive reruns and a growing crawl."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F


def inheritance(members: DataFrame, previous: DataFrame) -> DataFrame:
    """Each old id goes to the cluster that has most of its mentions: `old_id`, `cluster` and their `weight`."""
    overlaps = (
        members.join(previous.withColumnRenamed("person_id", "old_id"), "key")
        .groupBy("old_id", "cluster")
        .agg(F.sum("weight").alias("weight"))
    )
    heir = F.max(F.struct("weight", "cluster")).alias("heir")
    return overlaps.groupBy("old_id").agg(heir).select("old_id", "heir.cluster", "heir.weight")


def assign_ids(clusters: DataFrame, inherited: DataFrame, salt: str) -> DataFrame:
    """A cluster keeps the weightiest id that it has inherited. `salt` keeps a new id from repeating an old one."""
    kept = inherited.groupBy("cluster").agg(F.max(F.struct("weight", "old_id"))["old_id"].alias("old_id"))
    new_id = F.substring(F.sha2(F.concat("cluster", F.lit(salt)), 256), 1, 20)
    return clusters.join(kept, "cluster", "left").select("cluster", F.coalesce("old_id", new_id).alias("person_id"))


def retired(inherited: DataFrame, ids: DataFrame) -> DataFrame:
    """The ids that this run merges away, each with the one that takes its place."""
    return inherited.join(ids, "cluster").where(F.col("old_id") != F.col("person_id")).select("old_id", "person_id")


def followed(redirects: DataFrame, living: DataFrame, column: str = "person_id") -> DataFrame:
    """The redirects that lead from a retired id to a `living` one, in one step or two, as single steps."""
    steps = redirects.join(living.select(F.col(column).alias("old_id")), "old_id", "left_anti")
    onward = steps.select(F.col("old_id").alias(column), F.col(column).alias("next_id"))
    ends = steps.join(onward, column, "left").select("old_id", F.coalesce("next_id", column).alias(column))
    return ends.join(living, column, "left_semi").select("old_id", column)
