"""The stored list of known people -> `person_links`, for each new graph."""

from collections.abc import Callable, Collection, Iterable, Sequence

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from namerec_core.linking.entries import PEOPLE_COLUMNS
from namerec_core.linking.known import Known
from namerec_core.linking.links import CORRECTION, NOT_FOUND, Verdict
from namerec_core.linking.matching import link_all
from namerec_core.linking.search import Sieve
from namerec_core.pipeline.frames import collected, from_driver, map_rows
from namerec_core.pipeline.store import Store
from namerec_core.storage.schemas import Row, ddl, list_of

Tables = Callable[[str], DataFrame]


def links_of(store: Store, tables: Tables, verdicts: Sequence[Verdict]) -> DataFrame:
    """`tables` gives the new `people`, `person_identifiers`, `positions`, `degrees` and `person_redirects`."""
    if known := [Known(**row) for row in store.tables["known_people"].rows()]:
        made = link_all(known, _Frames(store, tables), verdicts)
        return store.rows("person_links", (link._asdict() for link in made))
    links = redirected_links(store.read("person_links"), tables("person_redirects"), tables("people"))
    return _corrected(links, verdicts, tables) if verdicts else links


def redirected_links(links: DataFrame, redirects: DataFrame, people: DataFrame) -> DataFrame:
    """Format 1 stored no list. Its links follow a merge, and go when their person does."""
    moved = _redirected(links, redirects)
    return moved.join(people, "person_id", "left_semi").unionByName(moved.where(F.col("person_id").isNull()))


def _redirected(rows: DataFrame, redirects: DataFrame) -> DataFrame:
    moves = redirects.select(F.col("old_id").alias("person_id"), F.col("person_id").alias("new_id"))
    moved = rows.join(moves, "person_id", "left").withColumn("person_id", F.coalesce("new_id", "person_id"))
    return moved.drop("new_id")


def _corrected(links: DataFrame, verdicts: Sequence[Verdict], tables: Tables) -> DataFrame:
    """For links without a list, which cannot be made again."""
    columns = "external_id string, person_id string, is_right boolean"
    said = from_driver(links.sparkSession, (one._asdict() for one in verdicts), columns)
    said = _redirected(said, tables("person_redirects")).join(tables("people"), "person_id", "left_semi")
    by_row = said.groupBy("external_id").agg(
        F.min(F.when(F.col("is_right"), F.col("person_id"))).alias("right"),
        F.collect_list(F.when(~F.col("is_right"), F.col("person_id"))).alias("wrong"),
    )
    wrong, is_right = F.coalesce("wrong", F.array()), F.col("right").isNotNull()
    person = F.when(~F.array_contains(wrong, F.col("person_id")), F.col("person_id"))
    others = F.array_except("candidates", wrong)
    has_others = F.coalesce(F.array_size(others), F.lit(0)) > 0
    is_lost = person.isNull() & ~has_others
    return links.join(by_row, "external_id", "left").select(
        "external_id",
        F.coalesce("right", person).alias("person_id"),
        F.when(is_right, 1.0).when(is_lost, 0.0).otherwise(F.col("score")).alias("score"),
        F.when(is_right, CORRECTION).when(is_lost, NOT_FOUND).otherwise(F.col("evidence")).alias("evidence"),
        F.when(~is_right & has_others, others).alias("candidates"),
    )


class _Frames:
    """Executors sift the people, so the driver gets only those who are named like someone in the list."""

    def __init__(self, store: Store, tables: Tables) -> None:
        self._store, self._tables = store, tables

    def sifted(self, sieve: Sieve) -> Iterable[Row]:
        result = f"people {list_of(ddl('people', *PEOPLE_COLUMNS))}, sizes array<long>"
        return collected(map_rows(self._tables("people").select(*PEOPLE_COLUMNS), sieve, result))

    def rows_with(self, table: str, column: str, values: Collection[str]) -> Iterable[Row]:
        return self._store.rows_with(self._tables(table), column, values, self._tables(table).columns)
