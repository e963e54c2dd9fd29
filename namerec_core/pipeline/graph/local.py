"""The steps that need no more than one page, and then one site."""

import pickle
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from namerec_core.batching import batched
from namerec_core.document.parsing import links_of
from namerec_core.facts.finding import PageFacts, facts_of
from namerec_core.facts.page import Link, Mention, ReadPage
from namerec_core.identity.site_owners import ownerships
from namerec_core.identity.site_people import SitePeople
from namerec_core.identity.sites import site_of
from namerec_core.pipeline.frames import Row
from namerec_core.pipeline.graph.batches import map_groups, map_small_rows
from namerec_core.pipeline.graph.profiles import PROFILES, profile_row
from namerec_core.pipeline.worker_models import ModelSpec, read_texts
from namerec_core.works.titles import title_key

_USEFUL_LINK = r"10\.\d{4,9}(?:/|%2[Ff])|orcid\.org"
_LONGEST_TITLE = 300
_CHARACTERS_AT_ONCE = 2_000_000
_FINDINGS = (
    # `row` is owner, spelling, listing or profile.
    "row string, doc_id string, site string, kind string, key string, mention_ids array<string>,"
    f" title_key string, doi string, listing binary, {PROFILES}"
)


def page_facts(pages: DataFrame, mentions: DataFrame, spec: ModelSpec) -> DataFrame:
    """`spec` is the model that reads the titles, where some pages have their owner's only mention."""

    def facts(rows: Iterator[Row]) -> Iterator[Row]:
        local = spec.for_this_task()
        for batch in batched(rows, lambda row: len(row["text"]) + len(row["html"]) + 1000, _CHARACTERS_AT_ONCE):
            in_titles = _names_in(local, sorted({row["title"] for row in batch} - {""}))
            for row in batch:
                page = _read_page(row, in_titles.get(row["title"], []))
                yield {"site": site_of(row["url"]), "facts": pickle.dumps(facts_of(page))}

    by_page = mentions.groupBy("doc_id", "text_hash").agg(F.collect_list(F.struct(*Mention._fields)).alias("mentions"))
    wanted = pages.select(
        *("doc_id", "text_hash", "url", "text"),
        F.coalesce(F.substring("title", 1, _LONGEST_TITLE), F.lit("")).alias("title"),
        F.when(F.col("html").rlike(_USEFUL_LINK), F.col("html")).otherwise("").alias("html"),
    )
    return map_small_rows(wanted.join(by_page, ["doc_id", "text_hash"], "left"), facts, "site string, facts binary")


def _names_in(spec: ModelSpec, titles: list[str]) -> dict[str, list[Mention]]:
    readings = read_texts(spec, titles) if titles else []  # pages of plain text need no model
    return {
        title: [Mention(None, 0, 0, n.text, n.first_name, n.middle_name, n.last_name) for n in reading.names or ()]
        for title, reading in zip(titles, readings, strict=True)
    }


def _read_page(row: Row, in_title: list[Mention]) -> ReadPage:
    mentions = [] if row["mentions"] is None else [Mention(**mention) for mention in row["mentions"]]
    links = [Link(*link) for link in links_of(row["html"]) if re.search(_USEFUL_LINK, link[1])] if row["html"] else []
    mentions.sort(key=lambda mention: mention.start_char)
    return ReadPage(row["doc_id"], row["url"], row["title"], row["text"], mentions, in_title, links)


def site_findings(facts: DataFrame, rivals: Mapping[str, set[str]]) -> DataFrame:
    def findings(site: str, rows: Sequence[Row]) -> Iterator[Row]:
        pages: list[PageFacts] = sorted((pickle.loads(row["facts"]) for row in rows), key=lambda page: page.doc_id)
        reaches = defaultdict(list)
        for page, ownership in zip(pages, ownerships(site, pages), strict=True):
            reaches[(ownership.claimed_on or page).doc_id].append((page, ownership))
        for reach in reaches.values():
            _, ownership = reach[0]
            people = SitePeople(ownership.site, [page for page, _ in reach], ownership.claimed_on, rivals)
            owned = {"row": "owner", "site": ownership.site, "kind": ownership.kind, "key": people.owner_key}
            yield from (owned | {"doc_id": page.doc_id} for page, _ in reach)
            spelled = defaultdict(list)
            for mention, key in people.mentions:
                spelled[key].append(mention)
            yield from ({"row": "spelling", "key": key, "mention_ids": ids} for key, ids in spelled.items())
            yield from (
                {"row": "listing", "title_key": title_key(one.title), "doi": one.doi, "listing": pickle.dumps(one)}
                | {"doc_id": one.place[0]}
                for one in people.listings
            )
            yield from ({"row": "profile"} | profile_row(profile, rivals) for profile in people.profiles())

    return map_groups(facts, "site", findings, _FINDINGS)
