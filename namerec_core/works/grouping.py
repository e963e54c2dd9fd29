"""Citations with one title -> the works that they cite."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self, TypeVar

from namerec_core.facts.citations.citation import Citation

T = TypeVar("T", str, int)

MAX_AUTHORS = 50
"""A work with more authors gives no edges, and its authors are no evidence for each other."""

# A preprint and its publication are one work.
_YEARS_APART = 2
_MAX_WORKS_COMPARED = 200


class Credit(NamedTuple):
    key: str
    """The spelling key of the person."""
    block: str
    role: Literal["author", "editor"]
    position: int | None
    implied: bool


class Listing(NamedTuple):
    """A citation, with its people as spelling keys."""

    doc_id: str
    start_char: int
    end_char: int
    title: str
    year: int | None
    doi: str | None
    is_truncated: bool
    credits: Sequence[Credit]

    @classmethod
    def of(cls, doc_id: str, citation: Citation, credits: Sequence[Credit]) -> Self:
        place, title = (doc_id, citation.start_char, citation.end_char), " ".join(citation.title.split())
        return cls(*place, title, citation.year, citation.doi, citation.authors_truncated, credits)

    @property
    def place(self) -> tuple[str, int, int]:
        return self.doc_id, self.start_char, self.end_char

    @property
    def n_authors(self) -> int:
        return sum(credit.role == "author" for credit in self.credits)

    @property
    def blocks(self) -> set[str]:
        return {credit.block for credit in self.credits if credit.role == "author" or not self.n_authors}


@dataclass
class Work:
    listings: list[Listing]
    """The most complete one first."""
    blocks: set[str]
    year: int | None
    doi: str | None

    @property
    def title(self) -> str:
        return _most_common(listing.title for listing in self.listings) or ""

    @property
    def usual_year(self) -> int | None:
        return _most_common(listing.year for listing in self.listings)

    @property
    def credits(self) -> list[Credit]:
        """Those of the best citation, and the people whom it leaves out: editors, and authors after "et al."."""
        best, *others = self.listings
        credits = list(best.credits)
        for listing in others:
            known = {(credit.role, word) for credit in credits for word in credit.block.split()[:1]}
            credits += [
                credit._replace(position=None)
                for credit in listing.credits
                if (credit.role == "editor" or best.is_truncated or credit.implied)
                and (credit.role, credit.block.split(" ")[0]) not in known
            ]
        return credits

    def is_cited_by(self, listing: Listing) -> bool:
        if self.doi and self.doi == listing.doi:
            return True
        is_close = not (self.year and listing.year) or abs(self.year - listing.year) <= _YEARS_APART
        has_other_doi = bool(self.doi and listing.doi) and self.year != listing.year
        return is_close and not has_other_doi and not self.blocks.isdisjoint(listing.blocks)


def group_works(listings: Iterable[Listing]) -> list[Work]:
    """The same title is the same work only with an author in common, at about the same time."""

    def completeness(listing: Listing) -> tuple[object, ...]:
        has_no_order = any(credit.position is None for credit in listing.credits)
        return listing.is_truncated, -listing.n_authors, has_no_order, listing.place

    works: list[Work] = []
    by_author: dict[str, list[Work]] = {}
    for listing in sorted(listings, key=completeness):
        near = (work for block in (listing.doi or "", *sorted(listing.blocks)) for work in by_author.get(block, ()))
        if (work := next((work for work in near if work.is_cited_by(listing)), None)) is None:
            works.append(work := Work([], listing.blocks, listing.year, listing.doi))
            for block in filter(None, (listing.doi, *listing.blocks)):
                by_author[block] = [*by_author.get(block, ())[-_MAX_WORKS_COMPARED:], work]
        work.listings.append(listing)
        work.year, work.doi = work.year or listing.year, work.doi or listing.doi
    return works


def _most_common(values: Iterable[T | None]) -> T | None:
    counts = Counter(value for value in values if value is not None)
    return max(counts, key=counts.__getitem__, default=None)
