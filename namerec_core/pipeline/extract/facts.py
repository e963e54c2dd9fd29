"""The second step: `pages` and their names -> `citations`, `career_facts` and `page_claims`. It needs no name model."""

from collections.abc import Iterator

from pyspark import Accumulator
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from namerec_core.facts.careers.fact import CareerFact, fact_row
from namerec_core.facts.careers.finding import careers_on
from namerec_core.facts.citations.citation import citation_row
from namerec_core.facts.finding import find_facts
from namerec_core.facts.page import NamedPage
from namerec_core.facts.page_facts import FACTS_VERSION
from namerec_core.facts.rows import claim_row, mentions_from
from namerec_core.pipeline.documents import DOCUMENT_COLUMNS, document_from
from namerec_core.pipeline.findings import with_names
from namerec_core.pipeline.frames import map_rows, sent_if_few
from namerec_core.pipeline.runs import Counts
from namerec_core.pipeline.settings import MEGABYTE, Settings
from namerec_core.pipeline.slices import count_and_weight, in_slices, page_weight
from namerec_core.pipeline.store import Store, each
from namerec_core.storage.ids import digest
from namerec_core.storage.schemas import Row, ddl, list_of

# Facts are found about this many times as fast as names, so a slice can be that much larger.
_SPEED_OVER_NAMES = 2
_LISTS = ("citations", "career_facts")


def extract_pending_facts(store: Store, settings: Settings, run_id: str, counts: Counts) -> None:
    scratch = store.scratch.below("facts")
    pending = pages_without_facts(store.read("pages"), store.read("page_claims")).select("doc_id", page_weight())
    n_pending, total = count_and_weight(pending := scratch.keep("pending", pending))
    pending = sent_if_few(pending, n_pending)
    pages, *names = (store.read(table).join(pending, "doc_id") for table in ("pages", "mentions", "title_mentions"))
    work = with_names(pages.select("doc_id", "url", "text_hash", "content_hash", "weight", *DOCUMENT_COLUMNS), *names)
    size = _SPEED_OVER_NAMES * settings.extract_slice_mb * MEGABYTE
    for part in in_slices(work, scratch, total=total, key="doc_id", weight_per_core=size, title="facts"):
        found = scratch.keep("results", facts_of_pages(part.tasks, run_id, part.progress))
        _write(store, found, F.broadcast(part.rows.select("doc_id")), part.keys)
        _count(found, counts)
    scratch.clear()


def _write(store: Store, found: DataFrame, pages: DataFrame, doc_ids: tuple[str, str] | None) -> None:
    """A row in `page_claims` vouches for the other facts, so the old one goes first and the new one comes last."""
    store.replace("page_claims", pages, doc_ids=doc_ids)
    each(lambda table: store.replace(table, pages, found.select(F.inline(table)), doc_ids=doc_ids), _LISTS)
    store.replace("page_claims", pages, found, doc_ids=doc_ids)


def _count(found: DataFrame, counts: Counts) -> None:
    sums = (F.sum(F.size(table)).alias(table) for table in _LISTS)
    for row in found.groupBy("has_missed_works", "unread_scripts").agg(F.count("*").alias("n_pages"), *sums).collect():
        counts.citations_written += row.citations
        counts.career_facts_written += row.career_facts
        counts.pages_with_missed_works += row.n_pages * row.has_missed_works
        counts.unread_scripts.update(dict.fromkeys(row.unread_scripts, row.n_pages))


def pages_without_facts(pages: DataFrame, claims: DataFrame) -> DataFrame:
    current = claims.where(F.col("version") == FACTS_VERSION)
    return pages.join(current, ["doc_id", "text_hash", "content_hash"], "left_anti")


def facts_of_pages(pages: DataFrame, run_id: str, progress: Accumulator[int]) -> DataFrame:
    """For each page its row of `page_claims`, with lists of its citations and career facts."""

    def results(rows: Iterator[Row]) -> Iterator[Row]:
        for row in rows:
            yield found_on(row, run_id)
            progress.add(row["weight"])

    lists = ", ".join(f"{table} {list_of(ddl(table))}" for table in _LISTS)
    return map_rows(pages, results, f"{ddl('page_claims')}, {lists}")


def found_on(row: Row, run_id: str) -> Row:
    in_text, in_title = mentions_from(row["mentions"]), mentions_from(row["title_mentions"], in_title=True)
    page = NamedPage(row["url"], document_from(row), in_text, in_title)
    facts = find_facts(row["doc_id"], page)
    origin = {column: row[column] for column in ("doc_id", "text_hash", "content_hash")} | {"run_id": run_id}
    prefix = f"{row['doc_id']} {row['text_hash']} citation"
    citations = [
        origin | citation_row(one) | {"citation_id": digest(f"{prefix} {one.start_char} {one.end_char}")}
        for one in facts.citations
    ]
    career_facts = [_career_row(fact, origin) for fact in careers_on(page, facts)]
    return origin | claim_row(facts) | {"citations": citations, "career_facts": career_facts}


def _career_row(fact: CareerFact, origin: Row) -> Row:
    row = fact_row(fact)
    said = [value for column, value in row.items() if column != "confidence"]
    return origin | row | {"fact_id": digest(f"{origin['doc_id']} {origin['text_hash']} fact {said}")}
