"""The URLs that a user had removed, and keeping them out of the tables."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from namerec_core.pipeline.store import Store

FORGOTTEN = "forgotten"


def forgotten(store: Store) -> DataFrame:
    return store.read("removals").where(F.col("reason") == FORGOTTEN)


def purge_forgotten(store: Store) -> int:
    """Delete those pages from the tables of ingest and extract, and count them."""
    if store.is_empty("removals"):
        return 0
    # `fetches` comes last: while a page is there, a run that follows a kill will find it again.
    left = store.read("fetches").select("doc_id").join(forgotten(store), "doc_id", "left_semi")
    if left.isEmpty():
        return 0
    left = store.scratch.keep("forgotten", left)
    n_pages = store.read("pages").join(left, "doc_id", "left_semi").count()
    store.drop_findings(left)
    for table in ("rejects", "pages", "fetches"):
        store.replace(table, left)
    return n_pages
