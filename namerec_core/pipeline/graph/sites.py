"""The first steps: the pages' claims -> sites and owners; each site's findings -> spellings, citations and profiles."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from namerec_core.corrections.effects import Effects
from namerec_core.corrections.sites import corrected_sites
from namerec_core.facts.rows import CLAIM_COLUMNS, MENTION_COLUMNS, claim_from, facts_from, mention_from
from namerec_core.identity.blocks import reach_of
from namerec_core.identity.model import shipped_model
from namerec_core.identity.site_owners import Owner, Ownership, ownerships
from namerec_core.identity.site_people import SitePeople
from namerec_core.identity.sites import reading_order, territory_of
from namerec_core.pipeline.frames import map_groups, map_rows
from namerec_core.pipeline.graph.profiles import BLOCKED_PROFILE, blocked_row
from namerec_core.pipeline.graph.works import LISTING, listing_row
from namerec_core.pipeline.store import Store
from namerec_core.storage.schemas import Row, ddl, list_of

PAGES_A_PART = 500
"""A larger site goes to several tasks."""

_OWNER = f"struct<doc_id:string,mention:struct<{ddl('mentions', *MENTION_COLUMNS)},in_title:boolean>,homepage:string>"
_OWNERSHIP = f"struct<site:string,kind:string,owner:{_OWNER},is_shared:boolean,within:string>"
_SETTLED = f"doc_id string, part string, ownership {_OWNERSHIP}"
_REACH = (
    "site string, kind string, owner_key string, doc_ids array<string>,"
    f" spellings {list_of('key string, mention_ids array<string>')},"
    f" listings {list_of(LISTING)}, profiles {list_of(BLOCKED_PROFILE)}"
)


def settled(pages: DataFrame, claims: DataFrame, effects: Effects, pages_a_part: int) -> DataFrame:
    """Each page's `ownership`, and the `part` of its site that it is resolved with. A host's claims stream through."""

    def placed(rows: Iterator[Row]) -> Iterator[Row]:
        return (row | {"territory": territory_of(row["url"]), "order": reading_order(row["url"])} for row in rows)

    def owned(rows: Iterator[Row]) -> Iterator[Row]:
        for _, territory in groupby(rows, itemgetter("territory")):
            pages = map(effects.corrected, map(claim_from, territory))
            yield from _in_parts(ownerships(pages, shipped_model().lexicon), pages_a_part)

    places = map_rows(
        pages.select("doc_id", "url"), placed, "doc_id string, url string, territory string, order string"
    )
    ordered = claims.select("doc_id", *CLAIM_COLUMNS).join(places, "doc_id").repartition("territory")
    return map_rows(ordered.sortWithinPartitions("territory", "order"), owned, _SETTLED)


def corrected(store: Store, settled: DataFrame, effects: Effects, pages_a_part: int) -> DataFrame:
    """The same, with the sites joined and owned as the user says."""
    named = {*(page for pair in effects.same_sites for page in pair), *(one.doc_id for one in effects.owned)}
    found = {x["doc_id"]: _ownership_from(x["ownership"]) for x in store.rows_with(settled, "doc_id", named, ["*"])}
    new = corrected_sites(found, effects.same_sites, effects.owned)

    def moved(rows: Iterator[Row]) -> Iterator[Row]:
        return _in_parts(((row["doc_id"], new[row["ownership"]["site"]]) for row in rows), pages_a_part)

    is_corrected = F.col("ownership.site").isin(list(new))
    pages = settled.where(is_corrected).repartition(1).sortWithinPartitions("doc_id")
    return settled.where(~is_corrected).union(map_rows(pages, moved, _SETTLED))


def _in_parts(pages: Iterable[tuple[str, Ownership]], pages_a_part: int) -> Iterator[Row]:
    sizes: Counter[str] = Counter()
    for doc_id, ownership in pages:
        part = f"{(reach := reach_of(doc_id, ownership))} {sizes[reach] // pages_a_part}"
        sizes.update([reach] if ownership.is_shared else ())
        yield {"doc_id": doc_id, "part": part, "ownership": ownership}


def reaches_of(findings: DataFrame, effects: Effects) -> DataFrame:
    """A row for each `part`."""

    def reaches(_: str, rows: Sequence[Row]) -> Iterator[Row]:
        ownership, who = _ownership_from(min(rows, key=itemgetter("doc_id"))["ownership"]), effects.who
        pages = [effects.corrected(facts_from(row)) for row in rows]
        yield _reach_row(SitePeople(ownership, pages, who.rivals, shipped_model(), effects.apart, who.named), effects)

    return map_groups(findings, "part", reaches, _REACH)


def _ownership_from(row: Row) -> Ownership:
    owner = row["owner"] and Owner(**row["owner"] | {"mention": mention_from(row["owner"]["mention"])})
    return Ownership(**row)._replace(owner=owner)


def _reach_row(people: SitePeople, effects: Effects) -> Row:
    spelled = defaultdict(list)
    for mention_id, key in people.mentions:
        spelled[key].append(mention_id)
    return {
        "site": people.ownership.site,
        "kind": people.ownership.kind,
        "owner_key": people.owner_key,
        "doc_ids": [page.doc_id for page in people.pages],
        "spellings": list(spelled.items()),
        "listings": [listing_row(one, effects.works.get(one.place[:2], {})) for one in people.listings],
        "profiles": [blocked_row(profile, effects.who.same) for profile in people.profiles()],
    }
