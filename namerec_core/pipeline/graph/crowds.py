"""Deals a block that is too large for one worker into parts, so that those who are likely one person share a part.

A profile gets a `label`, and a `part` from that. Its `block` is dealt twice: by what joins for certain, then by name.
"""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F


def of(profiles: DataFrame, at_once: int) -> DataFrame:
    """The blocks of more than `at_once` profiles, each with as many parts as leave them half full."""
    sizes = profiles.groupBy("block").count().where(F.col("count") > at_once)
    return sizes.select("block", F.ceil(2 * F.col("count") / at_once).alias("n_parts"))


def by_certain_clues(profiles: DataFrame, crowded: DataFrame) -> DataFrame:
    """A profile goes with the largest one that shares a work, an identifier or a site of their own with it."""
    clues = (F.coalesce(F.map_keys(column), F.array()) for column in ("works", "identifiers", "homepages"))
    led = _with_leader(profiles, F.concat(*clues), F.struct(F.size("works").alias("size"), "seed"))
    return _dealt(led, crowded, F.coalesce("leader.seed", "seed"))


def by_name(profiles: DataFrame, crowded: DataFrame) -> DataFrame:
    """Namesakes go together. Initials go with the chief first name of their site, or else with that site."""
    rank = F.struct(F.col("given_name").isNotNull().alias("is_full"), F.size("works").alias("size"), "given_name")
    led = _with_leader(profiles, F.col("places"), rank)
    return _dealt(led, crowded, F.coalesce("given_name", "leader.given_name", F.array_min("places"), "seed"))


def _with_leader(profiles: DataFrame, clues: Column, rank: Column) -> DataFrame:
    """Adds `leader`, the highest `rank` among those who share one of the profile's `clues`."""
    held = profiles.select("block", "seed", rank.alias("rank"), F.explode(clues).alias("clue"))
    highest = held.groupBy("block", "clue").agg(F.max("rank").alias("highest"))
    leaders = held.join(highest, ["block", "clue"]).groupBy("seed").agg(F.max("highest").alias("leader"))
    return profiles.join(leaders, "seed", "left")


def _dealt(profiles: DataFrame, crowded: DataFrame, label: Column) -> DataFrame:
    part = F.concat_ws("#", "block", F.pmod(F.xxhash64(label), F.col("n_parts")))
    dealt = profiles.join(crowded, "block", "left").fillna({"n_parts": 1}).withColumns({"label": label, "part": part})
    return dealt.drop("leader", "n_parts")
