"""The second step: `pages` and their names -> `citations` and `page_claims`. It needs no name model."""

from collections.abc import Iterator

from pyspark import Accumulator
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from namerec_core.facts.citations.citation import citation_row
from namerec_core.facts.finding import find_facts
from namerec_core.facts.page import NamedPage
from namerec_core.facts.page_facts import FACTS_VERSION
from namerec_core.facts.rows import claim_row, mentions_from
from namerec_core.pipeline.documents import DOCUMENT_COLUMNS, document_from
from namerec_core.pipeline.findings import with_names
from namerec_core.pipeline.frames import map_rows
from namerec_core.pipeline.runs import Counts
from namerec_core.pipeline.schemas import ddl, list_of
from namerec_core.pipeline.settings import MEGABYTE, Settings
from namerec_core.pipeline.slices import in_slices, page_weight, total_weight
from namerec_core.pipeline.store import Store
from namerec_core.storage.ids import digest
from namerec_core.storage.schemas import Row

# Facts are found about this many times as fast as names, so a slice can be that much larger.
_SPEED_OVER_NAMES = 10


def extract_pending_facts(store: Store, settings: Settings, run_id: str, counts: Counts) -> None:
    scratch = store.scratch.below("facts")
    pending = pages_without_facts(store.read("pages"), store.read("page_claims")).select("doc_id", page_weight())
    pending = scratch.keep("pending", pending)
    pages, *names = (store.read(table).join(pending, "doc_id") for table in ("pages", "mentions", "title_mentions"))
    work = with_names(pages.select("doc_id", "url", "text_hash", "content_hash", "weight", *DOCUMENT_COLUMNS), *names)
    size = _SPEED_OVER_NAMES * settings.extract_slice_mb * MEGABYTE
    for part in in_slices(
        work, scratch, total=total_weight(pending), key="doc_id", weight_per_core=size, title="facts"
    ):
        found = scratch.keep("results", facts_of_pages(part.tasks, run_id, part.progress))
        keys, citations = part.rows.select("doc_id"), found.select(F.inline("citations"))
        # A row in `page_claims` vouches for the citations, so the old one goes first and the new one comes last.
        store.replace("page_claims", keys, doc_ids=part.keys)
        store.replace("citations", keys, citations, doc_ids=part.keys)
        store.replace("page_claims", keys, found, doc_ids=part.keys)
        counts.citations_written += citations.count()
    scratch.clear()


def pages_without_facts(pages: DataFrame, claims: DataFrame) -> DataFrame:
    current = claims.where(F.col("version") == FACTS_VERSION)
    return pages.join(current, ["doc_id", "text_hash", "content_hash"], "left_anti")


def facts_of_pages(pages: DataFrame, run_id: str, progress: Accumulator[int]) -> DataFrame:
    """For each page its row of `page_claims`, with a list of its citations."""

    def results(rows: Iterator[Row]) -> Iterator[Row]:
        for row in rows:
            in_text, in_title = mentions_from(row["mentions"]), mentions_from(row["title_mentions"], in_title=True)
            facts = find_facts(row["doc_id"], NamedPage(row["url"], document_from(row), in_text, in_title))
            origin = {column: row[column] for column in ("doc_id", "text_hash", "content_hash")} | {"run_id": run_id}
            prefix = f"{row['doc_id']} {row['text_hash']} citation"
            citations = [
                origin | citation_row(one) | {"citation_id": digest(f"{prefix} {one.start_char} {one.end_char}")}
                for one in facts.citations
            ]
            yield origin | claim_row(facts) | {"citations": citations}
            progress.add(row["weight"])

    return map_rows(pages, results, f"{ddl('page_claims')}, citations {list_of(ddl('citations'))}")
