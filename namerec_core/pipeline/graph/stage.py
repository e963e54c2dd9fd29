"""Builds the graph afresh whenever the findings or the corrections have changed. Only the ids carry over."""

from collections.abc import Sequence
from functools import reduce

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from namerec_core.corrections.correction import Correction
from namerec_core.corrections.effects import Effects, effects_of
from namerec_core.corrections.links import verdicts
from namerec_core.pipeline.findings import with_citations, with_institutions, with_names
from namerec_core.pipeline.graph import careers, changes, ids, profiles, sites, works
from namerec_core.pipeline.link import links_of
from namerec_core.pipeline.runs import Counts, recorded
from namerec_core.pipeline.scratch import Scratch
from namerec_core.pipeline.settings import Settings
from namerec_core.pipeline.store import RESULT_TABLES, Store, each
from namerec_core.pipeline.tuning import tuned_for
from namerec_core.storage.table_format import BUILDING, graph_state, mark_graph

GRAPH_VERSION = 8
"""Raise this when the same findings would give another graph: it is then built again."""


def graph(store: Store, settings: Settings, run_id: str, new_corrections: Sequence[Correction] | None = None) -> Counts:
    """Without `new_corrections`, those last given hold."""
    with recorded(store, run_id, "graph", settings) as counts, store.unseen(RESULT_TABLES):
        stored = stored_corrections(store)
        if new_corrections is not None and set(new_corrections) != stored:
            stored = set(new_corrections)
            store.tables["corrections"].overwrite(one.row() for one in stored)
        corrections = sorted(stored, key=repr)
        effects = effects_of(corrections, store.lookup)
        counts.warnings = effects.problems
        pages = store.read("pages")
        inputs = (pages.select("doc_id", "url"), store.read("page_claims"), store.read("corrections"))
        state = f"{GRAPH_VERSION} {_checksum(*inputs)}"
        # A run that died at its very end has listed its changes under an id that never finished.
        if graph_state(store.folder) == state and not store.has_unseen_commits("changes"):
            counts.pages_unchanged = store.count("pages")
        else:
            mark_graph(store.folder, BUILDING)
            _build(store, corrections, effects, run_id)
            mark_graph(store.folder, state)
            counts.pages_processed = store.count("pages")
    return counts


def stored_corrections(store: Store) -> set[Correction]:
    return set(map(Correction.from_row, store.tables["corrections"].rows()))


def _findings_by_page(store: Store, facts: DataFrame, effects: Effects, scratch: Scratch) -> DataFrame:
    """Each row of `page_claims` with its page's URL and ownership, and lists of what was found on it."""
    pages, claims = store.read("pages").select("doc_id", "url"), store.read("page_claims")
    named = with_names(claims.join(pages, "doc_id"), store.read("mentions"), store.read("title_mentions"))
    found = with_institutions(with_citations(named, store.read("citations")), facts)
    settled = sites.settled(pages, claims, effects, sites.PAGES_A_PART)
    if effects.same_sites or effects.owned:
        settled = sites.corrected(store, scratch.keep("settled", settled), effects, sites.PAGES_A_PART)
    return found.join(settled, "doc_id")


def _build(store: Store, corrections: Sequence[Correction], effects: Effects, run_id: str) -> None:
    scratch, facts = store.scratch.below("graph"), store.read("career_facts")
    if effects.wrong_facts:
        facts = facts.where(~F.col("fact_id").isin(effects.wrong_facts))
    with tuned_for(store.spark, n_mentions := store.count("mentions")):
        findings = _findings_by_page(store, facts, effects, scratch)
        reaches = scratch.keep("reaches", sites.reaches_of(findings, effects))
        at_once = profiles.PROFILES_AT_ONCE if n_mentions > profiles.PROFILES_AT_ONCE else None
        resolved = profiles.resolve_across_sites(reaches.select(F.inline("profiles")), effects.who, scratch, at_once)
        tables = _tables(store, reaches, scratch.keep("people", profiles.described(resolved)), scratch)
        tables |= careers.tables_of(facts, scratch, tables)
        tables["person_links"] = links_of(store, tables, verdicts(corrections, store.lookup))
        tables |= changes.with_history(store, scratch, tables, run_id)
        changes.write_changes(store, tables.pop("changes"))
        del tables["person_keys"]  # it went ahead, with the redirects
        each(lambda table: store.overwrite(table, tables[table]), tables)
    scratch.clear()


