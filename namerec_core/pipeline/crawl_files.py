"""Inputs -> splits -> records, all in tasks: the driver never holds a list of the files."""

import pickle
from collections.abc import Iterator, Sequence

import pyarrow as pa
from pyspark import Accumulator
from pyspark.sql import DataFrame, SparkSession

from namerec_core.crawl.listing import Branch, Split, descend, walk
from namerec_core.crawl.readers import UNOPENED, read_split
from namerec_core.crawl.records import Fetch, Gone, Rejected, rejected
from namerec_core.document.limits import Limits, UnreadableError
from namerec_core.document.parsing import READER_VERSION, parse_page
from namerec_core.document.urls import doc_id, host_of, printable
from namerec_core.inference.recognition import EXPLANATIONS, WORKER_CRASHED
from namerec_core.pipeline.frames import Row, map_rows
from namerec_core.pipeline.isolation import CrashedError, Guard
from namerec_core.pipeline.settings import MEGABYTE, Settings
from namerec_core.storage.ids import digest

_BRANCHES = "branch binary"
_SPLITS = "split_id string, source string, version string, weight long, split binary"
RECORDS = (
    # `kind` is page, gone or reject; after a split's records comes one row of kind "split" with its counts.
    "kind string, split_id string, source string, version string, offset long, position long, url string,"
    " doc_id string, host string, fetched_at timestamp, content_hash string, html string, title string,"
    " text string, text_hash string, n_chars long, reason string, detail string, n_pages long, n_skipped long,"
    " is_html boolean, was_opened boolean"
)
_BYTES_TO_OPEN_A_FILE = 10_000


def list_splits(spark: SparkSession, inputs: Sequence[Branch], settings: Settings, *, exclude: str) -> DataFrame:
    split_bytes = max(1, int(settings.split_mb * MEGABYTE))

    def top_level(rows: Iterator[Row]) -> Iterator[Row]:
        for row in rows:
            yield from ({"branch": pickle.dumps(b)} for b in descend(pickle.loads(row["branch"]), exclude=exclude))

    def splits(rows: Iterator[Row]) -> Iterator[Row]:
        for row in rows:
            found = walk(
                pickle.loads(row["branch"]), exclude=exclude, base_url=settings.base_url, split_bytes=split_bytes
            )
            yield from (_split_row(split, settings.limits) for split in found)

    roots = spark.createDataFrame(pa.table({"branch": [pickle.dumps(branch) for branch in inputs]}))
    branches = map_rows(roots, top_level, _BRANCHES).repartition(spark.sparkContext.defaultParallelism)
    # Inputs may overlap, as a folder and a glob in it do.
    return map_rows(branches, splits, _SPLITS).dropDuplicates(["split_id"])


def read_records(splits: DataFrame, limits: Limits, progress: Accumulator[int]) -> DataFrame:
    def records(rows: Iterator[Row]) -> Iterator[Row]:
        with Guard() as guard:
            for row in rows:
                origin = {column: row[column] for column in ("split_id", "source", "version")}
                for position, record in enumerate(_records(pickle.loads(row["split"]), limits, guard)):
                    yield origin | record | {"position": position}
                progress.add(row["weight"])

    return map_rows(splits, records, RECORDS)


def _split_row(split: Split, limits: Limits) -> Row:
    source = printable(split.file.location)
    version = digest(f"{source} {split.url} {split.file.version} {limits} {READER_VERSION}")
    return {
        "split_id": digest(f"{version} {split.start} {split.end}"),
        "source": source,
        "version": version,
        "weight": split.end - split.start + _BYTES_TO_OPEN_A_FILE,
        "split": pickle.dumps(split),
    }


def _records(split: Split, limits: Limits, guard: Guard) -> Iterator[Row]:
    summary: Row = {"kind": "split", "n_pages": 0, "n_skipped": 0, "was_opened": True}
    for record in read_split(split, limits):
        summary["n_pages" if isinstance(record, Fetch | Rejected) else "n_skipped"] += 1
        if isinstance(record, Fetch):
            yield _page_row(record, limits, guard)
        elif isinstance(record, Rejected):
            summary["was_opened"] &= record.reason != UNOPENED
            yield _reject_row(record)
        elif isinstance(record, Gone):
            yield {"kind": "gone", "url": record.url, "doc_id": doc_id(record.url), "fetched_at": record.fetched_at}
    yield summary


def _page_row(fetch: Fetch, limits: Limits, guard: Guard) -> Row:
    try:
        page = guard.call(parse_page, fetch.body, fetch.content_type, limits)
    except UnreadableError as error:
        return _reject_row(rejected(error, fetch.url, fetch.offset, fetch.body))
    except CrashedError:
        return _reject_row(
            Rejected(WORKER_CRASHED, EXPLANATIONS[WORKER_CRASHED], fetch.url, digest(fetch.body), fetch.offset)
        )
    return {
        "kind": "page",
        "offset": fetch.offset,
        "url": fetch.url,
        "doc_id": doc_id(fetch.url),
        "host": host_of(fetch.url),
        "fetched_at": fetch.fetched_at,
        "content_hash": digest(fetch.body),
        "html": page.html,
        "title": page.title,
        "text": page.text,
        "text_hash": digest(page.text),
        "n_chars": len(page.text),
        "is_html": page.html is not None,
    }


def _reject_row(reject: Rejected) -> Row:
    return vars(reject) | {"kind": "reject", "doc_id": reject.url and doc_id(reject.url)}
