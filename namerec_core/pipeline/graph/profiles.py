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
from namerec_core.pipeline.scratch import Scratch
from namerec_core.storage.schemas import Row, ddl

PROFILES_AT_ONCE = 20_000
"""A larger block is resolved in parts."""

_BLOCKS = [f"block_{way}" for way in range(N_BLOCKINGS)]
BLOCKED_PROFILE = ", ".join(
    [*(f"{column} string" for column in (*_BLOCKS, "seed", "given_name")), "is_corrected boolean", PROFILE]
)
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


def resolve_across_sites(
    profiles: DataFrame, corrections: WhoIsWho, scratch: Scratch, at_once: int | None
) -> DataFrame:
    """`at_once` is None where the crawl is too small to have a larger block."""
    merged = partial(_merged, corrected=corrections.same, at_once=at_once or PROFILES_AT_ONCE)

    def resolved(rows: DataFrame, block: str) -> DataFrame:
        parts = rows.withColumns({"part": F.col(block), "label": F.lit("")})
        if at_once and not (crowded := scratch.keep(f"crowded_{block}", crowds.of(rows, block, at_once))).isEmpty():
            crowd = crowds.by_certain_clues(rows.join(crowded, block, "left_semi"), block, crowded)
            crowd = scratch.keep(f"crowd_{block}", merged(crowd, join_certain))
            crowd = crowds.by_name(crowd, block, crowds.of(crowd, block, at_once))
            parts = parts.join(crowded, block, "left_anti").unionByName(crowd)
        return scratch.keep(block, merged(parts, resolve))

    first, *later = _BLOCKS
    profiles = resolved(profiles, first)
    for block in later:
        # Only a block that mixes blocks of the first way has anything new to compare.
        mixed = profiles.groupBy(block).agg((F.min(first) != F.max(first)).alias("is_mixed")).where("is_mixed")
        if not (mixed := scratch.keep(f"mixed_{block}", mixed)).isEmpty():
            changed = resolved(profiles.join(mixed, block, "left_semi"), block)
            profiles = profiles.join(mixed, block, "left_anti").unionByName(changed)
    return _corrected(profiles, corrections) if corrections.same else profiles


def _merged(profiles: DataFrame, step: Step, *, corrected: Container[str], at_once: int) -> DataFrame:
    """Applies `step` to each `part`, or to runs of it in the order of `label` if it is still too large."""

    def apply(rows: Iterator[Row]) -> Iterator[Row]:
        for _, part in groupby(rows, itemgetter("part")):
            for run in batched(part, lambda _: 1, at_once):
                people = step(list(map(profile_from, run)), shipped_model()) if len(run) > 1 else None
                yield from run if people is None else (blocked_row(person, corrected) for person in people)

    return map_rows(profiles.repartition("part").sortWithinPartitions("part", "label", "seed"), apply, BLOCKED_PROFILE)


def _corrected(profiles: DataFrame, corrections: WhoIsWho) -> DataFrame:
    def apply(_: object, rows: Sequence[Row]) -> Iterator[Row]:
        return (blocked_row(person, corrections.same) for person in corrections.apply(list(map(profile_from, rows))))

    corrected = map_groups(profiles.where("is_corrected"), "is_corrected", apply, BLOCKED_PROFILE)
    return profiles.where("not is_corrected").unionByName(corrected)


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

    columns = f"cluster string, members {REASONS}, doubts {REASONS}, identifiers map<string,string>, {ddl('people')}"
    return map_rows(
        profiles.withColumn("is_author", F.col("works").isNotNull()).drop(*EVIDENCE, "circle"), rows_of, columns
    )


def identifiers_of(people: DataFrame) -> DataFrame:
    given = people.select("person_id", F.explode("identifiers").alias("identifier", "doc_id"))
    scheme, value = (F.split("identifier", " ", 2)[n] for n in (0, 1))
    return given.select("person_id", scheme.alias("scheme"), value.alias("value"), "doc_id")


def possible_duplicates(people: DataFrame, person_keys: DataFrame) -> DataFrame:
    doubts = people.select(F.col("person_id").alias("own_id"), F.inline("doubts")).join(person_keys, "key")
    ids = F.col("own_id"), F.col("person_id")
    likeliest = F.max(F.struct("score", F.concat_ws(": ", "reason", "evidence").alias("evidence"))).alias("likeliest")
    pairs = doubts.where(ids[0] != ids[1]).groupBy(F.least(*ids).alias("person_a"), F.greatest(*ids).alias("person_b"))
    return pairs.agg(likeliest).select("person_a", "person_b", "likeliest.*")
