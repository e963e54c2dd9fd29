"""What the rules know about a page."""

from collections.abc import Sequence
from typing import NamedTuple

from namerec_core.names.name import fold
from namerec_core.names.person_name import PersonName, person_name


class Mention(NamedTuple):
    """A name in a page's text or, without an id, in its title."""

    mention_id: str | None
    start_char: int
    end_char: int
    text: str
    first_name: str | None
    middle_name: str | None
    last_name: str | None

    @property
    def name(self) -> PersonName:
        return person_name(self.first_name, self.middle_name, self.last_name)


class Link(NamedTuple):
    end_char: int
    """Where the link ends in the page's text."""
    target: str


class ReadPage(NamedTuple):
    doc_id: str
    url: str
    title: str
    text: str
    mentions: Sequence[Mention]
    title_mentions: Sequence[Mention] = ()
    links: Sequence[Link] = ()


def spelling_key(doc_id: str, text: str) -> str:
    """The smallest thing that belongs to one person: a spelling on a page. It outlives edits of the page."""
    return f"{doc_id} {''.join(filter(str.isalpha, fold(text)))}"
