"""Citations -> works, authorships and collaborations."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from namerec_core.pipeline.frames import map_groups, map_rows
from namerec_core.pipeline.graph.draft import Draft
from namerec_core.pipeline.graph.scopes import EVERYTHING, Scope, Update
from namerec_core.pipeline.graph.steps import Steps
from namerec_core.pipeline.graph.work_ids import put_with_lasting_ids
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


def put_works(draft: Draft, steps: Steps, listings: Update, moved_keys: Scope) -> Scope:
    """Puts `works`, `authorships` and `collaborations`. Returns the people whose authorships have changed."""
    person_keys, usual = draft.whole("person_keys"), _usual_titles(steps, listings)
    filed = listings.map(lambda rows: _filed(rows.drop("clues"), usual.now))
    refiled = steps.fixed(usual.changed("title_key", "usual"))
    credited = filed.now.select("title_key", F.explode("credits.key").alias("key"))
    titles = filed.changed("title_key") | moved_keys.leading_to("title_key", credited)
    titles = steps.fixed(titles | refiled.by("title_key") | refiled.by(title_key="usual"))

    leads = person_keys.select(F.col("key").alias("lead_key"), F.col("person_id").alias("lead_person"))
    works = put_with_lasting_ids(
        draft, steps, works_of(steps.looked_up(titles.of(filed.now), leads, "lead_key")), titles
    )
    authorships = steps.update("authorships", titles, authorships_of(works, person_keys))
    draft.put("authorships", draft.scopes["works"], authorships.came)

    pairs = steps.fixed(authorships.map(_pairs).changed("person_a", "person_b"))
    shared = steps.fixed(pairs.by(person_id="person_a").leading_to("work_id", authorships.now))
    draft.put("collaborations", pairs, _collaborations(pairs.of(_pairs(shared.of(authorships.now)))))
    return authorships.changed("person_id")


def _usual_titles(steps: Steps, listings: Update) -> Update:
    """The ways to write one title get one key: for each other `title_key` and its `scope`, the `usual` one."""

    def moves(rows: Iterator[Row]) -> Iterator[Row]:
        for row in rows:
            for variant, usual in same_titles(row["clue"], [Variant(**one) for one in row["variants"]]):
                yield row | {"title_key": title_key(variant.title), "scope": variant.scope, "usual": usual}

    clued = listings.map(
        lambda rows: rows.select(F.explode("clues").alias("clue"), "title_key", "scope", "title", "doc_id")
    )
    clues = steps.fixed(clued.changed("clue"))
    variants = (
        clues.of(clued.now)
        .groupBy("clue", "title_key", "scope")
        .agg(F.min("title").alias("title"), F.collect_set("doc_id").alias("doc_ids"))
        .groupBy("clue")
        .agg(F.collect_list(F.struct(*Variant._fields)).alias("variants"), F.count_distinct("title_key").alias("n"))
        .where(F.col("n") > 1)
    )
    found = steps.update(
        "moves", clues, map_rows(variants, moves, "clue string, title_key string, scope string, usual string")
    )
    usual = found.now.groupBy("title_key", "scope").agg(F.min("usual").alias("usual"))
    # A slip may lead to a title that an identifier leads on to another.
    onward = _filed(usual.select(F.col("title_key").alias("first"), "scope", F.col("usual").alias("title_key")), usual)
    ends = onward.select(F.col("first").alias("title_key"), "scope", F.col("title_key").alias("usual"))
    return steps.update("usual_titles", EVERYTHING, ends)


def _filed(rows: DataFrame, usual: DataFrame) -> DataFrame:
    moved = rows.join(usual, ["title_key", "scope"], "left")
    return moved.withColumn("title_key", F.coalesce("usual", "title_key")).drop("usual")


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
            yield work.row() | corrected | {"title_key": key, "work_id": work_id, "titles": titles}

    columns = f"{ddl('works')}, title_key string, credits {_CREDITS}, titles array<string>"
    return map_groups(listings, "title_key", works, columns)


def authorships_of(works: DataFrame, person_keys: DataFrame) -> DataFrame:
    about = ("title_key", "work_id", "year", "kind", "n_authors")
    credits = works.select(*about, F.inline("credits")).join(person_keys, "key")
    return credits.groupBy(*about, "person_id", "role").agg(
        F.min("position").alias("position"), F.bool_and("implied").alias("implied")
    )


def _pairs(authorships: DataFrame) -> DataFrame:
    """A row for each two authors of a work."""
    teams = (
        authorships.where((F.col("role") == "author") & F.col("n_authors").between(2, MAX_AUTHORS))
        .where(F.col("kind") != "talk")
        .groupBy("work_id", "year", "n_authors")
        .agg(F.collect_list("person_id").alias("team"))
    )
    return (
        teams.withColumn("person_a", F.explode("team"))
        .withColumn("person_b", F.explode("team"))
        .where(F.col("person_a") < F.col("person_b"))
        .drop("team")
    )


def _collaborations(pairs: DataFrame) -> DataFrame:
    # Decimals add up to the same in any order.
    share = (1 / (F.col("n_authors") - 1)).cast("decimal(18, 12)")
    return pairs.groupBy("person_a", "person_b").agg(
        F.count("*").alias("n_works"),
        F.sum(share).alias("weight"),
        F.min("year").alias("first_year"),
        F.max("year").alias("last_year"),
        F.sort_array(F.collect_list("work_id")).alias("work_ids"),
    )
