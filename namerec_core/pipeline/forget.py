"""Removes pages for good: from the tables, from the graph, and from every file that their history keeps."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from namerec_core.corrections.correction import Correction
from namerec_core.document.urls import doc_id
from namerec_core.pipeline.extract.stage import finish_extract
from namerec_core.pipeline.forgotten import FORGOTTEN, forgotten, purge_forgotten
from namerec_core.pipeline.graph.changes import erase_old_words
from namerec_core.pipeline.graph.stage import graph, stored_corrections
from namerec_core.pipeline.retention import erase_history
from namerec_core.pipeline.runs import Counts, recorded
from namerec_core.pipeline.settings import Settings
from namerec_core.pipeline.store import RESULT_TABLES, Store, each
from namerec_core.storage.table_format import graph_state

_WITHOUT_WORDS_OF_PAGES = (
    *("fetches", "inputs", "file_urls", "skipped", "removals", "extractions"),
    *("authorships", "collaborations", "advising", "known_people", "person_redirects", "work_redirects"),
)


def forget(store: Store, urls: Sequence[str], settings: Settings, run_id: str) -> Counts:
    """A URL that is in no table yet is kept out of later runs all the same."""
    by_id, now = {doc_id(url): url for url in urls}, datetime.now(UTC)
    removal = {"reason": FORGOTTEN, "removed_at": now, "run_id": run_id}
    with recorded(store, run_id, "forget", settings) as counts:
        with store.unseen(RESULT_TABLES):
            removals = store.rows("removals", (removal | {"doc_id": key, "url": url} for key, url in by_id.items()))
            store.replace("removals", removals.select("doc_id"), removals)
            store.replace("rejects", removals.select("doc_id"))
            counts.pages_removed = purge_forgotten(store)
            store.scratch.clear()  # a run that died may have left their text there
            if graph_state(store.folder):
                finish_extract(store, run_id)
                graph(store, settings, run_id, _without_forgotten(store, stored_corrections(store)))
                erase_old_words(store)
        each(erase_history, (store.tables[table] for table in RESULT_TABLES if table not in _WITHOUT_WORDS_OF_PAGES))
    return counts


def _without_forgotten(store: Store, corrections: Iterable[Correction]) -> list[Correction]:
    """A correction quotes words from each of its pages."""
    pages = {row.doc_id for row in forgotten(store).select("doc_id").collect()}
    return [kept for one in corrections if (kept := one.without(pages))]
