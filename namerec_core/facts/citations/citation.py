"""One reference on a page, and its row of `citations`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Literal, get_args

from namerec_core.facts.page import Mention
from namerec_core.storage.schemas import Row

WorkKind = Literal["article", "conference", "preprint", "book", "chapter", "thesis", "talk", "other"]
WORK_KINDS: tuple[WorkKind, ...] = get_args(WorkKind)


@dataclass(slots=True)
class Citation:
    title: str | None
    """As it is written there. Some styles give none."""
    start_char: int
    end_char: int
    authors: Sequence[Mention] = ()
    editors: Sequence[Mention] = ()
    group_authors: Sequence[str] = ()
    implies_owner: bool = False
    authors_truncated: bool = False
    year: int | None = None
    venue: str | None = None
    kind: WorkKind = "other"
    doi: str | None = None
    arxiv_id: str | None = None
    confidence: float = 1.0


CITATION_COLUMNS = tuple(field.name for field in fields(Citation))
_PEOPLE = ("authors", "editors")


def citation_row(citation: Citation, person: Callable[[Mention], str] = attrgetter("mention_id")) -> Row:
    row = {column: getattr(citation, column) for column in CITATION_COLUMNS}
    return row | {column: list(map(person, row[column])) for column in _PEOPLE}


def citation_from(row: Row, mentions: Mapping[str, Mention]) -> Citation:
    people: Row = {column: [mentions[key] for key in row[column]] for column in _PEOPLE}
    return Citation(**{column: row[column] for column in CITATION_COLUMNS} | people)
