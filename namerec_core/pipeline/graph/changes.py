"""What came, went, merged or split since the graph that readers last saw, and when each row was first seen."""

from collections.abc import Mapping
from datetime import UTC, datetime
from functools import reduce

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from namerec_core.pipeline.graph.draft import Draft
from namerec_core.pipeline.graph.steps import Steps
from namerec_core.pipeline.store import Store

Tables = Mapping[str, DataFrame]

_SUBJECTS = {"people": "person", "works": "work", "positions": "position", "degrees": "degree", "advising": "advising"}
# What makes a row the same as one of the last run: its id, an adviser's, and what it says.
_IDS = {"people": "person_id", "works": "work_id", "advising": "student_id"}
_SAID = {"positions": ("role", "organisation", "current"), "degrees": ("degree", "organisation", "year")}
_SAME = ["subject", "id", "adviser", "said"]


def record_history(draft: Draft, steps: Steps, run_id: str) -> None:
    """Gives the draft's rows their `first_seen`, and adds this run's rows to `changes`."""
    store, tables = draft.store, draft.rows
    old = {table: draft.scopes[table].of(store.as_seen(table)) for table in (*_SUBJECTS, "person_keys")}
    tables["people"] = steps.keep(tables["people"])
    now = F.lit(datetime.now(UTC))
    new = _things({table: tables[table].withColumn("first_seen", now) for table in _SUBJECTS}, draft.whole("people"))
    new = new.groupBy(_SAME).agg(F.min("description").alias("description"), F.lit(True).alias("is_there"))
    moves = _both(draft.whole("person_redirects"), store.read("work_redirects"))
    before = _followed(_things(old, store.as_seen("people")), moves)
    earliest = F.when(F.count("first_seen") == F.count("*"), F.min("first_seen"))  # null is before any time
    gathered = before.groupBy(_SAME).agg(
        earliest.alias("first_seen"), F.collect_list(F.struct("old_id", "description")).alias("olds")
    )
    history = new.join(gathered, _SAME, "full")
    history = history.withColumn("first_seen", F.when(F.col("olds").isNull(), now).otherwise(F.col("first_seen")))
    history = steps.keep(history)

    seen = history.select(*_SAME, "first_seen")
    changes = _changes(history, _origins(old, tables))
    _write_changes(store, changes.withColumns({"run_id": F.lit(run_id), "changed_at": now}))
    tables |= {table: _keyed(tables[table], table).drop("first_seen").join(seen, _SAME) for table in _SUBJECTS}


def _write_changes(store: Store, changes: DataFrame) -> None:
    """In place of any that a run added before it died."""
    if store.has_unseen_commits("changes"):
        store.overwrite("changes", store.as_seen("changes").unionByName(changes))
    else:
        store.append("changes", changes)


def erase_old_words(store: Store) -> None:
    """A description that no longer holds may quote a page that is to be forgotten."""
    present = (
        _things({table: store.read(table) for table in _SUBJECTS}, store.read("people"))
        .select("description")
        .distinct()
    )
    changes = store.read("changes").join(present.withColumn("holds", F.lit(True)), "description", "left")
    store.overwrite("changes", changes.withColumn("description", F.when(F.col("holds"), F.col("description"))))


def _keyed(rows: DataFrame, table: str) -> DataFrame:
    said = F.to_json(F.struct(*_SAID[table])) if table in _SAID else F.lit("")
    adviser = F.col("adviser_id") if table == "advising" else F.lit("")
    own_id = F.col(_IDS.get(table, "person_id"))
    return rows.withColumns({"subject": F.lit(_SUBJECTS[table]), "id": own_id, "adviser": adviser, "said": said})


def _things(tables: Tables, people: DataFrame) -> DataFrame:
    """The rows of all five tables alike, each with its `description`. `people` has the names."""
    things = reduce(
        DataFrame.union,
        (_keyed(tables[x], x).select(*_SAME, "first_seen", _words(x).alias("words")) for x in _SUBJECTS),
    )
    for column in ("id", "adviser"):
        names = people.select(F.col("person_id").alias(column), F.col("display_name").alias(f"{column}_name"))
        things = things.join(names, column, "left")
    fact = F.concat("id_name", F.lit(": "), F.concat_ws(" ", "words", "adviser_name"))
    description = F.when(F.col("subject").isin("person", "work"), F.col("words")).otherwise(fact)
    return things.select(*_SAME, "first_seen", description.alias("description"))


def _words(table: str) -> Column:
    role = F.replace("role", F.lit("_"), F.lit(" "))
    return {
        "people": F.col("display_name"),
        "works": F.col("title"),
        "positions": F.concat_ws(
            ", ", F.when(F.col("current"), role).otherwise(F.concat(F.lit("former "), role)), "organisation"
        ),
        "degrees": F.concat_ws(", ", "degree", "organisation", "year"),
        "advising": F.lit("advised by"),
    }[table]


def _both(of_people: DataFrame, of_works: DataFrame) -> DataFrame:
    """No person has the id of a work."""
    return of_people.withColumnRenamed("person_id", "id").unionByName(of_works.withColumnRenamed("work_id", "id"))


def _followed(things: DataFrame, moves: DataFrame) -> DataFrame:
    """With today's ids, so that the facts of someone who has merged neither go nor come."""
    things = things.withColumn("old_id", F.col("id"))
    for column in ("id", "adviser"):
        onward = moves.select(F.col("old_id").alias(column), F.col("id").alias("new_id"))
        things = things.join(onward, column, "left").withColumn(column, F.coalesce("new_id", column)).drop("new_id")
    return things


def _origins(old: Tables, new: Tables) -> DataFrame:
    """For each `id`, the `origin` that had most of its spellings or citations."""

    def members(tables: Tables) -> DataFrame:
        cited = tables["works"].select("work_id", "title", F.inline("citations"))
        places = cited.select(F.concat_ws(" ", "doc_id", "start_char", "end_char", "title").alias("key"), "work_id")
        return _both(tables["person_keys"], places)

    moved = members(new).join(members(old).withColumnRenamed("id", "origin"), "key").where("id != origin")
    counted = moved.groupBy("id", "origin").count()
    return counted.groupBy("id").agg(F.max_by("origin", F.struct("count", "origin")).alias("origin"))


def _changes(history: DataFrame, origins: DataFrame) -> DataFrame:
    is_thing, adviser = F.col("subject").isin("person", "work"), F.nullif("adviser", F.lit(""))
    origin = F.when(is_thing, F.col("origin"))
    came = (
        history.where(F.col("olds").isNull())
        .join(origins, "id", "left")
        .select(
            "subject",
            F.when(origin.isNull(), "came").otherwise("split").alias("change"),
            "id",
            F.coalesce(origin, adviser).alias("other_id"),
            "description",
        )
    )
    has_gone = F.col("is_there").isNull()
    left = (
        history.drop("description")
        .select("*", F.inline("olds"))
        .where(has_gone | (is_thing & (F.col("old_id") != F.col("id"))))
        .select(
            "subject",
            F.when(has_gone, "went").otherwise("merged").alias("change"),
            F.col("old_id").alias("id"),
            F.when(has_gone, adviser).otherwise(F.col("id")).alias("other_id"),
            "description",
        )
    )
    return came.union(left)
