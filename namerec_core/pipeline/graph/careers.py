"""Career facts -> positions, degrees, advising, and each person's institutions."""

from collections.abc import Iterator, Sequence

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from namerec_core.careers.joining import SURE, Report, career_of
from namerec_core.pipeline.frames import map_groups
from namerec_core.pipeline.graph.draft import Draft
from namerec_core.pipeline.graph.scopes import EVERYTHING, Scope
from namerec_core.pipeline.graph.steps import Steps
from namerec_core.storage.schemas import Row, ddl, list_of


def facts_of_people(draft: Draft, steps: Steps, facts: DataFrame) -> tuple[DataFrame, Scope]:
    """Returns them with the ids of their people, and the people whose facts have changed."""
    named = steps.scope(facts.select(F.explode(F.array("mention_id", "adviser_mention_id")).alias("mention_id")))
    facts = with_people(facts, named.of(draft.whole("person_mentions")), draft.whole("page_owners"))
    placed = steps.update("career_facts", EVERYTHING, with_usual_spellings(facts))
    changed = steps.fixed(placed.changed("person_id", "adviser_id"))
    return placed.now, changed.by("person_id") | changed.by(person_id="adviser_id")


def put_careers(draft: Draft, steps: Steps, facts: DataFrame, people: Scope) -> DataFrame:
    """Puts those people's `positions`, `degrees` and `advising`. Returns their `affiliations`."""
    careers, students = steps.keep(careers_of(people.of(facts))), people.by(student_id="person_id")
    for table in ("positions", "degrees"):
        draft.put(table, people, careers.select(F.inline(table)))
    draft.put("advising", students, students.of(advising_of(facts)))
    return careers.select("person_id", "affiliations")


def with_people(facts: DataFrame, person_mentions: DataFrame, page_owners: DataFrame) -> DataFrame:
    """Adds `person_id`, `adviser_id` and `is_own`. Where a fact has no mention, it means the page's owner."""
    facts = facts.join(page_owners.select("doc_id", F.col("person_id").alias("owner_id")), "doc_id", "left")
    for mention, person in (("mention_id", "person_id"), ("adviser_mention_id", "adviser_id")):
        named = person_mentions.select(F.col("mention_id").alias(mention), F.col("person_id").alias(person))
        facts = facts.join(named, mention, "left")
        facts = facts.withColumn(person, F.when(F.col(mention).isNull(), F.col("owner_id")).otherwise(F.col(person)))
    return facts.where(F.col("person_id").isNotNull()).withColumn(
        "is_own", F.col("person_id").eqNullSafe(F.col("owner_id"))
    )


def with_usual_spellings(facts: DataFrame) -> DataFrame:
    """Each institution as the crawl writes it most often, though in several words rather than one."""
    spellings = facts.groupBy("organisation_key", "organisation").count()
    order = F.struct(F.col("organisation").contains(" "), "count", "organisation")
    usual = spellings.groupBy("organisation_key").agg(F.max_by("organisation", order).alias("organisation"))
    return facts.drop("organisation").join(usual, "organisation_key", "left")


def careers_of(facts: DataFrame) -> DataFrame:
    """For each person `affiliations`, and lists of their rows of `positions` and `degrees`."""

    def career(person_id: str, rows: Sequence[Row]) -> Iterator[Row]:
        person = {"person_id": person_id}
        positions, degrees, affiliations = career_of(Report._make(map(row.get, Report._fields)) for row in rows)
        yield person | {
            "positions": [person | position._asdict() for position in positions],
            "degrees": [person | degree._asdict() for degree in degrees],
            "affiliations": affiliations,
        }

    lists = ", ".join(f"{table} {list_of(ddl(table))}" for table in ("positions", "degrees"))
    reports = facts.where(F.col("kind") != "advising").select("person_id", *Report._fields)
    return map_groups(reports, "person_id", career, f"{ddl('people', 'person_id', 'affiliations')}, {lists}")


def advising_of(facts: DataFrame) -> DataFrame:
    """Nobody advises themselves, and of a pair's two directions the surer stays."""
    said = facts.where((F.col("kind") == "advising") & (F.col("person_id") != F.col("adviser_id")))
    edges = said.groupBy(F.col("person_id").alias("student_id"), "adviser_id").agg(
        F.max("confidence").alias("confidence"), F.sort_array(F.collect_list("fact_id")).alias("fact_ids")
    )
    pair = Window.partitionBy(F.sort_array(F.array("student_id", "adviser_id")))
    ranked = edges.withColumn("rank", F.row_number().over(pair.orderBy(F.desc("confidence"), "student_id")))
    return ranked.where((F.col("rank") == 1) & (F.col("confidence") >= SURE)).drop("rank")
