"""Citations with one title -> the works that they cite."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

from namerec_core.storage.schemas import Row
from namerec_core.works.listing import Credit, Listing
from namerec_core.works.titles import is_stock

T = TypeVar("T", bound=str | int)

MAX_AUTHORS = 50
"""A work with more authors gives no edges, and its authors are no evidence for each other."""

_YEARS_APART, _YEARS_FROM_PREPRINT = 2, 6
_MAX_WORKS_COMPARED = 200
# A title that this many teams have is a stock one, however long.
_TEAMS_OF_A_STOCK_TITLE = 10


@dataclass(eq=False)
class Work:
    listings: list[Listing]
    """The most complete one first."""
    known: Listing
    """That one, with what the others add."""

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

    def row(self) -> Row:
        """The columns of `works` but its id, and `credits`. Where there is a published version, they describe that."""
        published = [listing for listing in self.listings if listing.kind != "preprint"]

        def usual(column: str) -> object:
            values = (_most_common(getattr(one, column) for one in some) for some in (published, self.listings))
            return next(filter(None, values), None)

        row: Row = {column: usual(column) for column in ("title", "year", "venue", "kind", "doi", "arxiv_id")}
        places, credits = sorted(listing.place for listing in self.listings), self.credits
        return row | {
            "venue": row["venue"] or ("arXiv" if row["arxiv_id"] and not published else None),
            "doi": self.known.published_doi or row["doi"],
            "n_authors": sum(credit.role == "author" for credit in credits),
            "credits": credits,
            "authors_truncated": self.listings[0].is_truncated,
            "citations": [{"doc_id": doc_id, "start_char": start, "end_char": end} for doc_id, start, end in places],
            "confidence": max(listing.confidence for listing in self.listings),
        }

    def add(self, listing: Listing) -> None:
        self.listings.append(listing)
        is_better = self.known.kind == "preprint" != listing.kind
        first, second = (listing, self.known) if is_better else (self.known, listing)
        self.known = self.known._replace(
            kind=first.kind,
            year=first.year or second.year,
            doi=first.published_doi or second.published_doi or first.doi or second.doi,
            arxiv_id=first.arxiv_id or second.arxiv_id,
        )


def group_works(listings: Iterable[Listing]) -> list[Work]:
    def completeness(listing: Listing) -> tuple[object, ...]:
        has_no_order = any(credit.position is None for credit in listing.credits)
        return listing.is_truncated, -len(listing.authors), has_no_order, listing.place

    listings = sorted(listings, key=completeness)
    teams = {(listing.lead_person, *sorted(listing.blocks)) for listing in listings}
    is_crowded = len(teams) >= _TEAMS_OF_A_STOCK_TITLE
    works: list[Work] = []
    by_trait: dict[str, list[Work]] = {}
    for listing in listings:
        traits = [
            *filter(None, (listing.doi, listing.arxiv_id, listing.lead_person)),
            *(sorted(listing.blocks) or [""]),
        ]
        stock = is_crowded or is_stock(listing.title)
        near = dict.fromkeys(work for trait in traits for work in by_trait.get(trait, ()))
        if work := next((work for work in near if _are_one(work.known, listing, has_stock_title=stock)), None):
            work.add(listing)
        else:
            works.append(work := Work([listing], listing))
        for trait in traits:
            if (earlier := by_trait.get(trait, []))[-1:] != [work]:
                by_trait[trait] = [*earlier[-_MAX_WORKS_COMPARED:], work]
    return works


def _are_one(a: Listing, b: Listing, *, has_stock_title: bool) -> bool:
    if (a.doi and a.doi == b.doi) or (a.arxiv_id and a.arxiv_id == b.arxiv_id):
        return True
    if (a.kind == "talk") != (b.kind == "talk") or (a.published_doi and b.published_doi):
        return False
    years_apart = abs(a.year - b.year) if a.year and b.year else 0
    if "preprint" in (a.kind, b.kind) or a.kind == "talk":
        most_apart = _YEARS_FROM_PREPRINT
    else:  # one page lists a work once, and a conference paper's journal version is a work of its own
        are_versions = a.doc_id == b.doc_id or {a.kind, b.kind} == {"article", "conference"}
        most_apart = 0 if has_stock_title or are_versions else _YEARS_APART
    return years_apart <= most_apart and _have_one_team(a, b, is_strict=has_stock_title)


def _have_one_team(a: Listing, b: Listing, *, is_strict: bool) -> bool:
    """Strictly, one name in common is too little: there are many Y. Wangs."""
    ours, theirs = a.blocks, b.blocks
    n_shared = len(ours & theirs)
    if not is_strict:
        return bool(n_shared) or not (ours or theirs)
    is_one_person = a.lead_person is not None and a.lead_person == b.lead_person
    return (n_shared > 1 or is_one_person) and 3 * n_shared > 2 * min(len(ours), len(theirs))


def _most_common(values: Iterable[T | None]) -> T | None:
    counts = Counter(value for value in values if value is not None)
    return max(counts, key=counts.__getitem__, default=None)
