"""The first step: each site's findings -> its owners, its spellings, its citations and its profiles."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from pyspark.sql import DataFrame

from namerec_core.facts.rows import facts_from
from namerec_core.identity.site_people import SitePeople, people_of_site
from namerec_core.identity.sites import site_of
from namerec_core.pipeline.frames import map_groups, map_rows
from namerec_core.pipeline.graph.profiles import BLOCKED_PROFILE, blocked_row
from namerec_core.pipeline.graph.works import LISTING, listing_row
from namerec_core.pipeline.schemas import list_of
from namerec_core.storage.schemas import Row

_REACH = (
    "site string, kind string, owner_key string, doc_ids array<string>,"
    f" spellings {list_of('key string, mention_ids array<string>')},"
    f" listings {list_of(LISTING)}, profiles {list_of(BLOCKED_PROFILE)}"
)


def with_sites(pages: DataFrame) -> DataFrame:
    def sites(rows: Iterator[Row]) -> Iterator[Row]:
        return (row | {"site": site_of(row["url"])} for row in rows)

    return map_rows(pages.select("doc_id", "url"), sites, "doc_id string, url string, site string")


def reaches_of(findings: DataFrame, rivals: Mapping[str, set[str]]) -> DataFrame:
    """A row for the pages of each owner, and one for each page that has none."""

    def reaches(site: str, rows: Sequence[Row]) -> Iterator[Row]:
        return (_reach_row(people, rivals) for people in people_of_site(site, list(map(facts_from, rows)), rivals))

    return map_groups(findings, "site", reaches, _REACH)


def _reach_row(people: SitePeople, rivals: Mapping[str, set[str]]) -> Row:
    spelled = defaultdict(list)
    for mention_id, key in people.mentions:
        spelled[key].append(mention_id)
    return {
        "site": people.ownership.site,
        "kind": people.ownership.kind,
        "owner_key": people.owner_key,
        "doc_ids": [page.doc_id for page in people.pages],
        "spellings": list(spelled.items()),
        "listings": list(map(listing_row, people.listings)),
        "profiles": [blocked_row(profile, rivals) for profile in people.profiles()],
    }
