"""Brings the graph up to date. Each step takes only the sites, name blocks or titles whose rows have changed."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from pyspark.sql import functions as F

from namerec_core.corrections.correction import Correction
from namerec_core.corrections.effects import Effects, effects_of
from namerec_core.corrections.links import verdicts
from namerec_core.pipeline.frames import checksum
from namerec_core.pipeline.graph import careers, changes, ids, people, profiles, sites, works
from namerec_core.pipeline.graph.draft import Draft
from namerec_core.pipeline.graph.scopes import Update
from namerec_core.pipeline.graph.steps import Steps
from namerec_core.pipeline.link import links_of
from namerec_core.pipeline.runs import Counts, recorded
from namerec_core.pipeline.settings import Settings
from namerec_core.pipeline.store import GRAPH_TABLES, RESULT_TABLES, Store
from namerec_core.pipeline.tuning import tuned_for_graph
from namerec_core.storage.table_format import BUILDING, graph_state, mark_graph

GRAPH_VERSION = 9
"""Raise this when the same findings would give another graph, or a step other columns: it is then built again."""
LEAST_TO_UPDATE = 100_000
"""With fewer mentions, building all again is quicker than finding what has changed."""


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
        inputs = (store.read("pages").select("doc_id", "url"), store.read("page_claims"), store.read("corrections"))
        last_state, state = graph_state(store.folder), f"{GRAPH_VERSION} {checksum(*inputs)}"
        # A run that died at its very end has listed its changes under an id that never finished.
        is_sound = last_state.startswith(f"{GRAPH_VERSION} ") and not any(map(store.has_unseen_commits, GRAPH_TABLES))
        if is_sound and last_state == state:
            counts.pages_unchanged = store.count("pages")
            return counts
        mark_graph(store.folder, BUILDING)
        n_mentions = store.count("mentions")
        steps = Steps(store, last_state if is_sound and n_mentions >= LEAST_TO_UPDATE else None)
        with tuned_for_graph(store.spark, n_mentions):
            _build(store, steps, corrections, effects, run_id, n_mentions)
        steps.finish(state)
        mark_graph(store.folder, state)
        counts.pages_processed = store.count("pages")
    return counts


def stored_corrections(store: Store) -> set[Correction]:
    return set(map(Correction.from_row, store.tables["corrections"].rows()))


def _build(
    store: Store, steps: Steps, corrections: Sequence[Correction], effects: Effects, run_id: str, n_mentions: int
) -> None:
    draft, facts = Draft(store, steps), store.read("career_facts")
    if effects.wrong_facts:
        facts = facts.where(~F.col("fact_id").isin(effects.wrong_facts))
    reaches = sites.reaches(store, steps, facts, effects, run_id)

    def of_sites(column: str) -> Update:
        return reaches.map(lambda rows: rows.select(F.inline(column)))

    described = profiles.people(steps, of_sites("profiles"), effects.who, n_mentions)
    identified, moved_keys = ids.identify(draft, steps, described, of_sites("spellings"))
    with ThreadPoolExecutor(1) as pool:  # both are chains of small queries, which keep one core busy
        authors = pool.submit(works.put_works, draft, steps, of_sites("listings"), moved_keys)
        owners = sites.page_owners(steps, reaches.now, store.read("person_keys"))
        draft.put_whole("page_owners", owners, "doc_id")
        placed, careers_changed = careers.facts_of_people(draft, steps, facts)

    changed = steps.fixed(draft.scopes["person_keys"] | authors.result() | careers_changed)
    affiliations = careers.put_careers(draft, steps, placed, changed)
    people.put_people(draft, steps, described.now, identified, affiliations, changed)
    draft.put_whole("person_links", links_of(store, draft.whole, verdicts(corrections, store.lookup)), "external_id")
    changes.record_history(draft, steps, run_id)
    draft.write()
