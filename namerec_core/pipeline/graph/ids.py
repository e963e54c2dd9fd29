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


def redirects(earlier: DataFrame, inherited: DataFrame, ids: DataFrame) -> DataFrame:
    """Every retired id, with the living one that it leads to."""
    now = inherited.join(ids, "cluster").select("old_id", "person_id")
    # A run that was killed may have pointed a redirect at an id that is new.
    living = ids.select(F.col("person_id").alias("old_id"), "person_id")
    targets = now.union(living).distinct().withColumnRenamed("old_id", "via")
    followed = earlier.withColumnRenamed("person_id", "via").join(targets, "via").select("old_id", "person_id")
    return followed.join(now, "old_id", "left_anti").union(now).join(living, "old_id", "left_anti")
