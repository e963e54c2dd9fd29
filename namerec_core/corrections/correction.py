"""One line of a corrections file, and its row of `corrections`."""

from collections.abc import Callable, Collection, Container, Sequence
from typing import NamedTuple, Self

from namerec_core.document.urls import doc_id
from namerec_core.identity.profile import spelling_key
from namerec_core.storage.ids import digest
from namerec_core.storage.schemas import Row

PERSON, WORK, FACT, PAGE, LISTED = "person", "work", "fact", "page", "row of the linked list"
RELATIONS: dict[str, tuple[str, str | None]] = {
    "same": (PERSON, PERSON),
    "different": (PERSON, PERSON),
    "not_a_person": (PERSON, None),
    "not_a_work": (WORK, None),
    "title": (WORK, None),
    "year": (WORK, None),
    "owner": (PAGE, PERSON),
    "same_site": (PAGE, PAGE),
    "wrong_fact": (FACT, None),
    "right_link": (PERSON, LISTED),
    "wrong_link": (PERSON, LISTED),
}
"""What the two sides of each relation name."""

Lookup = Callable[[str, str, Collection[str], Sequence[str]], list[Row]]
"""Given a table, a column, some values and the columns wanted, the rows that have one of those values there."""


class Anchor(NamedTuple):
    """Words on a page. An id may change with a recrawl or a new model; these can be found again."""

    doc_id: str
    words: str
    near: str | None = None
    """What tells it from others with these words on the page; None if there were no others."""
    start_char: int | None = None
    """Where it stood. None for a person, who may stand in many places."""

    @classmethod
    def of_key(cls, key: str) -> Self:
        page, _, words = key.partition(" ")
        return cls(page, words)

    @property
    def key(self) -> str:
        """For a name, its key in `person_keys`."""
        return f"{self.doc_id} {self.words}" + (f" ={digest(self.near)[:8]}" if self.near else "")

    @property
    def spelling(self) -> str:
        """For a name, the key of all that are so spelled on the page."""
        return f"{self.doc_id} {self.words.partition(' ')[0]}"


class Side(NamedTuple):
    kind: str | None
    url: str
    name: str
    id: str
    anchors: tuple[Anchor, ...]
    """What the id stood for when the line was first given."""

    @property
    def places(self) -> tuple[Anchor, ...]:
        is_typed = self.kind == PERSON and self.name and not self.id
        return (Anchor.of_key(spelling_key(doc_id(self.url), self.name)),) if is_typed else self.anchors

    @property
    def needs_anchors(self) -> bool:
        return bool(self.id) and self.kind != LISTED

    @property
    def is_whole_person(self) -> bool:
        return self.kind == PERSON and any(anchor.start_char is None for anchor in self.anchors)

    def __str__(self) -> str:
        if self.id:
            return f"{self.id} ({self.name})" if self.name else self.id
        return f"{self.name!r} on {self.url!r}" if self.kind == PERSON else repr(self.url)


class Correction(NamedTuple):
    relation: str
    url_a: str = ""
    name_a: str = ""
    url_b: str = ""
    name_b: str = ""
    id_a: str = ""
    id_b: str = ""
    value: str = ""
    anchors_a: tuple[Anchor, ...] = ()
    anchors_b: tuple[Anchor, ...] = ()

    @classmethod
    def from_row(cls, row: Row) -> Self:
        anchors = (tuple(Anchor(**one) for one in row.get(column) or ()) for column in _ANCHORS)
        return cls._make((*(row.get(column) or "" for column in FILE_COLUMNS), *anchors))

    def row(self) -> Row:
        return {column: value or None for column, value in self._asdict().items()}

    @property
    def sides(self) -> tuple[Side, Side]:
        a, b = RELATIONS[self.relation]
        return (
            Side(a, self.url_a, self.name_a, self.id_a, self.anchors_a),
            Side(b, self.url_b or self.url_a * (self.relation == "owner"), self.name_b, self.id_b, self.anchors_b),
        )

    def without(self, doc_ids: Container[str]) -> Self | None:
        """With no word of those pages. None if it cannot do without them."""
        kept = [tuple(one for one in side.anchors if one.doc_id not in doc_ids) for side in self.sides]
        for side, anchors in zip(self.sides, kept, strict=True):
            if (side.url and doc_id(side.url) in doc_ids) or (side.anchors and not anchors):
                return None
        if kept == [self.anchors_a, self.anchors_b]:
            return self
        # A note beside an id may quote one of the pages.
        name_a, name_b = ("" if side.id else side.name for side in self.sides)
        return self._replace(anchors_a=kept[0], anchors_b=kept[1], name_a=name_a, name_b=name_b)


_ANCHORS = ("anchors_a", "anchors_b")
FILE_COLUMNS = tuple(column for column in Correction._fields if column not in _ANCHORS)
