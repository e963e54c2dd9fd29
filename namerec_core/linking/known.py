"""A user's CSV file of known people."""

import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from namerec_core.errors import UsageError
from namerec_core.facts.identifiers import ORCID, checked_orcid
from namerec_core.facts.site_signs import page_address
from namerec_core.identity.sites import site_of
from namerec_core.linking.matching import Entry
from namerec_core.names.person_name import ANY_ORDER, typed_name
from namerec_core.storage.spreadsheets import read_rows

_SYNONYMS = {
    **dict.fromkeys(("externalid", "personid", "identifier"), "id"),
    **dict.fromkeys(("fullname", "displayname"), "name"),
    **dict.fromkeys(("homepageurl", "url", "website", "webpage"), "homepage"),
    **dict.fromkeys(("institution", "organisation", "organization"), "affiliation"),
    "orcidid": "orcid",
}
_ORCID = re.compile(rf"(?i)(?:.*orcid\.org/)?({ORCID})/?")


def read_known(path: Path, on_typing_error: Callable[[str], object] = str) -> list[Entry]:
    """An ORCID with a wrong check digit is left out, as it would rule out the right person."""
    entries: dict[str, Entry] = {}
    for line, row in read_rows(path, ("id", "name"), ("homepage", "orcid", "affiliation"), _SYNONYMS):
        written = _ORCID.fullmatch(row["orcid"])
        if row["orcid"] and not written:
            raise UsageError(f"{path}, line {line}: {row['orcid']!r} is no ORCID; one looks like 0000-0002-1825-0097")
        orcid = checked_orcid(written[1]) if written else None
        if written and not orcid:
            on_typing_error(f"{path}, line {line}: the ORCID {written[1]} has a typing error, and is left out")
        homepage = row["homepage"] if "://" in row["homepage"] else f"https://{row['homepage']}"
        entry = Entry(
            row["id"],
            typed_name(row["name"]),
            orcid,
            sorted({page_address(homepage), site_of(homepage).lower()}) if row["homepage"] else [],
            list(filter(None, [row["affiliation"]])),
        )
        if entries.setdefault(entry.id, entry) != entry:
            raise UsageError(f"{path}, line {line}: the id {entry.id} is there twice, with different details")
    bearers = Counter(entry.name.block(ANY_ORDER) for entry in entries.values())
    by_initial = Counter(entry.name.block(0) for entry in entries.values())
    return [
        one._replace(
            has_namesake=bearers[one.name.block(ANY_ORDER)] > 1, shares_initial=by_initial[one.name.block(0)] > 1
        )
        for one in entries.values()
    ]
