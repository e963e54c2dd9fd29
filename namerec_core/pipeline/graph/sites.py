"""The first steps: the pages' claims -> sites and owners; each site's findings -> spellings, citations and profiles."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter

from pyspark.sql import DataFrame

from namerec_core.facts.rows import CLAIM_COLUMNS, MENTION_COLUMNS, claim_from, facts_from, mention_from
from namerec_core.identity.blocks import reach_of
from namerec_core.identity.model import shipped_model
from namerec_core.identity.site_owners import Owner, Ownership, ownerships
from namerec_core.identity.site_people import SitePeople
from namerec_core.identity.sites import reading_order, territory_of
from namerec_core.pipeline.frames import map_groups, map_rows
from namerec_core.pipeline.graph.profiles import BLOCKED_PROFILE, blocked_row
from namerec_core.pipeline.graph.works import LISTING, listing_row
from namerec_core.pipeline.schemas import ddl, list_of
from namerec_core.storage.schemas import Row

PAGES_A_PART = 500
"""A larger site goes to several tasks."""

_OWNER = f"struct<doc_id:string,mention:struct<{ddl('mentions', *MENTION_COLUMNS)},in_title:boolean>,homepage:string>"
_OWNERSHIP = f"struct<site:string,kind:string,owner:{_OWNER},is_shared:boolean,within:string>"
_REACH = (
    "site string, kind string, owner_key string, doc_ids array<string>,"
    f" spellings {list_of('key string, mention_ids array<string>')},"
    f" listings {list_of(LISTING)}, profiles {list_of(BLOCKED_PROFILE)}"
)


def settled(pages: DataFrame, claims: DataFrame, pages_a_part: int) -> DataFrame:
    """Each page's `ownership`, and the `part` of its site that it is resolved with. A host's claims stream through."""

    def placed(rows: Iterator[Row]) -> Iterator[Row]:
        return (row | {"territory": territory_of(row["url"]), "order": reading_order(row["url"])} for row in rows)

    def owned(rows: Iterator[Row]) -> Iterator[Row]:
        for _, territory in groupby(rows, itemgetter("territory")):
            sizes: Counter[str] = Counter()
            for doc_id, ownership in ownerships(map(claim_from, territory), shipped_model().lexicon):
                part = f"{(reach := reach_of(doc_id, ownership))} {sizes[reach] // pages_a_part}"
                sizes.update([reach] if ownership.is_shared else ())
                yield {"doc_id": doc_id, "part": part, "ownership": ownership}

    places = map_rows(
        pages.select("doc_id", "url"), placed, "doc_id string, url string, territory string, order string"
    )
    ordered = claims.select("doc_id", *CLAIM_COLUMNS).join(places, "doc_id").repartition("territory")
    return map_rows(
        ordered.sortWithinPartitions("territory", "order"), owned, f"doc_id string, part string, ownership {_OWNERSHIP}"
    )


def reaches_of(findings: DataFrame, rivals: Mapping[str, set[str]]) -> DataFrame:
    """A row for each `part`."""

    def reaches(_: str, rows: Sequence[Row]) -> Iterator[Row]:
        ownership = _ownership_from(min(rows, key=itemgetter("doc_id"))["ownership"])
        yield _reach_row(SitePeople(ownership, list(map(facts_from, rows)), rivals, shipped_model()), rivals)

    return map_groups(findings, "part", reaches, _REACH)


def _ownership_from(row: Row) -> Ownership:
    owner = row["owner"] and Owner(**row["owner"] | {"mention": mention_from(row["owner"]["mention"])})
    return Ownership(**row)._replace(owner=owner)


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
