"""Person ids that outlive reruns and a growing crawl."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from namerec_core.pipeline.frames import checksum
from namerec_core.pipeline.graph.draft import Draft
from namerec_core.pipeline.graph.scopes import EVERYTHING, Scope, Update
from namerec_core.pipeline.graph.steps import Steps
from namerec_core.pipeline.schemas import struct

_IDS = struct("cluster string, person_id string, n_mentions long")


def identify(draft: Draft, steps: Steps, people: Update, spellings: Update) -> tuple[DataFrame, Scope]:
    """Gives ids to the people who have changed, and writes `person_keys`.

    Returns each `cluster` with its `person_id` and `n_mentions`, and the keys that now have another id.
    """
    store, held = draft.store, people.now.select("cluster", F.explode("members.key").alias("key"))
    respelled = steps.fixed(spellings.changed("key"))
    clusters = steps.fixed(people.changed("cluster") | respelled.leading_to("cluster", held))
    members = steps.looked_up(clusters.of(people.now).select("cluster", F.inline("members")), spellings.now, "key")
    members = steps.keep(members.withColumn("weight", F.coalesce(F.array_size("mention_ids"), F.lit(0))))

    old_ids = steps.fixed(clusters.leading_to("person_id", steps.stored("ids", _IDS)))
    old_keys = store.read("person_keys")
    previous = old_ids.of(old_keys)
    inherited = inheritance(members, previous)
    inherited = inherited if store.is_empty("person_keys") else steps.keep(inherited)
    sizes = members.groupBy("cluster").agg(F.sum("weight").alias("n_mentions"))
    ids = steps.update("ids", clusters, assign_ids(sizes, inherited, checksum(old_keys)))

    keys = members.join(ids.came, "cluster")
    changed = steps.fixed(old_ids | Scope(ids.came.select("person_id")))
    draft.put("person_keys", changed, keys.select("key", "person_id"))
    draft.put("person_mentions", changed, keys.withColumn("mention_id", F.explode("mention_ids")))
    _commit(draft, steps, ids.now, retired(inherited, ids.came))
    return ids.now, steps.fixed(steps.compared(draft.rows["person_keys"], previous).changed("key"))


def _commit(draft: Draft, steps: Steps, living: DataFrame, new_redirects: DataFrame) -> None:
    """The ids change in one commit, that of `person_keys`.

    Before it, new redirects are only added: should the run die, the next drops those of ids that still live.
    """
    store = draft.store
    if not store.is_empty("person_keys"):
        redirects = followed(store.read("person_redirects"), store.read("person_keys"))
        redirects = steps.keep(redirects.union(new_redirects))
        if not (store.is_empty("person_redirects") and redirects.isEmpty()):
            store.overwrite("person_redirects", redirects)
    if not store.is_empty("person_redirects"):
        draft.put("person_redirects", EVERYTHING, followed(store.read("person_redirects"), living))
    draft.write("person_keys")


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
    return clusters.join(kept, "cluster", "left").withColumn("person_id", F.coalesce("old_id", new_id)).drop("old_id")


def retired(inherited: DataFrame, ids: DataFrame) -> DataFrame:
    """The ids that this run merges away, each with the one that takes its place."""
    return inherited.join(ids, "cluster").where(F.col("old_id") != F.col("person_id")).select("old_id", "person_id")


def followed(redirects: DataFrame, living: DataFrame, column: str = "person_id") -> DataFrame:
    """The redirects that lead from a retired id to a `living` one, in one step or two, as single steps."""
    steps = redirects.join(living.select(F.col(column).alias("old_id")), "old_id", "left_anti")
    onward = steps.select(F.col("old_id").alias(column), F.col(column).alias("next_id"))
    ends = steps.join(onward, column, "left").select("old_id", F.coalesce("next_id", column).alias(column))
    return ends.join(living, column, "left_semi").select("old_id", column)
