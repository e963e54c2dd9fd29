"""What a user may limit an export to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pyarrow.compute import field

from namerec_core.analysis.tables import Tables
from namerec_core.document.urls import doc_id
from namerec_core.errors import UsageError
from namerec_core.facts.site_signs import page_address

TABLES_OF_THE_GRAPH = """
    people works authorships collaborations advising positions degrees person_identifiers person_links person_mentions
    possible_duplicates
""".split()
"""Every filter goes with these."""

_COLUMN_NEEDED = {"--min-confidence": "confidence", "--site": "doc_id"}


@dataclass(frozen=True)
class Filters:
    min_confidence: float | None = None
    from_year: int | None = None
    to_year: int | None = None
    sites: Sequence[str] = ()
    linked: bool = False
    no_isolated: bool = False

    def __post_init__(self) -> None:
        if self.min_confidence is not None and not 0 <= self.min_confidence <= 1:
            raise UsageError(f"--min-confidence {self.min_confidence:g}: must be from 0 to 1, such as 0.9")
        for flag, year in (("--from-year", self.from_year), ("--to-year", self.to_year)):
            if year is not None and not 1000 <= year <= 9999:
                raise UsageError(f"{flag} {year}: write the year with four digits")
        if self.from_year and self.to_year and self.from_year > self.to_year:
            raise UsageError(f"--from-year {self.from_year}: is after --to-year {self.to_year}")

    @property
    def flags(self) -> list[str]:
        """Those that were given."""
        given = {
            "--min-confidence": self.min_confidence is not None,
            "--from-year": self.from_year,
            "--to-year": self.to_year,
            "--site": self.sites,
            "--linked": self.linked,
            "--no-isolated": self.no_isolated,
        }
        return [flag for flag, value in given.items() if value]

    def check(self, tables: Tables, table: str) -> None:
        """A filter that cannot be applied is refused, since the file would pass for a filtered one."""
        if table not in TABLES_OF_THE_GRAPH:
            for flag in self.flags:
                if _COLUMN_NEEDED.get(flag) not in tables.dataset(table).schema.names:
                    raise UsageError(f"{flag}: does not go with the table {table}; `namerec query` can filter it")
        elif self.min_confidence is not None and has_format_1_graph(tables):
            raise UsageError(
                "--min-confidence: people and works have no confidence in tables of format 1; `namerec graph` adds it"
            )
        if self.linked and not any(link["person_id"] for link in tables.rows("person_links", "person_id")):
            raise UsageError("--linked: nobody is linked; `namerec link` matches your list of people")


def has_format_1_graph(tables: Tables) -> bool:
    """Also after a migration, until the graph is built again."""
    people = tables.dataset("people")
    return "confidence" not in people.schema.names or people.count_rows(field("confidence").is_null()) > 0


def sites_meant(tables: Tables, given: Sequence[str]) -> Iterator[str]:
    """The values of `page_owners.site` at or below each address; failing that, the site of that page."""
    for written in given:
        url = written.strip() if "://" in written else f"https://{written.strip()}"
        address, page = page_address(url), doc_id(url)
        below, of_the_page = set(), set()
        for row in tables.rows("page_owners", "doc_id", "site"):
            site = (row["site"] or "").lower()
            if f"{site}/".startswith(f"{address}/") or site.partition("/")[0].endswith(f".{address}"):
                below.add(row["site"])
            elif row["doc_id"] == page:
                of_the_page.add(row["site"])
        if not (address and (below or of_the_page)):
            raise UsageError(f"--site {written!r}: no such site or page; `page_owners.site` lists the sites")
        yield from below or of_the_page