def _tables(store: Store, reaches: DataFrame, people: DataFrame, scratch: Scratch) -> dict[str, DataFrame]:
    members = scratch.keep("members", _members(people, reaches.select(F.inline("spellings"))))

    previous = store.read("person_keys")
    inherited = scratch.keep("inherited", ids.inheritance(members, previous))
    person_ids = scratch.keep("ids", ids.assign_ids(people.select("cluster"), inherited, _checksum(previous)))
    keys = scratch.keep("keys", members.join(person_ids, "cluster"))
    person_keys = keys.select("key", "person_id")

    work_tables = works.tables_of(store, reaches.select(F.inline("listings")), person_keys, scratch)
    authorships = work_tables["authorships"]

    redirects = _commit_ids(store, person_keys, person_ids, ids.retired(inherited, person_ids), scratch)
    owned = reaches.select(F.explode("doc_ids").alias("doc_id"), "site", "kind", F.col("owner_key").alias("key"))
    people = people.drop("person_id").join(person_ids, "cluster")
    return work_tables | {
        "person_keys": person_keys,
        "page_owners": owned.join(person_keys, "key", "left"),
        "people": _counted(people, keys, authorships),
        "person_identifiers": profiles.identifiers_of(people),
        "possible_duplicates": profiles.possible_duplicates(people, person_keys),
        "person_mentions": keys.withColumn("mention_id", F.explode("mention_ids")),
        "person_redirects": redirects,
    }


def _commit_ids(store: Store, keys: DataFrame, living: DataFrame, retired: DataFrame, scratch: Scratch) -> DataFrame:
    """The ids change in one commit, that of `person_keys`. Returns the redirects that then hold.

    Before it, new redirects are only added: should the run die, the next drops those of ids that still live.
    """
    redirects = store.read("person_redirects")
    if had_some := not store.is_empty("person_redirects"):
        redirects = ids.followed(redirects, store.read("person_keys"))
    redirects = scratch.keep("redirects", redirects.union(retired))
    if had_some or not redirects.isEmpty():
        store.overwrite("person_redirects", redirects)
    store.overwrite("person_keys", keys)
    return ids.followed(redirects, living)


def _members(people: DataFrame, spellings: DataFrame) -> DataFrame:
    """Each spelling key with its cluster, its reason, its `mention_ids`, and as `weight` their number."""
    members = people.select("cluster", F.inline("members")).join(spellings, "key", "left")
    return members.withColumn("weight", F.coalesce(F.array_size("mention_ids"), F.lit(0)))


def _counted(people: DataFrame, keys: DataFrame, authorships: DataFrame) -> DataFrame:
    n_mentions = keys.groupBy("person_id").agg(F.sum("weight").alias("n_mentions"))
    n_works = authorships.where(F.col("role") == "author").groupBy("person_id").agg(F.count("*").alias("n_works"))
    counted = people.drop("n_mentions", "n_works").join(n_mentions, "person_id").join(n_works, "person_id", "left")
    return counted.fillna({"n_works": 0})


def _checksum(*tables: DataFrame) -> str:
    sums = (table.agg(F.lit(n), F.bit_xor(F.xxhash64(*table.columns))) for n, table in enumerate(tables))
    return " ".join(str(checksum) for _, checksum in sorted(reduce(lambda a, b: a.union(b), sums).collect()))
