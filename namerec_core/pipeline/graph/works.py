"""Citations -> works, authorships and collaborations."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from namerec_core.pipeline.frames import map_groups
from namerec_core.pipeline.schemas import ddl
from namerec_core.pipeline.scratch import Scratch
from namerec_core.pipeline.store import Store
from namerec_core.storage.ids import digest
from namerec_core.storage.schemas import Row
from namerec_core.works.grouping import MAX_AUTHORS, Credit, Listing, group_works
from namerec_core.works.titles import title_key

_CREDITS = "array<struct<key:string,block:string,role:string,position:int,implied:boolean>>"
LISTING = (
    "title_key string, doc_id string, start_char int, end_char int, title string, year int, doi string,"
    f" is_truncated boolean, credits {_CREDITS}"
)


def listing_row(listing: Listing) -> Row:
    return listing._asdict() | {"title_key": title_key(listing.title)}


def _listing_from(row: Row) -> Listing:
    return Listing._make(map(row.get, Listing._fields))._replace(credits=[Credit(**one) for one in row["credits"]])


def tables_of(store: Store, listings: DataFrame, person_keys: DataFrame, scratch: Scratch) -> dict[str, DataFrame]:
    works = scratch.keep("works", works_of(with_one_title_a_doi(listings)))
    authorships = scratch.keep("authorships", authorships_of(works, person_keys))
    return {"works": works, "authorships": authorships, "collaborations": collaborations_of(authorships)}


def with_one_title_a_doi(listings: DataFrame) -> DataFrame:
    """A DOI joins the ways to write a title, unless one page has it on two titles, as a book's DOI on its chapters."""
    by_page = listings.where(F.col("doi").isNotNull()).groupBy("doi", "doc_id")
    ranges = by_page.agg(F.min("title_key").alias("low"), F.max("title_key").alias("high"))
    usual = (
        ranges.groupBy("doi")
        .agg(
            F.mode("low", deterministic=True).alias("usual"), F.bool_and(F.col("low") == F.col("high")).alias("is_one")
        )
        .where("is_one")
    )
    return listings.join(usual, "doi", "left").withColumn("title_key", F.coalesce("usual", "title_key")).drop("usual")


def works_of(listings: DataFrame) -> DataFrame:
    """The columns of `works`, and `credits`."""

    def works(key: str, rows: Sequence[Row]) -> Iterator[Row]:
        seen: Counter[str] = Counter()
        for work in group_works(map(_listing_from, rows)):
            credits, author = work.credits, min(work.blocks)
            seen[author] += 1
            yield {
                "work_id": digest(f"{key} {author} {seen[author]}"),
                "title": work.title,
                "year": work.usual_year,
                "doi": work.doi,
                "n_authors": sum(credit.role == "author" for credit in credits),
                "authors_truncated": work.listings[0].is_truncated,
                "citations": [
                    {"doc_id": doc_id, "start_char": start, "end_char": end}
                    for doc_id, start, end in sorted(listing.place for listing in work.listings)
                ],
                "credits": credits,
            }

    return map_groups(listings, "title_key", works, f"{ddl('works')}, credits {_CREDITS}")


def authorships_of(works: DataFrame, person_keys: DataFrame) -> DataFrame:
    credits = works.select("work_id", "year", "n_authors", F.inline("credits")).join(person_keys, "key")
    return credits.groupBy("work_id", "year", "n_authors", "person_id", "role").agg(
        F.min("position").alias("position"), F.bool_and("implied").alias("implied")
    )


def collaborations_of(authorships: DataFrame) -> DataFrame:
    teams = (
        authorships.where((F.col("role") == "author") & F.col("n_authors").between(2, MAX_AUTHORS))
        .groupBy("work_id", "year", "n_authors")
        .agg(F.collect_list("person_id").alias("team"))
    )
    pairs = (
        teams.withColumn("person_a", F.explode("team"))
        .withColumn("person_b", F.explode("team"))
        .where(F.col("person_a") < F.col("person_b"))
    )
    # Decimals add up to the same in any order.
    share = (1 / (F.col("n_authors") - 1)).cast("decimal(18, 12)")
    return pairs.groupBy("person_a", "person_b").agg(
        F.count("*").alias("n_works"),
        F.sum(share).alias("weight"),
        F.min("year").alias("first_year"),
        F.max("year").alias("last_year"),
        F.sort_array(F.collect_list("work_id")).alias("work_ids"),
    )
