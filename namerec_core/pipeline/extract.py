"""The extract stage: `pages` -> `mentions`, `rejects` and `extractions`, a slice at a time."""

from collections import Counter

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from namerec_core.inference.bundles import READING_VERSION
from namerec_core.inference.recognition import OUT_OF_MEMORY
from namerec_core.pipeline.recognition import read_pages
from namerec_core.pipeline.runs import Counts, recorded
from namerec_core.pipeline.settings import MEGABYTE, Settings
from namerec_core.pipeline.slices import Slice, in_slices
from namerec_core.pipeline.store import Store
from namerec_core.pipeline.tuning import tuned_for
from namerec_core.pipeline.worker_models import ship_model
from namerec_core.storage.ids import digest

MAX_RETRIES = 3
_CHARACTERS_TO_START_A_PAGE = 200


def extract(store: Store, settings: Settings, run_id: str) -> Counts:
    spec = ship_model(store.spark, settings)
    config_hash = digest(f"{spec.labels} {settings.token_budget} {READING_VERSION}")
    scratch = store.scratch.below("extract")
    with recorded(store, run_id, "extract", settings, spec.labels[0]) as counts:
        pages = store.read("pages")
        pending = scratch.keep("pending", pending_pages(pages, store.read("extractions"), config_hash=config_hash))
        counts.pages_unchanged = pages.count() - pending.count()
        work = pending.join(pages.select("doc_id", "url", "source", "content_hash", "text"), "doc_id")
        size = settings.extract_slice_mb * MEGABYTE
        for part in in_slices(work, scratch, key="doc_id", weight_per_core=size, title="extract"):
            results = scratch.keep("results", read_pages(part.tasks, spec, part.progress))
            _commit(
                store, part, results.withColumns({"run_id": F.lit(run_id), "config_hash": F.lit(config_hash)}), counts
            )
        scratch.clear()
    return counts


def pending_pages(pages: DataFrame, extractions: DataFrame, *, config_hash: str) -> DataFrame:
    """Pages whose current text has not been read with these models and settings, or is due a retry."""
    read = extractions.where(F.col("config_hash") == config_hash)
    is_due = (F.col("fallback_reason") == OUT_OF_MEMORY) & (F.col("attempts") <= MAX_RETRIES)
    pending = pages.join(read, ["doc_id", "text_hash"], "left").where(F.col("attempts").isNull() | is_due)
    return pending.select(
        "doc_id",
        (F.coalesce("attempts", F.lit(0)) + 1).alias("attempts"),
        (F.col("n_chars") + _CHARACTERS_TO_START_A_PAGE).alias("weight"),
    )


def _commit(store: Store, part: Slice, results: DataFrame, counts: Counts) -> None:
    def replace(table: str, keys: DataFrame, rows: DataFrame | None = None) -> None:
        store.replace(table, keys, rows, doc_ids=part.keys)

    pages = part.rows.select("doc_id")
    outcomes = results.where(F.col("status").isNotNull()).join(
        part.rows.select("doc_id", "source", "content_hash", "attempts"), "doc_id"
    )
    tally = outcomes.groupBy("status").agg(F.count("*").alias("n"), F.sum("n_mentions").alias("n_mentions")).collect()
    n_pages, n_mentions = Counter({row.status: row.n for row in tally}), sum(row.n_mentions for row in tally)
    rejects = outcomes.where(F.col("status") == "rejected").withColumns(
        {"stage": F.lit("extract"), "reason": F.col("fallback_reason"), "offset": F.lit(None)}
    )

    # A row in `extractions` vouches for the mentions, so the old one goes first and the new one comes last.
    replace("extractions", part.rows.where(F.col("attempts") == 1).select("doc_id"))
    with tuned_for(store.spark, n_mentions):
        replace("mentions", pages, results.where(F.col("status").isNull()))
    replace("rejects", pages.withColumn("stage", F.lit("extract")), rejects if n_pages["rejected"] else None)
    replace("extractions", pages, outcomes)

    counts.pages_processed += n_pages["ok"] + n_pages["fallback"]
    counts.pages_fallback += n_pages["fallback"]
    counts.pages_rejected += n_pages["rejected"]
    counts.mentions_written += n_mentions
