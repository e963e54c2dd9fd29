"""A user's corrections file."""

import re
from pathlib import Path

from namerec_core.corrections.correction import FILE_COLUMNS, PAGE, PERSON, RELATIONS, Correction, Side
from namerec_core.corrections.people import WhoIsWho
from namerec_core.errors import UsageError
from namerec_core.storage.spreadsheets import read_rows

_FORMULA_GUARD = re.compile(r"^'(?=[-=+@])")
_YEAR = re.compile(r"(1\d|20)\d\d")


def read_corrections(path: Path) -> list[Correction]:
    corrections: list[Correction] = []
    said: dict[tuple[object, ...], tuple[int, object]] = {}
    for line, row in read_rows(path, FILE_COLUMNS[:1], FILE_COLUMNS[1:]):
        cells = {column: _FORMULA_GUARD.sub("", cell) for column, cell in row.items()}
        correction = Correction.from_row(cells | {"relation": re.sub(r"[\s-]+", "_", cells["relation"].lower())})
        if correction.relation == "year":  # pandas writes a column with gaps as floats
            correction = correction._replace(value=correction.value.removesuffix(".0"))
        if problem := _problem(correction):
            raise UsageError(f"{path}, line {line}: {problem}")
        if verdict := _verdict(correction):
            earlier_line, earlier = said.setdefault(verdict[0], (line, verdict[1]))
            if earlier != verdict[1]:
                raise UsageError(f"{path}: the lines {earlier_line} and {line} contradict each other; delete one")
        corrections.append(correction)
    WhoIsWho(corrections)  # refuses those that contradict each other
    return corrections


def _problem(correction: Correction) -> str | None:
    relation, value = correction.relation, correction.value
    if relation not in RELATIONS:
        return f"the relation is {relation!r}; write one of {', '.join(RELATIONS)}"
    for letter, side in zip("ab", correction.sides, strict=True):
        is_nobody = (relation, letter) == ("owner", "b") and not (correction.url_b or side.name or side.id)
        if side.kind and not is_nobody and (needed := _missing(side, letter)):
            return f"{relation} needs {needed} to name the {side.kind}"
    if relation == "title" and not any(map(str.isalnum, value)):
        return "title needs the right title as its value"
    if relation == "year" and not _YEAR.fullmatch(value):
        return f"the year is {value!r}; write one like 2021 as the value"
    return None


def _missing(side: Side, letter: str) -> str | None:
    if side.kind == PAGE:
        return None if side.url else f"url_{letter}"
    if side.kind == PERSON:
        return None if side.id or (side.url and side.name) else f"id_{letter}, or url_{letter} and name_{letter},"
    return None if side.id else f"id_{letter}"


def _verdict(correction: Correction) -> tuple[tuple[object, ...], object] | None:
    """A question that has only one answer, and the answer that this line gives."""
    relation, (a, b) = correction.relation, (side.id or (side.url, side.name) for side in correction.sides)
    if relation in ("title", "year"):
        return (relation, a), correction.value
    if relation in ("right_link", "wrong_link"):
        return ("link", a, b), relation
    return ((relation, a), b) if relation == "owner" else None
