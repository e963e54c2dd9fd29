"""Citations -> works, authorships and collaborations."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from namerec_core.pipeline.frames import map_groups, map_rows
from namerec_core.pipeline.graph.work_ids import with_lasting_ids
from namerec_core.pipeline.scratch import Scratch
from namerec_core.pipeline.store import Store
from namerec_core.storage.ids import digest
from namerec_core.storage.schemas import Row, ddl
from namerec_core.works.grouping import MAX_AUTHORS, group_works
from namerec_core.works.listing import Credit, Listing
from namerec_core.works.titles import title_key
from namerec_core.works.variants import Variant, clues_of, same_titles, scope_of

_CREDITS = "array<struct<key:string,block:string,role:string,position:int,implied:boolean>>"
LISTING = (
    "title_key string, doc_id string, start_char int, end_char int, title string, year int, venue string, kind string,"
    " doi string, arxiv_id string, is_truncated boolean, confidence double, lead_key string, scope string,"
    f" clues array<string>, credits {_CREDITS}, read_title string, corrected struct<title:string,year:int>"
)


def listing_row(listing: Listing, corrected: Row) -> Row:
    """`corrected` may have the user's `title` and `year`."""
    lead, read_title, listing = listing.lead, listing.title, listing._replace(**corrected)
    filed: Row = {"title_key": title_key(listing.title), "clues": clues_of(listing)}
    filed |= {"read_title": read_title, "corrected": corrected}
    return listing._asdict() | filed | {"lead_key": lead and lead.key, "scope": scope_of(listing)}


def _listing_from(row: Row) -> Listing:
    return Listing._make(map(row.get, Listing._fields))._replace(credits=[Credit(**one) for one in row["credits"]])


def tables_of(store: Store, listings: DataFrame, person_keys: DataFrame, scratch: Scratch) -> dict[str, DataFrame]:
    leads = person_keys.select(F.col("key").alias("lead_key"), F.col("person_id").alias("lead_person"))
    listings = with_usual_title_keys(listings, scratch).join(leads, "lead_key", "left")
    works = with_lasting_ids(store, scratch.keep("works", works_of(listings)), scratch)
    authorships = scratch.keep("authorships", authorships_of(works, person_keys))
    return {"works": works, "authorships": authorships, "collaborations": collaborations_of(authorships)}


def with_usual_title_keys(listings: DataFrame, scratch: Scratch) -> DataFrame:
    """The ways to write one title get one `title_key`."""

    def moves(rows: Iterator[Row]) -> Iterator[Row]:
        for row in rows:
            for variant, usual in same_titles(row["clue"], [Variant(**one) for one in row["variants"]]):
                yield {"title_key": title_key(variant.title), "scope": variant.scope, "usual": usual}

    variants = (
        listings.select(F.explode("clues").alias("clue"), "title_key", "scope", "title", "doc_id")
        .groupBy("clue", "title_key", "scope")
        .agg(F.min("title").alias("title"), F.collect_set("doc_id").alias("doc_ids"))
        .groupBy("clue")
        .agg(F.collect_list(F.struct(*Variant._fields)).alias("variants"), F.count_distinct("title_key").alias("n"))
        .where(F.col("n") > 1)
    )
    usual = map_rows(variants, moves, "title_key string, scope string, usual string")
    usual = scratch.keep("usual_titles", usual.groupBy("title_key", "scope").agg(F.min("usual").alias("usual")))
    for _ in range(2):  # a slip may lead to a title that an identifier leads on to another
        moved = listings.join(usual, ["title_key", "scope"], "left")
        listings = moved.withColumn("title_key", F.coalesce("usual", "title_key")).drop("usual")
    return listings.drop("clues")


def works_of(listings: DataFrame) -> DataFrame:
    """The columns of `works`, with the id that each would get if it were new; its `credits`, and its `titles`."""

    def works(key: str, rows: Sequence[Row]) -> Iterator[Row]:
        seen: Counter[str] = Counter()
        by_place = {(row["doc_id"], row["start_char"], row["end_char"]): row for row in rows}
        for work in group_works(map(_listing_from, rows)):
            seen[author := min(work.known.blocks, default="")] += 1
            own = [by_place[listing.place] for listing in work.listings]
            titles = sorted({row[column] for row in own for column in ("title", "read_title")})
            corrected = {column: value for row in own for column, value in row["corrected"].items() if value}
            work_id = digest(f"{key} {author} {seen[author]}")
            yield work.row() | corrected | {"work_id": work_id, "titles": titles}

    return map_groups(listings, "title_key", works, f"{ddl('works')}, credits {_CREDITS}, titles array<string>")


def authorships_of(works: DataFrame, person_keys: DataFrame) -> DataFrame:
    credits = works.select("work_id", "year", "kind", "n_authors", F.inline("credits")).join(person_keys, "key")
    return credits.groupBy("work_id", "year", "kind", "n_authors", "person_id", "role").agg(
        F.min("position").alias("position"), F.bool_and("implied").alias("implied")
    )


def collaborations_of(authorships: DataFrame) -> DataFrame:
    teams = (
        authorships.where((F.col("role") == "author") & F.col("n_authors").between(2, MAX_AUTHORS))
        .where(F.col("kind") != "talk")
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
