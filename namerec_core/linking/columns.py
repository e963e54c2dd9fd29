"""Which column of a user's list is which."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from namerec_core.errors import UsageError
from namerec_core.storage.spreadsheets import Columns, plain_heading

_WHOSE = "(?:staff|employee|emp|personnel|person|member|faculty|researcher|author|student|user|external|kb)"
_HEADINGS = {
    "id": rf"identifier|uid|id(?:number|no)|{_WHOSE}(?:id|identifier|(?:id)?(?:number|no|nr)|code)",
    "name": rf"(?:full|display|{_WHOSE}(?<!user))name",
    "first_name": "(?:first|given|fore|christian)names?|first|given",
    "middle_name": "middle(?:names?|initials?)?",
    "last_name": "(?:last|family|sur)names?|last|family",
    "homepage": "(?:personal)?(?:home|web)(?:page|site)(?:url|address)?|url|web|www|profile(?:url|page)",
    "orcid": "orcid(?:id|identifier|number|url)",
    "affiliation": "(?:affiliations?|institution|organi[sz]ation|university|employer|company)(?:name)?",
}
ROLES = tuple(_HEADINGS)


def flag_of(role: str) -> str:
    return f"--{role.replace('_', '-')}-column"


def columns_in(headings: Sequence[str], *, chosen: Mapping[str, str], path: Path) -> Columns | None:
    """None if this row is not the header. `chosen` has the headings that the user has named, by role."""
    named = {role: _places(headings, heading) for role, heading in chosen.items()}
    taken = {place for places in named.values() for place in places}
    free = ["" if place in taken else heading for place, heading in enumerate(headings)]
    found = {role: _places(free, role) or _alike(free, role) for role in ROLES}
    if "name" in chosen:
        found["first_name"] = found["middle_name"] = found["last_name"] = []
    elif "last_name" in chosen:
        found["name"] = [] if found["first_name"] or "first_name" in chosen else found["name"]
    found |= named
    has_name = found["name"] or (found["first_name"] and found["last_name"])
    if not (found["id"] and has_name and all(named.values())):
        return None
    for role, places in found.items():
        if len(places) > 1:
            both = " and ".join(repr(headings[place]) for place in places)
            way_out = "rename one" if len({headings[x] for x in places}) == 1 else f"choose with {flag_of(role)}"
            raise UsageError(f"{path}: the columns {both} could be the {role.replace('_', ' ')}; {way_out}")
    return {role: places[0] for role, places in found.items() if places}


def wanted(chosen: Mapping[str, str]) -> str:
    """What `columns_in` looks for, in words."""
    named = "".join(f", {heading!r}" for heading in chosen.values())
    return (
        f"the columns id, name{named}; say which they are with {flag_of('id')} and {flag_of('name')},"
        f" or {flag_of('first_name')} and {flag_of('last_name')}"
    )


def _places(headings: Sequence[str], heading: str) -> list[int]:
    exact = [place for place, one in enumerate(headings) if one == heading]
    plain = plain_heading(heading)
    return exact or [place for place, one in enumerate(headings) if plain and plain_heading(one) == plain]


def _alike(headings: Sequence[str], role: str) -> list[int]:
    """A note in brackets, as in "Given name(s)" or "ORCID (if any)", is no part of a heading."""
    pattern = re.compile(f"{plain_heading(role)}|{_HEADINGS[role]}")
    plain = (plain_heading(re.sub(r"\([^()]*\)", "", heading.replace("#", "no"))) for heading in headings)
    return [place for place, heading in enumerate(plain) if pattern.fullmatch(heading)]
