"""Files are parsed a slice at a time into scratch files that outlive a kill.

The tables then take all slices at once: each is rewritten once however many slices there are, and the result does
not depend on how the work was cut. `inputs` is written last, and every write before it can be repeated.
"""

import uuid
from collections import Counter
from collections.abc import Sequence

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from namerec_core.crawl.file_urls import FileUrls
from namerec_core.crawl.formats import PACKED
from namerec_core.crawl.listing import Branch
from namerec_core.crawl.readers import UNOPENED
from namerec_core.pipeline.forgotten import forgotten, purge_forgotten
from namerec_core.pipeline.ingest.files import cut_into_splits, list_files
from namerec_core.pipeline.ingest.pages import PageUpdate
from namerec_core.pipeline.ingest.parsing import PARSED, parse_splits
from namerec_core.pipeline.runs import Counts, recorded
from namerec_core.pipeline.schemas import struct
from namerec_core.pipeline.settings import MEGABYTE, Settings
from namerec_core.pipeline.slices import count_and_weight, in_slices
from namerec_core.pipeline.store import CRAWL_TABLES, FINDING_TABLES, Store

_LOSSES_NAMED = 5


def ingest(store: Store, inputs: Sequence[Branch], settings: Settings, run_id: str) -> Counts:
    with recorded(store, run_id, "ingest", settings) as counts, store.unseen(CRAWL_TABLES + FINDING_TABLES):
        counts.pages_removed = purge_forgotten(store)  # a `forget` may have died
        known_urls = _file_urls(store, settings)
        urls = known_urls.including(branch.root for branch in inputs)
        listed = list_files(store.spark, inputs, urls, settings.limits, exclude=store.folder)
        files = store.scratch.keep("files", listed.join(store.read("inputs").drop("source"), "version", "left"))
        is_new = F.col("n_pages").isNull()
        n_new, n_known_pages = files.agg(F.count_if(is_new), F.sum("n_pages")).collect()[0]
        counts.pages_unchanged = n_known_pages or 0
        if n_new:
            pending = files.where(is_new).select(listed.columns)
            parsed = _parse(store, pending, settings)
            _remember_folders(store, parsed, {k: v for k, v in urls.known.items() if k not in known_urls.known})
            _apply(store, pending, parsed, settings, run_id, counts)
        skipped = store.read("skipped").join(files, "source", "left_semi").groupBy("kind").count()
        counts.skipped = Counter(dict(map(tuple, skipped.collect())))
        counts.records_skipped = counts.skipped.total()
        store.scratch.clear()
    return counts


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


def _file_urls(store: Store, settings: Settings) -> FileUrls:
    # Table format 1 did not tell plain folders apart, so a path that it forgot may be in any.
    paths = forgotten(store).where(F.col("run_id").isNull() & ~F.col("url").contains("://")).select("url")
    known = {row["location"]: row["url"] for row in store.tables["file_urls"].rows()}
    return FileUrls(settings.base_url, known, frozenset(row.url for row in paths.collect()))


def _parse(store: Store, files: DataFrame, settings: Settings) -> DataFrame:
    slices = store.scratch.below("parsed")

    def parsed() -> DataFrame:
        return slices.read(slices.completed(), struct(PARSED))

    splits = cut_into_splits(files, max(1, int(settings.split_mb * MEGABYTE)), settings.limits)
    splits = store.scratch.keep("splits", splits)
    todo, size = splits.join(parsed(), "split_id", "left_anti"), settings.ingest_slice_mb * MEGABYTE
    _, total = count_and_weight(todo)
    for work in in_slices(todo, store.scratch, total=total, key="split_id", weight_per_core=size, title="ingest"):
        slices.keep(uuid.uuid4().hex, parse_splits(work.tasks, settings.limits, work.progress))
    # A run that died may have left records of files that have changed since.
    return parsed().join(splits.select("split_id"), "split_id", "left_semi")


def _remember_folders(store: Store, parsed: DataFrame, new_folders: dict[str, str]) -> None:
    """Only those that did hold a page without a host: the first of them is the one whose URLs need no prefix."""
    if new_folders:
        folders = store.rows("file_urls", ({"location": place, "url": url} for place, url in new_folders.items()))
        files = parsed.select(F.inline("fetches")).select("source", F.col("url").alias("file_url"))
        path = F.regexp_replace(F.substr("source", F.length("location") + 2), r"\.(gz|zst)$", "")
        is_in_it = F.startswith("source", "location") & (F.col("file_url") == F.concat("url", path))
        used = files.join(F.broadcast(folders), is_in_it).select("location", "url").distinct()
        store.replace("file_urls", folders.select("location"), used)


def _apply(store: Store, files: DataFrame, parsed: DataFrame, settings: Settings, run_id: str, counts: Counts) -> None:
    # Most steps need only the small columns.
    light = store.scratch.keep("light", parsed.drop("contents"))
    sizes = (F.sum(F.array_size(name)).alias(name) for name in ("fetches", "rejects", "skipped"))
    n = light.agg(F.sum("n_pages").alias("pages"), *sizes).collect()[0]

    def new(table: str) -> DataFrame:
        rows = light.select(F.inline(table))
        return rows.join(forgotten(store), "doc_id", "left_anti") if "doc_id" in rows.columns else rows

    _apply_rejects(store, new("rejects") if n.rejects else None, files.select("source"), run_id, counts)
    if n.fetches:
        update = PageUpdate(store, parsed.select(F.inline("contents")), settings.limits, run_id)
        update.apply(new("fetches").withColumn("run_id", F.lit(run_id)), counts)
    counts.pages_unchanged += max(0, n.pages - counts.pages_new)
    if n.skipped and not n.fetches:  # a download on a site is no alarm, but a crawl in a form that is not read is
        packed = new("skipped").where((F.col("kind") == PACKED) & ~F.col("url").contains("://"))
        counts.losses += [f"{row.source}: is packed; unpack it" for row in packed.take(_LOSSES_NAMED)]
    store.replace("skipped", files.select("source"), new("skipped") if n.skipped else None)

    tallies = light.groupBy("source").agg(
        F.sum("n_pages").alias("n_pages"),
        F.sum(F.array_size("skipped")).alias("n_skipped"),
        F.bool_or(F.array_contains("rejects.reason", UNOPENED)).alias("is_unopened"),
    )
    store.replace("inputs", files.select("source"), files.join(tallies.where("not is_unopened"), "source"))


def _apply_rejects(store: Store, found: DataFrame | None, sources: DataFrame, run_id: str, counts: Counts) -> None:
    rows = None
    if found is not None:
        found = found.drop("stage", "run_id")
        rows = store.scratch.keep("rejects", reject_changes(found, store.read("rejects"), sources, run_id))
        counts.pages_rejected = rows.where(F.col("run_id") == run_id).count()
        lost = found.where(F.col("offset").isNull()).orderBy("source").take(_LOSSES_NAMED)
        counts.losses += [f"{row.source}: {row.detail}" for row in lost]
    store.replace("rejects", sources.withColumn("stage", F.lit("ingest")), rows)
