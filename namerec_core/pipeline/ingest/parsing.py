"""Splits -> what their records add to each table. This is where a page's HTML is parsed."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter

from pyspark import Accumulator
from pyspark.sql import DataFrame

from namerec_core.batching import batched
from namerec_core.crawl.readers import Split, read_split
from namerec_core.crawl.records import Fetch, Gone, Record, Rejected, Revisit, Skipped, rejected
from namerec_core.document.limits import Limits, UnreadableError
from namerec_core.document.parsing import parse_page
from namerec_core.document.urls import address_of, doc_id
from namerec_core.inference.recognition import EXPLANATIONS, WORKER_CRASHED
from namerec_core.pipeline.documents import CONTENT_COLUMNS, content_row
from namerec_core.pipeline.frames import map_rows, size_of
from namerec_core.pipeline.ingest.files import split_from
from namerec_core.pipeline.ingest.history import GONE, PAGE, REVISIT, UNKNOWN_REVISIT
from namerec_core.pipeline.isolation import CrashedError, Guard
from namerec_core.storage.ids import digest
from namerec_core.storage.schemas import Row, ddl, list_of

_LISTS = {
    "fetches": ddl("fetches"),
    "contents": f"{ddl('fetches', 'source', 'offset', 'position', 'content_hash')}, {ddl('pages', *CONTENT_COLUMNS)}",
    "rejects": ddl("rejects"),
    "skipped": ddl("skipped"),
}
PARSED = "split_id string, source string, n_pages long, " + ", ".join(f"{k} {list_of(v)}" for k, v in _LISTS.items())
"""A row is a stretch of a split's records. Every split has at least one."""
_STRETCH_BYTES = 200_000
_CRASH = UnreadableError(WORKER_CRASHED, EXPLANATIONS[WORKER_CRASHED])

_Additions = dict[str, Row]
"""A record's row for each of the lists that it adds to."""


def parse_splits(splits: DataFrame, limits: Limits, progress: Accumulator[int] | None = None) -> DataFrame:
    def stretches(rows: Iterator[Row]) -> Iterator[Row]:
        with Guard() as guard:
            for row in rows:
                records = _records(split_from(row), row["source"], limits, guard)
                batches = batched(records, lambda added: sum(map(size_of, added.values())), _STRETCH_BYTES)
                yield _stretch(row, next(batches, []))
                yield from (_stretch(row, batch) for batch in batches)
                if progress is not None:
                    progress.add(row["weight"])

    return map_rows(splits, stretches, PARSED, lambda row: size_of(row) + sum(map(size_of, row["contents"])))


def _stretch(split: Row, records: list[_Additions]) -> Row:
    lists = {name: [added[name] for added in records if name in added] for name in _LISTS}
    n_pages = len(records) - len(lists["skipped"])
    return {"split_id": split["split_id"], "source": split["source"], "n_pages": n_pages} | lists


def _records(split: Split, source: str, limits: Limits, guard: Guard) -> Iterator[_Additions]:
    for offset, records in groupby(read_split(split, limits), attrgetter("offset")):
        for position, record in enumerate(records):
            place = {"source": source, "offset": offset, "position": position}
            yield {name: row | place for name, row in _additions(record, limits, guard).items()}


def _additions(record: Record, limits: Limits, guard: Guard) -> _Additions:
    match record:
        case Fetch():
            return _parsed(record, limits, guard)
        case Revisit():
            outcome = REVISIT if record.is_page else UNKNOWN_REVISIT
            return {"fetches": _fetch_row(record, outcome) | {"refers_to": record.refers_to}}
        case Gone():
            skipped = {"url": record.url, "kind": "missing page"}
            return {"fetches": _fetch_row(record, GONE) | {"known_as": record.known_as}, "skipped": skipped}
        case Skipped():
            return {"skipped": vars(record)}
        case Rejected():
            return {"rejects": vars(record) | {"doc_id": doc_id(record.url) if record.url else None}}


def _parsed(fetch: Fetch, limits: Limits, guard: Guard) -> _Additions:
    try:
        content = content_row(*guard.call(parse_page, fetch.body, fetch.content_type, limits))
    except (UnreadableError, CrashedError) as error:
        cause = error if isinstance(error, UnreadableError) else _CRASH
        return _additions(rejected(cause, fetch.url, fetch.offset, fetch.body), limits, guard)
    content["content_hash"] = digest(fetch.body)
    about = {column: content[column] for column in ("content_hash", "text_hash", "is_html")}
    row = _fetch_row(fetch, PAGE) | about | {"is_truncated": fetch.is_truncated, "known_as": fetch.known_as}
    return {"fetches": row, "contents": content}


def _fetch_row(record: Fetch | Revisit | Gone, outcome: str) -> Row:
    url, address = record.url, str(address_of(record.url))
    return {"doc_id": doc_id(url), "address": address, "url": url, "fetched_at": record.fetched_at, "outcome": outcome}
