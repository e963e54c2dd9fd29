"""A citation, as the graph knows it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Self

from namerec_core.facts.citations.citation import Citation, WorkKind

_PREPRINT_DOIS = ("10.48550/", "10.1101/", "10.64898/", "10.2139/", "10.21203/", "10.26434/", "10.3123", "10.3386/")


class Credit(NamedTuple):
    key: str
    """The spelling key of the person."""
    block: str
    role: Literal["author", "editor"]
    position: int | None
    implied: bool


class Listing(NamedTuple):
    doc_id: str
    start_char: int
    end_char: int
    title: str
    credits: Sequence[Credit]
    year: int | None = None
    venue: str | None = None
    kind: WorkKind = "article"
    doi: str | None = None
    arxiv_id: str | None = None
    is_truncated: bool = False
    confidence: float = 1.0
    lead_person: str | None = None
    """Who `lead` is, once that is known."""

    @classmethod
    def of(cls, doc_id: str, citation: Citation, credits: Sequence[Credit]) -> Self:
        return cls(
            doc_id,
            citation.start_char,
            citation.end_char,
            " ".join((citation.title or "").split()),
            credits,
            citation.year,
            citation.venue,
            citation.kind,
            citation.doi,
            citation.arxiv_id,
            citation.authors_truncated,
            citation.confidence,
        )

    @property
    def place(self) -> tuple[str, int, int]:
        return self.doc_id, self.start_char, self.end_char

    @property
    def authors(self) -> list[Credit]:
        return [credit for credit in self.credits if credit.role == "author"]

    @property
    def blocks(self) -> set[str]:
        return {credit.block for credit in self.authors or self.credits}

    @property
    def lead(self) -> Credit | None:
        """One author, the same in whatever order they are given."""
        return min(self.authors or self.credits, key=lambda credit: credit.block, default=None)

    @property
    def published_doi(self) -> str | None:
        return None if self.kind == "preprint" or (self.doi or "").startswith(_PREPRINT_DOIS) else self.doi
