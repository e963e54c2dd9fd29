"""Identity across sites.

A name falls into several blocks, one for each way of blocking. The ways take turns, each on the
profiles that the one before has merged. So a profile is in one block at a time, every rule sees all
of it, and no search for connected components is needed.
"""

from collections.abc import Callable, Container, Iterator, Sequence
from functools import partial

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from namerec_core.identity.corrections import Corrections
from namerec_core.identity.display import describe
from namerec_core.identity.profile import Profile
from namerec_core.identity.resolving import resolve
from namerec_core.identity.rows import MEMBERS, PROFILE, profile_from, profile_row
from namerec_core.names.person_name import N_BLOCKINGS
from namerec_core.pipeline.frames import map_groups, map_rows
from namerec_core.pipeline.schemas import ddl
from namerec_core.pipeline.scratch import Scratch
from namerec_core.storage.schemas import Row

_BLOCKS = [f"block_{way}" for way in range(N_BLOCKINGS)]
BLOCKED_PROFILE = ", ".join([*(f"{block} string" for block in _BLOCKS), "is_corrected boolean", PROFILE])
_NO_EVIDENCE: Row = dict.fromkeys(("works", "coauthors", "topics", "rivals", "kin"), ())
"""Most of a profile, and of no use once it is settled who is who."""


def blocked_row(profile: Profile, corrected: Container[str]) -> Row:
    name = profile.name
    blocks = {block: name.block(way) if profile.names else profile.seed for way, block in enumerate(_BLOCKS)}
    return profile_row(profile) | blocks | {"is_corrected": any(key in corrected for key in profile.members)}


def resolve_across_sites(profiles: DataFrame, corrections: Corrections, scratch: Scratch) -> DataFrame:
    merged = partial(_merged, corrected=corrections.same)
    first, *later = _BLOCKS
    profiles = scratch.keep(first, merged(profiles, first, resolve))
    for block in later:
        # Only a block that mixes blocks of the first way has anything new to compare.
        mixed = profiles.groupBy(block).agg((F.min(first) != F.max(first)).alias("is_mixed")).where("is_mixed")
        if not (mixed := scratch.keep(f"mixed_{block}", mixed)).isEmpty():
            changed = scratch.keep(block, merged(profiles.join(mixed, block, "left_semi"), block, resolve))
            profiles = profiles.join(mixed, block, "left_anti").unionByName(changed)
    if not corrections.same:
        return profiles
    corrected = merged(profiles.where("is_corrected"), "is_corrected", corrections.apply)
    return profiles.where("not is_corrected").unionByName(corrected)


def _merged(
    profiles: DataFrame, block: str, rule: Callable[[Sequence[Profile]], list[Profile]], *, corrected: Container[str]
) -> DataFrame:
    def apply(_: object, rows: Sequence[Row]) -> Iterator[Row]:
        if len(rows) == 1 and not rows[0]["is_corrected"]:
            return iter(rows)
        return (blocked_row(profile, corrected) for profile in rule(list(map(profile_from, rows))))

    return map_groups(profiles, block, apply, BLOCKED_PROFILE)


def described(profiles: DataFrame) -> DataFrame:
    """For each person a row with the columns of `people`, and their spelling keys as `members`."""

    def rows_of(rows: Iterator[Row]) -> Iterator[Row]:
        for row in rows:
            profile = profile_from(row | _NO_EVIDENCE)
            yield describe(profile) | {"cluster": min(profile.members), "members": row["members"]}

    return map_rows(profiles.drop(*_NO_EVIDENCE), rows_of, f"cluster string, members {MEMBERS}, {ddl('people')}")
