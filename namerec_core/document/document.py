"""All that later steps know of a page. Offsets count code points of `text`, and ends are exclusive."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

LONGEST_TITLE = 300
"""No more of a title than this is searched for names."""


class Block(NamedTuple):
    """A heading, a paragraph, an item of a list. Blocks may lie inside each other."""

    start_char: int
    end_char: int
    kind: str
    level: int
    """A heading's rank; for the others, how many blocks of its kind it is or lies in."""


class Link(NamedTuple):
    """A link on an image has no text, and stands where the text before it ends."""

    start_char: int
    end_char: int
    target: str


class Emphasis(NamedTuple):
    start_char: int
    end_char: int
    kind: str
    """bold, italic, or styled: set off in some way that a style decides."""


@dataclass(frozen=True)
class Document:
    text: str
    title: str | None = None
    blocks: Sequence[Block] = ()
    links: Sequence[Link] = ()
    language: str | None = None
    emphases: Sequence[Emphasis] = ()
