"""A person as every export has them: their row of `people`, with what other tables know of them."""

from collections.abc import Iterator, Sequence

from namerec_core.export.selection import Selection
from namerec_core.storage.schemas import Row

_SCHEMES = ("google_scholar", "dblp", "github")  # `people` has the ORCID
ADDED_COLUMNS = ("external_id", "external_ids", "institution", *_SCHEMES)


def described_people(selection: Selection) -> Iterator[Row]:
    """In order of id, with the `ADDED_COLUMNS`, and with their rows of `identifiers` and `positions`."""
    links, identifiers, positions = (
        selection.groups(sql, "person_id")
        for sql in (
            "SELECT person_id, external_id FROM person_links ORDER BY person_id, score DESC, external_id",
            "SELECT DISTINCT person_id, scheme, value FROM person_identifiers ORDER BY ALL",
            "SELECT person_id, current, confidence, role, title, organisation FROM positions"
            " ORDER BY person_id, confidence DESC, title, organisation",
        )
    )
    for person in selection.rows("FROM people ORDER BY person_id"):
        key = person["person_id"]
        person |= {"identifiers": identifiers.take(key), "positions": positions.take(key)}
        external_ids = [link["external_id"] for link in links.take(key)]
        first_values = {one["scheme"]: one["value"] for one in reversed(person["identifiers"])}
        yield person | {
            "external_id": next(iter(external_ids), None),
            "external_ids": external_ids or None,
            "institution": _institution(person["affiliations"] or [], person["positions"]),
            **{scheme: first_values.get(scheme) for scheme in _SCHEMES},
        }


def held_and_left(positions: Sequence[Row]) -> tuple[set[str], set[str]]:
    """The institutions of present positions, and those of only past ones."""
    held, past = ({one["organisation"] for one in positions if one["current"] is tense} for tense in (True, False))
    return held, past - held


def _institution(affiliations: Sequence[str], positions: Sequence[Row]) -> str | None:
    _, left = held_and_left(positions)
    return next((name for name in affiliations if name not in left), None)
