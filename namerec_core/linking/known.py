"""A user's CSV file of known people."""

import re
from collections import Counter
from pathlib import Path

from namerec_core.errors import UsageError
from namerec_core.identity.sites import page_address, site_of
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
_ORCID = re.compile(r"(?i)(?:.*orcid\.org/)?(\d{4})[- ]?(\d{4})[- ]?(\d{4})[- ]?(\d{3}[\dX])/?")


def read_known(path: Path) -> list[Entry]:
    entries: dict[str, Entry] = {}
    for line, row in read_rows(path, ("id", "name"), ("homepage", "orcid", "affiliation"), _SYNONYMS):
        orcid = _ORCID.fullmatch(row["orcid"])
        if row["orcid"] and not orcid:
            raise UsageError(f"{path}, line {line}: {row['orcid']!r} is no ORCID; one looks like 0000-0002-1825-0097")
        homepage = row["homepage"] if "://" in row["homepage"] else f"https://{row['homepage']}"
        entry = Entry(
            row["id"],
            typed_name(row["name"]),
            "-".join(orcid.groups()).upper() if orcid else None,
            sorted({page_address(homepage), site_of(homepage).lower()} - {""}),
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
