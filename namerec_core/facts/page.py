"""A page with its names, which is what the facts are found in."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from namerec_core.document.document import LONGEST_TITLE, Document
from namerec_core.names.name import Name
from namerec_core.names.person_name import PersonName, person_name


class Mention(NamedTuple):
    """The columns of `mentions`, or of `title_mentions`, that say who is meant."""

    mention_id: str
    start_char: int
    end_char: int
    text: str
    first_name: str | None
    middle_name: str | None
    last_name: str | None
    in_title: bool = False

    @classmethod
    def of(cls, name: Name, mention_id: str) -> Self:
        return cls(mention_id, name.start_char, name.end_char, name.text, *name.parts)

    @property
    def name(self) -> PersonName:
        return person_name(self.first_name, self.middle_name, self.last_name)


class NamedPage(NamedTuple):
    url: str
    document: Document
    mentions: Sequence[Mention]
    title_mentions: Sequence[Mention] = ()

    @classmethod
    def of(
        cls, url: str, document: Document, names: Iterable[Name], title_names: Iterable[Name] = (), *, prefix: str = ""
    ) -> Self:
        """For names that are in no table. A mention's id is its place, after `prefix`."""
        mentions = [Mention.of(name, f"{prefix}{name.start_char}") for name in names]
        in_title = (Mention.of(name, f"{prefix}title {name.start_char}") for name in title_names)
        return cls(url, document, mentions, [mention._replace(in_title=True) for mention in in_title])

    @property
    def text(self) -> str:
        return self.document.text

    @property
    def title(self) -> str:
        return (self.document.title or "")[:LONGEST_TITLE]
