"""What a page is, given all its fetches. It does not depend on the order in which they were read."""

from collections.abc import Sequence

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

PAGE, GONE, REVISIT, UNKNOWN_REVISIT = "page", "gone", "revisit of a page", "revisit"
RECORD = ["source", "offset", "position", "content_hash"]
"""Where a page's bytes are."""

_CONTENT = (*RECORD, "text_hash", "is_html", "is_truncated", "outcome")
_PRECEDENCE = ("fetched_at", "is_html", "run_id", "source", "offset", "position")
"""Of two fetches at one time, HTML wins over text (a WARC over its WET), then the one that was read later."""


def is_revisit() -> Column:
    return F.col("outcome").isin(REVISIT, UNKNOWN_REVISIT)


def merged(stored: DataFrame, new: DataFrame) -> DataFrame:
    """Both, without repeats, and without older fetches that can never count again as no revisit can name them."""
    # Table format 1 kept no offsets, and knew neither of cuts nor of impossible times: a new reading corrects it.
    same_record = [F.col(f"old.{column}") == F.col(f"new.{column}") for column in ("doc_id", "source", "content_hash")]
    kept = stored.alias("old").join(new.alias("new"), [*same_record, F.col("old.offset").isNull()], "left_anti")
    both = kept.unionByName(new)
    has_name = F.coalesce(F.array_size("known_as"), F.lit(0)) > 0
    is_nameless = (F.col("outcome") == PAGE) & ~F.col("is_truncated") & ~has_name
    identity = F.when(~is_nameless, F.struct("url", "fetched_at", "outcome", *RECORD))
    return _first(both, ["doc_id", identity], *_newest_first())


def resolved(fetches: DataFrame, all_fetches: DataFrame) -> DataFrame:
    """Each revisit takes the outcome and the content of the record that it refers to, if that is known."""
    revisits = fetches.where(is_revisit())
    identity = ["doc_id", "url", "fetched_at", "source", "offset", "position"]
    references = revisits.select(*revisits.columns, F.posexplode_outer("refers_to").alias("sureness", "name"))
    named = all_fetches.withColumn("name", F.explode("known_as")).join(references.select("name"), "name", "left_semi")
    originals = _first(named, ["name", "outcome"], F.asc("is_truncated"), *_newest_first())
    originals = originals.select(
        F.col("name").alias("original_name"), F.struct(*_CONTENT, "fetched_at").alias("original")
    )
    fits = (F.col("original.outcome") == PAGE) | (F.col("outcome") == UNKNOWN_REVISIT)
    candidates = references.join(originals, (F.col("name") == F.col("original_name")) & fits, "left")
    best = _first(candidates, identity, F.col("original").isNull(), "sureness", F.desc("original.fetched_at"))
    taken = {
        name: F.when(F.col("original").isNull(), F.col(name)).otherwise(F.col(f"original.{name}")) for name in _CONTENT
    }
    return fetches.where(~is_revisit()).unionByName(best.withColumns(taken).select(fetches.columns))


def with_liveness(fetches: DataFrame) -> DataFrame:
    """A fetch `is_gone` once its own address has answered 404 or 410. What an alias answers does not matter."""
    gone_at = F.max(F.when(F.col("outcome") == GONE, F.col("fetched_at"))).over(Window.partitionBy("doc_id", "address"))
    return fetches.withColumn("is_gone", F.coalesce(gone_at > F.col("fetched_at"), F.lit(False)))


def current(fetches: DataFrame) -> DataFrame:
    """For each page its newest whole fetch, unless that is gone; else a later one that was cut short."""
    newest = _first(fetches.where(F.col("outcome") == PAGE), ["doc_id", "is_truncated"], *_newest_first())
    whole_at = F.max(F.when(~F.col("is_truncated"), F.col("fetched_at"))).over(Window.partitionBy("doc_id"))
    is_stale = F.col("is_truncated") & F.coalesce(F.col("fetched_at") <= whole_at, F.lit(False))
    living = newest.withColumn("is_stale", is_stale).where(~F.col("is_gone") & ~F.col("is_stale"))
    return _first(living.drop("is_stale"), ["doc_id"], "is_truncated")


def newest_of_each(fetches: DataFrame, *columns: str) -> DataFrame:
    return _first(fetches, list(columns), *_newest_first())


def _newest_first() -> list[Column]:
    return [F.desc(column) for column in _PRECEDENCE]


def _first(rows: DataFrame, group: Sequence[str | Column], *order: str | Column) -> DataFrame:
    rank = F.row_number().over(Window.partitionBy(*group).orderBy(*order))
    return rows.withColumn("rank", rank).where(F.col("rank") == 1).drop("rank")
