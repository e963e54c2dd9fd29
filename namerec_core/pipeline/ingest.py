"""The ingest stage: inputs -> `pages`, `rejects`, `removals` and `inputs`.

Files are parsed a slice at a time into scratch files that outlive a kill. The tables then take all
slices at once: each table is rewritten once however many slices there are, and the result does not
depend on how the work was cut. `inputs` is written last, and every write before it can be repeated.
"""

import uuid
from collections import Counter
from collections.abc import Sequence

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from namerec_core.crawl.listing import Branch
from namerec_core.pipeline.crawl_files import RECORDS, list_splits, read_records
from namerec_core.pipeline.removals import FORGOTTEN, newer_removals, purge, without_removed
from namerec_core.pipeline.runs import Counts, recorded
from namerec_core.pipeline.schemas import struct
from namerec_core.pipeline.settings import MEGABYTE, Settings
from namerec_core.pipeline.slices import in_slices
from namerec_core.pipeline.store import Store

_RECORD_KEY = ["split_id", "position"]


def ingest(store: Store, inputs: Sequence[Branch], settings: Settings, run_id: str) -> Counts:
    with recorded(store, run_id, "ingest", settings) as counts:
        listed = list_splits(store.spark, inputs, settings, exclude=store.folder)
        known = store.read("inputs").select("version", F.lit(True).alias("is_known"))
        splits = store.scratch.keep("splits", listed.join(known, "version", "left"))
        pending = splits.where(F.col("is_known").isNull())
        _count_files(store.read("inputs").join(splits, "version", "left_semi"), counts)
        if not pending.isEmpty():
            _apply(store, _parse(store, pending, settings), run_id, counts)
        counts.pages_removed = purge(store)
        store.scratch.clear()
    return counts


def newest_fetches(fetches: DataFrame) -> DataFrame:
    """One fetch a URL. Of two at one time, HTML wins over text (a WARC over its WET), then the later record."""
    order = (F.desc(column) for column in ("fetched_at", "is_html", "source", "offset", "position"))
    rank = F.row_number().over(Window.partitionBy("doc_id").orderBy(*order))
    return fetches.withColumn("rank", rank).where(F.col("rank") == 1).drop("rank")


def page_changes(fetches: DataFrame, pages: DataFrame, run_id: str) -> DataFrame:
    """The fetches that belong in `pages`, and whether each is `added`, `replaced` or just `refetched`."""
    old = pages.select("doc_id", F.struct("fetched_at", "is_html", "content_hash", "text_hash", "run_id").alias("old"))
    is_same = (F.col("content_hash") == F.col("old.content_hash")) & (F.col("text_hash") == F.col("old.text_hash"))
    is_newer = F.col("fetched_at") > F.col("old.fetched_at")
    is_as_new = (F.col("fetched_at") == F.col("old.fetched_at")) & (F.col("is_html") | ~F.col("old.is_html"))
    change = (
        F.when(F.col("old").isNull(), "added")
        .when(~is_same & (is_newer | is_as_new), "replaced")
        .when(is_newer, "refetched")
    )
    changes = fetches.join(old, "doc_id", "left").withColumn("change", change).where(F.col("change").isNotNull())
    changed_in = F.when(F.col("change") == "refetched", F.col("old.run_id")).otherwise(run_id)
    return changes.select(*_RECORD_KEY, "doc_id", "change", changed_in.alias("run_id"))


def reject_changes(found: DataFrame, rejects: DataFrame, sources: DataFrame, run_id: str) -> DataFrame:
    """The rows that replace those of `sources`. A known reject keeps its run, and is not listed twice."""
    identity = F.concat_ws(" ", F.coalesce("doc_id", "source"), "content_hash", "reason").alias("identity")
    known = (
        rejects.where(F.col("stage") == "ingest")
        .join(sources.select("source", F.lit(True).alias("is_replaced")), "source", "left")
        .groupBy(identity)
        .agg(F.min("run_id").alias("first_run_id"), F.bool_and(F.col("is_replaced").isNotNull()).alias("is_replaced"))
    )
    rows = found.select("*", identity).join(known, "identity", "left").where(F.coalesce("is_replaced", F.lit(True)))
    return rows.withColumns({"stage": F.lit("ingest"), "run_id": F.coalesce("first_run_id", F.lit(run_id))})


def _parse(store: Store, pending: DataFrame, settings: Settings) -> DataFrame:
    parsed = store.scratch.below("parsed")

    def records() -> DataFrame:
        return parsed.read(parsed.completed(), struct(RECORDS))

    todo = pending.join(records().where(F.col("kind") == "split"), "split_id", "left_anti")
    size = settings.ingest_slice_mb * MEGABYTE
    for work in in_slices(todo, store.scratch, key="split_id", weight_per_core=size, title="ingest"):
        parsed.keep(uuid.uuid4().hex, read_records(work.tasks, settings.limits, work.progress))
    # A run that died may have left records of files that have changed since.
    return records().join(pending, "split_id", "left_semi")


def _apply(store: Store, records: DataFrame, run_id: str, counts: Counts) -> None:
    # Most steps need only the small columns.
    light = store.scratch.keep("light", records.drop("html", "text", "title"))

    def of_kind(kind: str) -> DataFrame:
        return light.where(F.col("kind") == kind)

    if not of_kind("gone").isEmpty():
        removals = store.scratch.keep("removals", newer_removals(of_kind("gone"), store.read("removals")))
        store.replace("removals", removals.select("doc_id"), removals)
    files = (
        of_kind("split")
        .groupBy("source", "version")
        .agg(*(F.sum(n).alias(n) for n in ("n_pages", "n_skipped")), F.bool_and("was_opened").alias("was_opened"))
    )
    _count_files(files, counts)
    _apply_pages(store, of_kind("page"), records, run_id, counts)
    _apply_rejects(store, of_kind("reject"), files.select("source"), run_id, counts)
    counts.pages_unchanged -= counts.pages_processed + counts.pages_rejected
    store.replace("inputs", files.select("source"), files.where("was_opened"))


def _apply_pages(store: Store, fetches: DataFrame, records: DataFrame, run_id: str, counts: Counts) -> None:
    live = without_removed(newest_fetches(fetches), store.read("removals"))
    changes = store.scratch.keep("changes", page_changes(live, store.read("pages"), run_id))
    n = Counter({row["change"]: row["count"] for row in changes.groupBy("change").count().collect()})
    if n:
        store.replace("pages", changes.select("doc_id"), records.join(changes.drop("doc_id"), _RECORD_KEY))
    counts.pages_processed, counts.pages_replaced = n["added"] + n["replaced"], n["replaced"]


def _apply_rejects(store: Store, found: DataFrame, sources: DataFrame, run_id: str, counts: Counts) -> None:
    rows = None
    if not found.isEmpty():
        found = found.join(store.read("removals").where(F.col("reason") == FORGOTTEN), "doc_id", "left_anti")
        rows = store.scratch.keep("rejects", reject_changes(found, store.read("rejects"), sources, run_id))
        counts.pages_rejected = rows.where(F.col("run_id") == run_id).count()
    store.replace("rejects", sources.withColumn("stage", F.lit("ingest")), rows)


def _count_files(files: DataFrame, counts: Counts) -> None:
    n_pages, n_skipped = files.agg(F.sum("n_pages"), F.sum("n_skipped")).collect()[0]
    counts.pages_unchanged += n_pages or 0
    counts.records_skipped += n_skipped or 0
