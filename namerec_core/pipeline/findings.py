"""What extract has stored, gathered page by page."""

from collections.abc import Iterable

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from namerec_core.careers.joining import SURE
from namerec_core.facts.citations.citation import CITATION_COLUMNS
from namerec_core.facts.rows import MENTION_COLUMNS

_MENTION_COLUMNS = (*MENTION_COLUMNS, "confidence")


def with_names(pages: DataFrame, mentions: DataFrame, title_mentions: DataFrame) -> DataFrame:
    pages = _with_list(pages, "mentions", mentions, _MENTION_COLUMNS)
    return _with_list(pages, "title_mentions", title_mentions, _MENTION_COLUMNS)


def with_citations(pages: DataFrame, citations: DataFrame) -> DataFrame:
    return _with_list(pages, "citations", citations, CITATION_COLUMNS)


def with_institutions(pages: DataFrame, career_facts: DataFrame) -> DataFrame:
    """Those that the page clearly ties to someone, and its owner's present one."""
    is_sure = (F.col("confidence") >= SURE) | (F.col("kind") == "affiliation")
    placed = career_facts.where(F.col("organisation").isNotNull() & is_sure)
    return _with_list(pages, "institutions", placed, ("mention_id", "organisation"))


def _with_list(pages: DataFrame, name: str, rows: DataFrame, columns: Iterable[str]) -> DataFrame:
    return pages.join(rows.groupBy("doc_id").agg(F.collect_list(F.struct(*columns)).alias(name)), "doc_id", "left")
