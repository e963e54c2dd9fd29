"""Pages that are gone (404, 410) or forgotten, and keeping them out of the tables."""

from collections.abc import Sequence
from datetime import UTC, datetime

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from namerec_core.document.urls import doc_id
from namerec_core.pipeline.runs import Counts, recorded
from namerec_core.pipeline.settings import Settings
from namerec_core.pipeline.store import Store

GONE, FORGOTTEN = "gone", "forgotten"


def forget(store: Store, urls: Sequence[str], settings: Settings, run_id: str) -> Counts:
    """A URL that is in no table yet is kept out of later runs all the same."""
    with recorded(store, run_id, "forget", settings) as counts:
        by_id = {doc_id(url): url for url in urls}
        now = datetime.now(UTC)
        rows = ({"doc_id": key, "url": url, "reason": FORGOTTEN, "removed_at": now} for key, url in by_id.items())
        removals = store.rows("removals", rows)
        store.replace("removals", removals.select("doc_id"), removals)
        store.replace("rejects", removals.select("doc_id"))
        counts.pages_removed = purge(store)
        store.scratch.clear()  # a run that died may have left their text there
    return counts


def newer_removals(gone: DataFrame, removals: DataFrame) -> DataFrame:
    """The newest 404 or 410 of each URL, where it is news."""
    newest = gone.groupBy("doc_id").agg(F.max("url").alias("url"), F.max("fetched_at").alias("fetched_at"))
    news = without_removed(newest, removals)
    return news.select("doc_id", "url", F.lit(GONE).alias("reason"), F.col("fetched_at").alias("removed_at"))


def without_removed(fetches: DataFrame, removals: DataFrame) -> DataFrame:
    return fetches.alias("fetch").join(removals.alias("removal"), _is_removed(), "left_anti")


def purge(store: Store) -> int:
    """Delete the removed pages from every table, and count them."""
    if store.read("removals").isEmpty():
        return 0
    removed = (
        store.read("pages").alias("fetch").join(store.read("removals").alias("removal"), _is_removed(), "left_semi")
    )
    pages = store.scratch.keep("removed", removed.select("doc_id"))
    n_pages = pages.count()
    if n_pages:
        # `pages` comes last: while a page is there, a run that follows a kill will find it again.
        for table in ("extractions", "mentions", "rejects", "pages"):
            store.replace(table, pages)
    return n_pages


def _is_removed() -> Column:
    is_later = F.col("removal.removed_at") > F.col("fetch.fetched_at")
    return (F.col("fetch.doc_id") == F.col("removal.doc_id")) & ((F.col("removal.reason") == FORGOTTEN) | is_later)
