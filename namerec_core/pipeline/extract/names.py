"""The first step: `pages` -> `mentions`, `title_mentions`, `rejects` and `extractions`, a slice at a time."""

from collections import Counter
from collections.abc import Sequence

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from namerec_core.inference.recognition import NAMES_VERSION, OUT_OF_MEMORY
from namerec_core.pipeline.extract.recognition import recognize_pages
from namerec_core.pipeline.extract.worker_models import ModelSpec
from namerec_core.pipeline.frames import sent_if_few
from namerec_core.pipeline.runs import Counts
from namerec_core.pipeline.settings import MEGABYTE, Settings
from namerec_core.pipeline.slices import Slice, count_and_weight, in_slices, page_weight
from namerec_core.pipeline.store import Store, each
from namerec_core.pipeline.tuning import tuned_for
from namerec_core.storage.ids import digest

MAX_RETRIES = 3


def extract_pending_names(store: Store, spec: ModelSpec, settings: Settings, run_id: str, counts: Counts) -> None:
    config_hash, scratch = hash_of_config(spec.labels, settings), store.scratch.below("names")
    pages = store.read("pages")
    pending = scratch.keep("pending", pending_pages(pages, store.read("extractions"), config_hash=config_hash))
    (n_pending, total), size = count_and_weight(pending), settings.extract_slice_mb * MEGABYTE
    counts.pages_unchanged = store.count("pages") - n_pending
    texts = pages.select("doc_id", "url", "source", "content_hash", "title", "text")
    work = texts.join(sent_if_few(pending, n_pending), "doc_id")
    for part in in_slices(work, scratch, total=total, key="doc_id", weight_per_core=size, title="extract"):
        results = scratch.keep("results", recognize_pages(part.tasks, spec, part.progress))
        _commit(store, part, results.withColumn("config_hash", F.lit(config_hash)), run_id, counts)
    scratch.clear()


def hash_of_config(labels: Sequence[str], settings: Settings) -> str:
    return digest(f"{tuple(labels)} {settings.token_budget} {NAMES_VERSION}")


def pending_pages(pages: DataFrame, extractions: DataFrame, *, config_hash: str) -> DataFrame:
    """Pages whose current text has not been read with these models and settings, or is due a retry."""
    read = extractions.where(F.col("config_hash") == config_hash)
    is_due = (F.col("fallback_reason") == OUT_OF_MEMORY) & (F.col("attempts") <= MAX_RETRIES)
    pending = pages.join(read, ["doc_id", "text_hash"], "left").where(F.col("attempts").isNull() | is_due)
    return pending.select(
        "doc_id",
        (F.coalesce("attempts", F.lit(0)) + 1).alias("attempts"),
        page_weight(),
    )


def _commit(store: Store, part: Slice, results: DataFrame, run_id: str, counts: Counts) -> None:
    def replace(table: str, keys: DataFrame, rows: DataFrame | None = None) -> None:
        stamped = None if rows is None else rows.withColumn("run_id", F.lit(run_id))
        store.replace(table, F.broadcast(keys), stamped, doc_ids=part.keys)

    pages = part.rows.select("doc_id")
    outcomes = results.where(F.col("part") == 0).drop("attempts", "mentions", "title_mentions")
    outcomes = outcomes.join(part.rows.select("doc_id", "url", "source", "content_hash", "attempts"), "doc_id")
    tally = outcomes.groupBy("status").agg(F.count("*").alias("n"), F.sum("n_mentions").alias("n_mentions")).collect()
    n_pages, n_mentions = Counter({row.status: row.n for row in tally}), sum(row.n_mentions for row in tally)
    rejects = outcomes.where(F.col("status") == "rejected").withColumns(
        {"stage": F.lit("extract"), "reason": F.col("fallback_reason"), "offset": F.lit(None)}
    )

    # A row in `extractions` vouches for the names, so the old one goes first and the new one comes last.
    replace("page_claims", pages)
    each(lambda table: replace(table, pages), ("citations", "career_facts"))
    replace("extractions", part.rows.where(F.col("attempts") == 1).select("doc_id"))
    with tuned_for(store.spark, n_mentions):
        each(lambda table: replace(table, pages, results.select(F.inline(table))), ("mentions", "title_mentions"))
    replace("rejects", pages.withColumn("stage", F.lit("extract")), rejects if n_pages["rejected"] else None)
    replace("extractions", pages, outcomes)

    counts.pages_processed += n_pages["ok"] + n_pages["fallback"]
    counts.pages_fallback += n_pages["fallback"]
    counts.pages_rejected += n_pages["rejected"]
    counts.mentions_written += n_mentions
