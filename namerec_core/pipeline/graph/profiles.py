"""Identity across sites, block by block as `identity.blocks` says. No search for connected components is needed."""

from collections.abc import Callable, Container, Iterator, Sequence
from functools import partial
from itertools import groupby
from operator import itemgetter

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from namerec_core.batching import batched
from namerec_core.corrections.people import WhoIsWho
from namerec_core.identity.display import describe, is_listed, personhood_features
from namerec_core.identity.fit import blocks_of
from namerec_core.identity.lexicon import first_name_of
from namerec_core.identity.model import IdentityModel, shipped_model
from namerec_core.identity.profile import EVIDENCE, Profile
from namerec_core.identity.resolving import join_certain, resolve
from namerec_core.identity.rows import PROFILE, REASONS, profile_from, profile_row
from namerec_core.names.person_name import N_BLOCKINGS
from namerec_core.pipeline.frames import map_groups, map_rows
from namerec_core.pipeline.graph import crowds
from namerec_core.pipeline.graph.scopes import EVERYTHING, Scope, Update
from namerec_core.pipeline.graph.steps import Steps
from namerec_core.storage.schemas import Row, ddl

PROFILES_AT_ONCE = 20_000
"""A larger block is resolved in parts."""

_BLOCKS = [f"block_{way}" for way in range(N_BLOCKINGS)]
BLOCKED_PROFILE = ", ".join(
    [*(f"{column} string" for column in (*_BLOCKS, "seed", "given_name")), "is_corrected boolean", PROFILE]
)
_IN_BLOCK = f"block string, {BLOCKED_PROFILE}"
"""`block` is where it was resolved. A merge may give it a name of another."""
_DESCRIBED_AT_ONCE = 500

Step = Callable[[Sequence[Profile], IdentityModel], list[Profile]]


def blocked_row(profile: Profile, corrected: Container[str]) -> Row:
    blocks, name = blocks_of(profile), profile.name
    return (
        profile_row(profile)
        | dict(zip(_BLOCKS, blocks, strict=True))
        | {
            "seed": profile.seed,
            "given_name": first_name_of(name.given) if name.has_full_given else None,
            "is_corrected": bool(corrected) and any(key in corrected for key in profile.members),
        }
    )


def people(steps: Steps, profiles: Update, corrections: WhoIsWho, n_mentions: int) -> Update:
    """The sites' profiles -> a row for each probable person."""
    merged = partial(_merged, corrected=corrections.same, at_once=PROFILES_AT_ONCE)

    def resolved(rows: DataFrame) -> DataFrame:
        parts = rows.withColumns({"part": F.col("block"), "label": F.lit("")})
        if n_mentions > PROFILES_AT_ONCE and not (crowded := steps.keep(crowds.of(rows, PROFILES_AT_ONCE))).isEmpty():
            crowd = crowds.by_certain_clues(rows.join(crowded, "block", "left_semi"), crowded)
            crowd = steps.keep(merged(crowd, join_certain))
            crowd = crowds.by_name(crowd, crowds.of(crowd, PROFILES_AT_ONCE))
            parts = parts.join(crowded, "block", "left_anti").unionByName(crowd)
        return merged(parts, resolve)

    first, *later = _BLOCKS
    blocks = steps.fixed(profiles.changed(first).by(block=first))
    joined = steps.update(first, blocks, resolved(blocks.of(profiles.now.withColumn("block", F.col(first)))))
    joined = joined.map(lambda rows: rows.drop("block"))
    rows, touched = joined.now, steps.fixed(joined.changed("seed", *later))
    for way in later:
        blocks = touched.by(block=way)
        due = blocks.of(rows.withColumn("block", F.col(way)))
        # Only a block that mixes blocks of the first way has anything new to compare.
        mixed = due.groupBy("block").agg((F.min(first) != F.max(first)).alias("is_mixed")).where("is_mixed")
        taken = due.join(steps.keep(mixed), "block", "left_semi")
        rows, touched = _amended(steps, rows, touched, steps.update(way, blocks, _edits(taken, resolved(taken))))
    if corrections.same or steps.has("corrected"):
        taken = rows.where("is_corrected").withColumn("block", F.lit(""))
        edits = steps.update("corrected", EVERYTHING, _edits(taken, _corrected(taken, corrections)))
        rows, touched = _amended(steps, rows, touched, edits)
    return steps.update("people", touched.by("seed"), described(touched.by("seed").of(rows)))


def _edits(taken: DataFrame, made: DataFrame) -> DataFrame:
    """A later way leaves most profiles alone. So it stores only those that it made, and which it took for them."""
    marks = taken.select("block", "seed", *_BLOCKS, F.lit(True).alias("is_taken"))
    return made.withColumn("is_taken", F.lit(False)).unionByName(marks, allowMissingColumns=True)


def _amended(steps: Steps, rows: DataFrame, touched: Scope, edits: Update) -> tuple[DataFrame, Scope]:
    left = Scope(edits.now.where("is_taken").select("seed")).outside(rows)
    made = edits.now.where("not is_taken").select(rows.columns)
    return left.union(made), steps.fixed(touched | edits.changed("seed", *_BLOCKS[1:]))


def _merged(profiles: DataFrame, step: Step, *, corrected: Container[str], at_once: int) -> DataFrame:
    """Applies `step` to each `part`, or to runs of it in the order of `label` if it is still too large."""

    def apply(rows: Iterator[Row]) -> Iterator[Row]:
        for _, part in groupby(rows, itemgetter("part")):
            for run in batched(part, lambda _: 1, at_once):
                if len(run) == 1:
                    yield from run
                else:
                    people = step(list(map(profile_from, run)), shipped_model())
                    yield from (blocked_row(person, corrected) | {"block": run[0]["block"]} for person in people)

    return map_rows(profiles.repartition("part").sortWithinPartitions("part", "label", "seed"), apply, _IN_BLOCK)


def _corrected(profiles: DataFrame, corrections: WhoIsWho) -> DataFrame:
    def apply(block: str, rows: Sequence[Row]) -> Iterator[Row]:
        people = corrections.apply(list(map(profile_from, rows)))
        return (blocked_row(person, corrections.same) | {"block": block} for person in people)

    return map_groups(profiles, "block", apply, _IN_BLOCK)


def described(profiles: DataFrame) -> DataFrame:
    """For each probable person a row with the columns of `people`, and their `members`, `doubts` and `identifiers`."""

    def rows_of(rows: Iterator[Row]) -> Iterator[Row]:
        model = shipped_model()
        for batch in batched(rows, lambda _: 1, _DESCRIBED_AT_ONCE):
            people = [(profile_from(row), row) for row in batch]
            features = [personhood_features(one, model.lexicon, is_author=row["is_author"]) for one, row in people]
            for (person, row), confidence in zip(people, model.personhood(features), strict=True):
                if is_listed(person, confidence) or row["is_corrected"]:
                    yield row | describe(person) | {"cluster": min(person.members), "confidence": confidence}

    columns = f"seed string, cluster string, members {REASONS}, doubts {REASONS}, identifiers map<string,string>"
    return map_rows(
        profiles.withColumn("is_author", F.col("works").isNotNull()).drop(*EVIDENCE, "circle"),
        rows_of,
        f"{columns}, {ddl('people')}",
    )
