"""Brings tables of format 1 to format 2, in place and without the crawl. Every write can be repeated.

Names and facts are left to extract, which finds every page due. Ids, links and corrections need no change.
"""

import sys
from collections.abc import Iterator
from datetime import UTC, datetime

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from namerec_core.crawl.file_urls import folder_prefix
from namerec_core.crawl.times import CLOCK_ERROR, EARLIEST
from namerec_core.document.limits import Limits
from namerec_core.document.parsing import parse_html, parse_text
from namerec_core.document.urls import address_of
from namerec_core.pipeline.documents import content_row
from namerec_core.pipeline.frames import collected, map_rows
from namerec_core.pipeline.ingest.history import GONE, PAGE
from namerec_core.pipeline.runs import recorded
from namerec_core.pipeline.settings import Settings
from namerec_core.pipeline.store import CRAWL_TABLES, FINDING_TABLES, Store
from namerec_core.storage.files import delete_file, names_in
from namerec_core.storage.schemas import Row, ddl
from namerec_core.storage.table_format import mark_format

# What is stored was within the limits of its day.
_NO_LIMITS = Limits(sys.maxsize, sys.maxsize, sys.maxsize)


def migrate(store: Store, settings: Settings, run_id: str) -> None:
    with recorded(store, run_id, "migrate", settings) as counts, store.unseen(CRAWL_TABLES + FINDING_TABLES):
        for table in store.tables.values():
            table.add_missing_columns()
            _delete_hadoop_checksums(table.location)
        store.overwrite("removals", store.read("removals").withColumn("removed_at", _possible("removed_at")))
        store.overwrite("pages", _parsed_again(store.read("pages").withColumn("fetched_at", _possible("fetched_at"))))
        pages = store.read("pages")
        outdated = store.read("mentions").join(pages, ["doc_id", "text_hash"], "left_anti").select("doc_id")
        store.drop_findings(store.scratch.keep("outdated", outdated.distinct()))
        store.overwrite("fetches", _as_fetches(pages, store.read("removals")))
        store.overwrite("file_urls", store.rows("file_urls", _file_urls(pages)))
        counts.pages_processed = store.count("pages")
        store.scratch.clear()
        mark_format(store.folder)


def _delete_hadoop_checksums(location: str) -> None:
    """Only Hadoop keeps them up, and it would refuse a `_last_checkpoint` that no longer fits its own."""
    for folder in (location, f"{location}/_delta_log"):
        for name in names_in(folder):
            if name.startswith(".") and name.endswith(".crc"):
                delete_file(f"{folder}/{name}")


def _possible(column: str) -> Column:
    """A time that cannot be true becomes 1970, so that any fetch is newer."""
    is_possible = F.col(column).between(EARLIEST, datetime.now(UTC) + CLOCK_ERROR)
    return F.when(is_possible, F.col(column)).otherwise(F.timestamp_seconds(F.lit(0)))


def _parsed_again(pages: DataFrame) -> DataFrame:
    def parsed(rows: Iterator[Row]) -> Iterator[Row]:
        for row in rows:
            document = parse_html(row["html"], _NO_LIMITS) if row["is_html"] else parse_text(row["text"], Limits())
            yield row | content_row(document, row["html"]) | {"is_truncated": False}

    return map_rows(pages, parsed, ddl("pages"))


def _as_fetches(pages: DataFrame, removals: DataFrame) -> DataFrame:
    def with_address(rows: Iterator[Row]) -> Iterator[Row]:
        return (row | {"address": str(address_of(row["url"]))} for row in rows)

    about = ("source", "content_hash", "text_hash", "is_html", "is_truncated", "run_id")
    fetched = pages.select("doc_id", "url", "fetched_at", F.lit(PAGE).alias("outcome"), *about)
    gone = removals.where(F.col("reason") == GONE)
    gone = gone.select("doc_id", "url", F.col("removed_at").alias("fetched_at"), F.lit(GONE).alias("outcome"))
    return map_rows(fetched.unionByName(gone, allowMissingColumns=True), with_address, ddl("fetches"))


def _file_urls(pages: DataFrame) -> list[Row]:
    """Format 1 gave a file in any plain folder its path there. Those that have one keep it, and so their ids."""
    location = F.regexp_replace("source", r"\.gz$", "")
    files = pages.where(F.endswith(location, F.concat(F.lit("/"), "url"))).select(location.alias("location"), "url")
    root = F.substr("location", F.lit(1), F.length("location") - F.length("url") - 1)
    roots = [row[0] for row in files.select(root).distinct().collect()]
    if len(roots) == 1:
        return [{"location": roots[0], "url": ""}]
    return [*({"location": root, "url": folder_prefix(root)} for root in roots), *collected(files)]
