"""New fetches -> changes to `fetches`, `removals` and `pages`."""

from collections import Counter
from collections.abc import Iterator

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from namerec_core.crawl.readers import Split
from namerec_core.document.limits import Limits
from namerec_core.pipeline.documents import CONTENT_COLUMNS
from namerec_core.pipeline.frames import map_rows, sent_if_few
from namerec_core.pipeline.ingest import history
from namerec_core.pipeline.ingest.files import SPLITS, split_row
from namerec_core.pipeline.ingest.history import GONE, RECORD, REVISIT
from namerec_core.pipeline.ingest.parsing import parse_splits
from namerec_core.pipeline.runs import Counts
from namerec_core.pipeline.store import Store
from namerec_core.storage.files import stat
from namerec_core.storage.schemas import Row

MISSING_ORIGINAL = "missing_original"
_SAME_CONTENT = ["doc_id", "content_hash", "text_hash"]


class PageUpdate:
    """Looks at the whole history of each page that has a new fetch, and at no other page."""

    def __init__(self, store: Store, contents: DataFrame, limits: Limits, run_id: str) -> None:
        """`contents` are those of this run's records."""
        self._store, self._keep = store, store.scratch.keep
        self._contents, self._limits, self._run_id = contents, limits, run_id

    def apply(self, new_fetches: DataFrame, counts: Counts) -> None:
        store = self._store
        touched = self._record(new_fetches)
        outcomes = {row[0] for row in touched.select("outcome").distinct().collect()}
        has_revisits = not outcomes <= {history.PAGE, GONE}
        resolved = history.resolved(touched, store.read("fetches")) if has_revisits else touched
        fetches = self._keep("resolved", history.with_liveness(resolved))
        if has_revisits or GONE in outcomes:
            self._list_removals(fetches)

        stored = store.read("pages").join(touched.select("doc_id"), "doc_id", "left_semi")
        changes, n = self._changes(fetches, stored)
        unreadable = None
        if n["out of reach"]:
            changes, n, unreadable = self._changes_after_recall(fetches, changes, stored)
        if n:
            self._write(changes, stored, n)
        counts.pages_processed, counts.pages_replaced = n["added"] + n["replaced"], n["replaced"]
        counts.pages_removed += n["removed"]
        if has_revisits:
            counts.pages_rejected += self._reject_revisits(fetches, unreadable)

    def _record(self, new: DataFrame) -> DataFrame:
        """Adds to `fetches`. Returns all of the pages that have a new one, or a revisit that refers to one."""
        stored, pages = self._store.read("fetches"), new.select("doc_id")
        waiting = stored.where(history.is_revisit()).select("doc_id", F.explode("refers_to").alias("name"))
        pages = pages.union(
            waiting.join(new.select(F.explode("known_as").alias("name")), "name", "left_semi").drop("name")
        )
        touched = self._keep("touched", history.merged(stored.join(pages, "doc_id", "left_semi"), new))
        self._store.replace("fetches", touched.select("doc_id"), touched)
        return touched

    def _list_removals(self, fetches: DataFrame) -> None:
        gone = history.newest_of_each(fetches.where(F.col("outcome") == GONE), "doc_id", "address")
        rows = gone.withColumns({"reason": F.lit(GONE), "removed_at": F.col("fetched_at")})
        self._store.replace("removals", fetches.select("doc_id", F.lit(GONE).alias("reason")), rows)

    def _changes(self, fetches: DataFrame, stored: DataFrame, name: str = "changes") -> tuple[DataFrame, Counter[str]]:
        """The fetches that should be in `pages` and are not, the pages that should not be there, and how many."""
        about = ("url", "fetched_at", "source", "is_truncated")
        old = stored.select("doc_id", F.struct(*about, "content_hash", "text_hash", "run_id").alias("old"))
        at_hand = self._contents.select(*RECORD, F.lit(True).alias("is_at_hand")).distinct()
        is_same = F.coalesce(
            F.struct("content_hash", "text_hash") == F.struct("old.content_hash", "old.text_hash"), F.lit(False)
        )
        change = (
            F.when(F.col("outcome").isNull(), "removed")
            .when(~is_same & F.col("is_at_hand").isNull(), "out of reach")
            .when(F.col("old").isNull(), "added")
            .when(~is_same, "replaced")
            .when(F.struct(*about) != F.struct(*(f"old.{column}" for column in about)), "refetched")
        )
        both = history.current(fetches).join(at_hand, RECORD, "left").join(old, "doc_id", "full")
        changed_in = F.when(is_same, F.col("old.run_id")).otherwise(self._run_id)
        rows = both.withColumns({"change": change, "run_id": changed_in}).where(F.col("change").isNotNull())
        changes = self._keep(name, rows)
        return changes, Counter(dict(map(tuple, changes.groupBy("change").count().collect())))

    def _changes_after_recall(
        self, fetches: DataFrame, changes: DataFrame, stored: DataFrame
    ) -> tuple[DataFrame, Counter[str], DataFrame]:
        """A revisit can bring back content that the tables no longer hold, so its archive is read again.

        Where that is no longer there, the fetch does not count. Those fetches are returned too.
        """

        def splits(rows: Iterator[Row]) -> Iterator[Row]:
            for row in rows:
                if row["offset"] is not None and (file := stat(row["source"])):
                    yield split_row(Split(file, "", row["offset"], row["offset"] + 1), "")

        wanted = changes.where(F.col("change") == "out of reach")
        parsed = parse_splits(map_rows(wanted.select("source", "offset").distinct(), splits, SPLITS), self._limits)
        recalled = parsed.select(F.inline("contents")).join(wanted, RECORD, "left_semi")
        self._contents = self._contents.unionByName(self._keep("recalled", recalled.dropDuplicates(RECORD)))

        others = fetches.where((F.col("outcome") == history.PAGE) & ~F.col("is_gone"))
        out_of_reach = others.join(self._contents, RECORD, "left_anti").join(stored, _SAME_CONTENT, "left_anti")
        usable = fetches.exceptAll(out_of_reach.select(fetches.columns))
        return *self._changes(usable, stored, "changes after recall"), wanted.join(self._contents, RECORD, "left_anti")

    def _write(self, changes: DataFrame, stored: DataFrame, n: Counter[str]) -> None:
        kept = changes.where(F.col("change") != "removed").drop("is_html")
        is_refetched = F.col("change") == "refetched"
        rows = kept.where(~is_refetched).drop("text_hash").join(self._contents, RECORD)
        if n["refetched"]:
            content = stored.select(*_SAME_CONTENT, *(column for column in CONTENT_COLUMNS if column != "text_hash"))
            rows = rows.unionByName(kept.where(is_refetched).join(content, _SAME_CONTENT))
        if n["replaced"] or n["removed"]:
            # No reader may find a page's new text beside its old names.
            read_alike = rows.select("doc_id", "text_hash", F.coalesce("title", F.lit("")).alias("title"))
            outdated = stored.join(changes, "doc_id", "left_semi").fillna({"title": ""})
            outdated = outdated.join(read_alike, read_alike.columns, "left_anti").select("doc_id")
            outdated = self._keep("outdated", outdated)
            self._store.drop_findings(sent_if_few(outdated, n.total()))
            self._store.replace("rejects", outdated.withColumn("stage", F.lit("extract")))
        host = F.nullif(F.regexp_extract("address", r"^https?://([^/]+?)(?::\d+)?/", 1), F.lit(""))
        self._store.replace("pages", sent_if_few(changes.select("doc_id"), n.total()), rows.withColumn("host", host))

    def _reject_revisits(self, fetches: DataFrame, unreadable: DataFrame | None) -> int:
        """Lists the pages that are missing or outdated for want of a record's content. Returns how many are new."""
        store = self._store
        unresolved = fetches.where((F.col("outcome") == REVISIT) & ~F.col("is_gone"))
        lacking = history.newest_of_each(unresolved, "doc_id").join(store.read("pages"), "doc_id", "left_anti")
        detail = F.lit("a revisit; the archive with the record that it refers to has not been ingested")
        rows = lacking.select("doc_id", "url", "source", "offset", detail.alias("detail"))
        if unreadable is not None:
            detail = F.lit("a revisit; the record that it refers to is no longer in this file")
            rows = rows.union(unreadable.select("doc_id", "url", "source", "offset", detail))
        known = store.read("rejects").where(F.col("reason") == MISSING_ORIGINAL)
        rows = rows.join(known.groupBy("doc_id").agg(F.min("run_id").alias("run_id")), "doc_id", "left")
        labels = {
            "stage": F.lit("ingest"),
            "reason": F.lit(MISSING_ORIGINAL),
            "content_hash": F.lit(None).cast("string"),
        }
        rows = self._keep("lacking", rows.fillna({"run_id": self._run_id}).withColumns(labels))
        store.replace("rejects", fetches.select("doc_id", labels["reason"].alias("reason")), rows)
        return rows.where(F.col("run_id") == self._run_id).count()
