"""The first steps: the pages' claims -> sites and owners; each site's findings -> spellings, citations and profiles."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, tee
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
from namerec_core.pipeline.findings import with_citations, with_institutions, with_names
from namerec_core.pipeline.frames import from_driver, map_groups, map_rows
from namerec_core.pipeline.graph.profiles import BLOCKED_PROFILE, blocked_row
from namerec_core.pipeline.graph.scopes import Update
from namerec_core.pipeline.graph.steps import Steps
from namerec_core.pipeline.graph.works import LISTING, listing_row
from namerec_core.pipeline.schemas import struct
from namerec_core.pipeline.store import Store
from namerec_core.storage.schemas import Row, ddl, list_of

PAGES_A_PART = 500
"""A larger site goes to several tasks."""

_OWNER = f"struct<doc_id:string,mention:struct<{ddl('mentions', *MENTION_COLUMNS)},in_title:boolean>,homepage:string>"
_OWNERSHIP = f"struct<site:string,kind:string,owner:{_OWNER},is_shared:boolean,within:string>"
_SETTLED = f"doc_id string, stamp long, territory string, part string, ownership {_OWNERSHIP}"
_REACH = (
    "part string, site string, kind string, owner_key string, doc_ids array<string>,"
    f" spellings {list_of('key string, mention_ids array<string>')},"
    f" listings {list_of(LISTING)}, profiles {list_of(BLOCKED_PROFILE)}"
)


def reaches(store: Store, steps: Steps, career_facts: DataFrame, effects: Effects, run_id: str) -> Update:
    """A row for each `part` of a site. A part is read again if one of its pages has other findings or another owner."""
    claims = _stamped_claims(store, effects, run_id)
    sites = _sites(store, steps, claims, effects)
    parts = steps.fixed(sites.changed("part"))
    pages = steps.fixed(parts.leading_to("doc_id", sites.now))
    names = (pages.of(store.read(table)) for table in ("mentions", "title_mentions"))
    found = with_citations(with_names(pages.of(claims), *names), pages.of(store.read("citations")))
    findings = with_institutions(found, pages.of(career_facts)).join(parts.of(sites.now), "doc_id")

    def reach(part: str, rows: Sequence[Row]) -> Iterator[Row]:
        ownership, who = _ownership_from(min(rows, key=itemgetter("doc_id"))["ownership"]), effects.who
        facts = [effects.corrected(facts_from(row)) for row in rows]
        people = SitePeople(ownership, facts, who.rivals, shipped_model(), effects.apart, who.named)
        yield _reach_row(people, effects) | {"part": part}

    return steps.update("reaches", parts, map_groups(findings.drop("stamp"), "part", reach, _REACH))


def page_owners(steps: Steps, reaches: DataFrame, person_keys: DataFrame) -> DataFrame:
    owned = reaches.select(F.explode("doc_ids").alias("doc_id"), "site", "kind", F.col("owner_key").alias("key"))
    return steps.looked_up(owned, person_keys, "key")


def _stamped_claims(store: Store, effects: Effects, run_id: str) -> DataFrame:
    """With `url`, and a `stamp` that changes with the page's findings: a claim is written anew whenever they are.

    A correction ties its pages to each other, so those get a new stamp in each build.
    """
    claims = store.read("page_claims").join(store.read("pages").select("doc_id", "url"), "doc_id")
    rows = ({"doc_id": page, "corrected_in": run_id} for page in effects.pages)
    claims = claims.join(from_driver(store.spark, rows, "doc_id string, corrected_in string"), "doc_id", "left")
    return claims.withColumn("stamp", F.xxhash64(*claims.columns)).drop("corrected_in")


def _sites(store: Store, steps: Steps, claims: DataFrame, effects: Effects) -> Update:
    """Each page's `ownership`, and the `part` of its site that it is resolved with."""
    known, stamps = steps.stored("sites", struct(_SETTLED)), claims.select("doc_id", "stamp")
    changed = steps.fixed(steps.compared(stamps, known.select(stamps.columns)).changed("doc_id"))
    touched = _placed(changed.of(claims)).select("territory").union(changed.of(known).select("territory"))
    territories = steps.scope(touched)
    pages = steps.fixed(changed | territories.leading_to("doc_id", known))
    sites = _settled(pages.of(claims), effects, PAGES_A_PART)
    if effects.same_sites or effects.owned:
        sites = _corrected(store, steps.keep(sites), effects, PAGES_A_PART)
    return steps.update("sites", territories, sites)


def _placed(pages: DataFrame) -> DataFrame:
    def placed(rows: Iterator[Row]) -> Iterator[Row]:
        return (row | {"territory": territory_of(row["url"]), "order": reading_order(row["url"])} for row in rows)

    return map_rows(pages.select("doc_id", "url"), placed, "doc_id string, territory string, order string")


def _settled(claims: DataFrame, effects: Effects, pages_a_part: int) -> DataFrame:
    """A host's claims stream through."""

    def owned(rows: Iterator[Row]) -> Iterator[Row]:
        for _, territory in groupby(rows, itemgetter("territory")):
            pages, ahead = tee(territory)
            found = ownerships(map(effects.corrected, map(claim_from, ahead)), shipped_model().lexicon)
            yield from _in_parts(zip(pages, (ownership for _, ownership in found), strict=True), pages_a_part)

    ordered = claims.select("doc_id", "url", "stamp", *CLAIM_COLUMNS).join(_placed(claims), "doc_id")
    return map_rows(ordered.repartition("territory").sortWithinPartitions("territory", "order"), owned, _SETTLED)


def _corrected(store: Store, settled: DataFrame, effects: Effects, pages_a_part: int) -> DataFrame:
    """The same, with the sites joined and owned as the user says."""
    named = {*(page for pair in effects.same_sites for page in pair), *(one.doc_id for one in effects.owned)}
    found = {x["doc_id"]: _ownership_from(x["ownership"]) for x in store.rows_with(settled, "doc_id", named, ["*"])}
    new = corrected_sites(found, effects.same_sites, effects.owned)

    def moved(rows: Iterator[Row]) -> Iterator[Row]:
        return _in_parts(((row, new[row["ownership"]["site"]]) for row in rows), pages_a_part)

    is_corrected = F.col("ownership.site").isin(list(new))
    pages = settled.where(is_corrected).repartition(1).sortWithinPartitions("doc_id")
    return settled.where(~is_corrected).union(map_rows(pages, moved, _SETTLED))


def _in_parts(pages: Iterable[tuple[Row, Ownership]], pages_a_part: int) -> Iterator[Row]:
    sizes: Counter[str] = Counter()
    for page, ownership in pages:
        part = f"{(reach := reach_of(page['doc_id'], ownership))} {sizes[reach] // pages_a_part}"
        sizes.update([reach] if ownership.is_shared else ())
        yield page | {"part": part, "ownership": ownership}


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
