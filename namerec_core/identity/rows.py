"""A profile as typed columns, which is how it goes from one step of the graph to the next."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from namerec_core.identity.profile import Profile, Reason, Spelling
from namerec_core.names.person_name import PersonName
from namerec_core.storage.schemas import Row

MEMBERS = "array<struct<key:string,reason:string,evidence:string>>"
_NAMES = "array<struct<given:string,family:string>>"
_SPELLINGS = "array<struct<text:string,first_name:string,middle_name:string,last_name:string,n:int>>"
PROFILE = (
    f"members {MEMBERS}, names {_NAMES}, spellings {_SPELLINGS}, works map<string,string>, coauthors {_NAMES},"
    " topics array<string>, orcid string, affiliations array<string>, homepages map<string,string>,"
    " rivals array<string>, kin array<string>"
)


def profile_row(profile: Profile) -> Row:
    return {
        "members": [{"key": key, "reason": kind, "evidence": why} for key, (kind, why) in profile.members.items()],
        "names": list(map(_name_row, profile.names)),
        "spellings": [spelling._asdict() | {"n": n} for spelling, n in profile.spellings.items()],
        "works": list(profile.works.items()),
        "coauthors": list(map(_name_row, profile.coauthors)),
        "topics": list(profile.topics),
        "orcid": profile.orcid,
        "affiliations": list(profile.affiliations),
        "homepages": list(profile.homepages.items()),
        "rivals": list(profile.rivals),
        "kin": list(profile.kin),
    }


def profile_from(row: Row) -> Profile:
    spellings = (tuple(spelling.values()) for spelling in row["spellings"])
    return Profile(
        {member["key"]: Reason(member["reason"], member["evidence"]) for member in row["members"]},
        _names(row["names"]),
        Counter({Spelling(*fields[:-1]): fields[-1] for fields in spellings}),
        dict(row["works"]),
        _names(row["coauthors"]),
        set(row["topics"]),
        row["orcid"],
        set(row["affiliations"]),
        dict(row["homepages"]),
        set(row["rivals"]),
        set(row["kin"]),
    )


@lru_cache(maxsize=100_000)
def _name_row(name: PersonName) -> Row:
    return {"given": " ".join(name.given), "family": " ".join(name.family)}


def _names(rows: Iterable[Row]) -> set[PersonName]:
    return {_name(row["given"], row["family"]) for row in rows}


@lru_cache(maxsize=100_000)
def _name(given: str, family: str) -> PersonName:
    return PersonName(tuple(given.split()), tuple(family.split()))
