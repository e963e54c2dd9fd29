"""A profile as typed columns, which is how it goes from one step of the graph to the next."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache

from namerec_core.identity.evidence import CIRCLE_BITS
from namerec_core.identity.profile import Profile, Reason, Spelling
from namerec_core.names.person_name import PersonName
from namerec_core.storage.schemas import Row

REASONS = "array<struct<key:string,reason:string,evidence:string,score:double>>"
_SPELLINGS = "array<struct<text:string,first_name:string,middle_name:string,last_name:string,n:int>>"
_SETS = dict.fromkeys(
    ("own_names", "coauthors", "topics", "venues", "affiliations", "links", "places", "seats", "rivals"),
    "array<string>",
) | dict.fromkeys(("years", "ranks"), "array<int>")
_MAPS = dict.fromkeys(("works", "identifiers", "homepages"), "map<string,string>")
PROFILE = (
    f"members {REASONS}, doubts {REASONS}, names array<struct<given:string,family:string>>, spellings {_SPELLINGS},"
    f" certainty double, circle binary, {', '.join(f'{column} {kind}' for column, kind in (_SETS | _MAPS).items())}"
)


def profile_row(profile: Profile) -> Row:
    """What is empty is left out, as a null costs less to convert than a list."""
    return {
        "members": _reason_rows(profile.members),
        "doubts": _reason_rows(profile.doubts) or None,
        "names": list(map(_name_row, profile.names)),
        "spellings": [spelling._asdict() | {"n": n} for spelling, n in profile.spellings.items()],
        "certainty": profile.certainty,
        "circle": profile.circle.to_bytes(CIRCLE_BITS // 8),
        **{column: list(values) for column in _SETS if (values := getattr(profile, column))},
        **{column: list(values.items()) for column in _MAPS if (values := getattr(profile, column))},
    }


def profile_from(row: Row) -> Profile:
    spellings = (tuple(spelling.values()) for spelling in row["spellings"])
    collections: Row = {column: set(values) for column in _SETS if (values := row.get(column))}
    collections |= {column: dict(values) for column in _MAPS if (values := row.get(column))}
    return Profile(
        _reasons(row["members"]),
        {_name(name["given"], name["family"]) for name in row["names"]},
        Counter({Spelling(*fields[:-1]): fields[-1] for fields in spellings}),
        doubts=_reasons(row["doubts"] or ()),
        circle=int.from_bytes(row.get("circle") or b""),
        certainty=row["certainty"],
        **collections,
    )


def _reason_rows(reasons: Mapping[str, Reason]) -> list[Row]:
    return [{"key": key, "reason": kind, "evidence": why, "score": p} for key, (kind, why, p) in reasons.items()]


def _reasons(rows: Iterable[Row]) -> dict[str, Reason]:
    return {row["key"]: Reason(row["reason"], row["evidence"], row["score"]) for row in rows}


@lru_cache(maxsize=100_000)
def _name_row(name: PersonName) -> Row:
    return {"given": " ".join(name.given), "family": " ".join(name.family)}


@lru_cache(maxsize=100_000)
def _name(given: str, family: str) -> PersonName:
    return PersonName(tuple(given.split()), tuple(family.split()) or ("",))
