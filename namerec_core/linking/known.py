"""A user's file of known people -> the rows of `known_people`."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from namerec_core.errors import UsageError
from namerec_core.facts.identifiers import ORCID, checked_orcid
from namerec_core.linking.columns import ROLES, columns_in, wanted
from namerec_core.names.name import fold
from namerec_core.names.person_name import person_name, typed_name
from namerec_core.names.tokens import is_han
from namerec_core.storage.spreadsheets import read_table

_ORCID = re.compile(rf"(?i)(?:.*orcid\.org/|orcid(?: id)?:? ?)?({ORCID})/?")
_ADDRESS = re.compile(r"(?i)(?:https?://)?[\w.:-]*\w\.\w[\w.:-]*(?:[/?#].*)?|[\w~-]+(?:/[^\s/]+)+\.\w+")
_NO_VALUE = re.compile(
    r"(?i)[\W_0]+|#?n[./]?a\.?|nan|none|null|nil|unknown|not (?:applicable|available|known)|tb[acd]|#\w+[!?]"
)
_ROUNDED_NUMBER = re.compile(r"\d[.,]\d+E\+\d\d")


class Known(NamedTuple):
    external_id: str
    name: str
    homepage: str | None = None
    orcid: str | None = None
    affiliation: str | None = None


def read_known(
    path: Path,
    on_bad_value: Callable[[str], object] = str,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
) -> list[Known]:
    """`columns` has headings by role. A bad optional value is left out, as it would rule out the right person."""
    chosen, people = columns or {}, dict[str, Known]()
    header = partial(columns_in, chosen=chosen, path=path)
    for line, cells in read_table(path, header, wanted(chosen), sheet, "choose with --sheet"):
        row, place = dict.fromkeys(ROLES, "") | cells, f"{path}, line {line}"
        if not (row["id"] and (name := _name(row))):
            raise UsageError(f"{place}: {'name' if row['id'] else 'id'} is empty; fill it in, or delete the row")
        if _ROUNDED_NUMBER.fullmatch(row["id"]):
            raise UsageError(f"{place}: the id {row['id']} was rounded when it was saved; give the .xlsx file instead")
        details = {}
        for column, checked in (("homepage", _homepage), ("orcid", _orcid), ("affiliation", _affiliation)):
            try:
                details[column] = checked(row[column]) if row[column] else None
            except ValueError as problem:
                on_bad_value(f"{place}: {problem}, and is left out")
        person = Known(row["id"], name, **details)
        if people.setdefault(person.external_id, person) != person:
            raise UsageError(f"{place}: the id {person.external_id} is there twice, with different details")
    return list(people.values())


def _name(row: Mapping[str, str]) -> str:
    """One text, which `typed_name` reads as the columns say."""
    name, first, middle, last = (row[role] for role in ("name", "first_name", "middle_name", "last_name"))
    if name and bool(first) != bool(last) and fold(first or last) not in fold(name):
        first, last = first or name, last or name  # beside "Surname", "Name" is the rest of it
    if not (first and last):
        return name or first or last
    if is_han(first + last):
        return last + first if len(last) == 1 else f"{last} {first}"
    is_no_name = _NO_VALUE.fullmatch(middle) and middle not in ("Na", "Nan")
    given = f"{first} {middle}" if middle and not is_no_name else first
    in_order = f"{given} {last}"
    return in_order if typed_name(in_order) == person_name(given, None, last) else f"{last}, {given}"


def _homepage(written: str) -> str:
    if not _ADDRESS.fullmatch(written) or _NO_VALUE.fullmatch(written):
        raise ValueError(f"the homepage {written!r} is no web address")
    return written


def _orcid(written: str) -> str:
    # A spreadsheet takes one without hyphens for a number, and drops its zeros.
    digits = written.zfill(16) if re.fullmatch(r"\d{8,15}", written) else re.sub(r"[\u2010-\u2015]", "-", written)
    if not (found := _ORCID.fullmatch(digits)):
        raise ValueError(f"{written!r} is no ORCID")
    if not (orcid := checked_orcid(found[1])):
        raise ValueError(f"the ORCID {written} has a typing error")
    return orcid


def _affiliation(written: str) -> str:
    if _NO_VALUE.fullmatch(written):
        raise ValueError(f"the affiliation {written!r} names nothing")
    return written
