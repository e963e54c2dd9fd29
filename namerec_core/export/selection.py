"""The part of the tables that an export holds. No row of it points to a person or a work that is left out.

DuckDB does the joins and the sorting, and moves to disk what does not fit in its memory.
"""

import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import groupby
from operator import itemgetter

import duckdb
import pyarrow as pa
from pyarrow.compute import field
from pyarrow.dataset import Dataset, dataset

from namerec_core.analysis.query import connect
from namerec_core.analysis.tables import Tables
from namerec_core.errors import NamerecError
from namerec_core.export.filters import TABLES_OF_THE_GRAPH, Filters, sites_meant
from namerec_core.storage.schemas import Row, definition

EDGES = ("authorships", "collaborations", "advising")

_LIMITS = {"memory_limit": "500MB", "threads": "2"}  # writing the file, in one thread, is the slower part
_ROWS_AT_ONCE = 2048
_EVIDENCE = ("pages", "page_owners", "person_keys", "career_facts")
_PLAIN_TYPES = {"string": pa.string(), "double": pa.float64(), "boolean": pa.bool_()}

# A table's rows of enough confidence, and of the right years, are `all_TABLE`. The view `TABLE` has those that stay.
_VIEWS = """
    CREATE TABLE kept_people AS SELECT person_id FROM all_people;
    CREATE TABLE kept_works AS SELECT work_id FROM all_works;
    CREATE VIEW people AS FROM all_people SEMI JOIN kept_people USING (person_id);
    CREATE VIEW works AS FROM all_works SEMI JOIN kept_works USING (work_id);
    CREATE VIEW authorships AS
        FROM all_authorships SEMI JOIN kept_people USING (person_id) SEMI JOIN kept_works USING (work_id);
    CREATE VIEW positions AS FROM all_positions SEMI JOIN kept_people USING (person_id);
    CREATE VIEW degrees AS FROM all_degrees SEMI JOIN kept_people USING (person_id);
    CREATE VIEW person_identifiers AS FROM all_person_identifiers SEMI JOIN kept_people USING (person_id);
    CREATE VIEW person_links AS FROM all_person_links SEMI JOIN kept_people USING (person_id);
    CREATE VIEW person_mentions AS FROM all_person_mentions SEMI JOIN kept_people USING (person_id);
    CREATE VIEW advising AS
        FROM all_advising WHERE student_id IN (FROM kept_people) AND adviser_id IN (FROM kept_people);
    CREATE VIEW possible_duplicates AS
        FROM all_possible_duplicates WHERE person_a IN (FROM kept_people) AND person_b IN (FROM kept_people);
    CREATE VIEW kept_pairs AS
        FROM all_collaborations WHERE person_a IN (FROM kept_people) AND person_b IN (FROM kept_people);
    CREATE VIEW collaborations AS FROM kept_pairs;
    CREATE VIEW named_on AS SELECT person_id, split_part(key, ' ', 1) AS doc_id FROM all_person_keys;
    CREATE VIEW cited_on AS SELECT work_id, unnest(citations).doc_id AS doc_id FROM all_works;
"""
_KEPT_PAGES = "CREATE TABLE kept_pages AS SELECT doc_id FROM all_page_owners WHERE site IN (SELECT unnest($sites))"
_ONLY_ON_KEPT_PAGES = """
    CREATE OR REPLACE TABLE kept_works AS SELECT DISTINCT work_id FROM cited_on SEMI JOIN kept_pages USING (doc_id);
    CREATE OR REPLACE TABLE kept_people AS FROM kept_people WHERE person_id IN (
        SELECT person_id FROM named_on SEMI JOIN kept_pages USING (doc_id)
        UNION ALL SELECT person_id FROM all_page_owners SEMI JOIN kept_pages USING (doc_id)
        UNION ALL SELECT person_id FROM authorships
    );
"""
_ONLY_LINKED = "CREATE OR REPLACE TABLE kept_people AS SELECT DISTINCT person_id FROM person_links"
_ONLY_WORKS_OF_SOMEONE = "CREATE OR REPLACE TABLE kept_works AS SELECT DISTINCT work_id FROM authorships"
_ONLY_WITH_AN_EDGE = """
    CREATE OR REPLACE TABLE kept_people AS SELECT DISTINCT person_id FROM (
        SELECT person_id FROM authorships WHERE $authorships
        UNION ALL SELECT unnest([person_a, person_b]) FROM collaborations WHERE $collaborations
        UNION ALL SELECT unnest([student_id, adviser_id]) FROM advising WHERE $advising
    )
"""
# An edge's own list of works says which count, so the rules for that stay in the graph stage. As there, the shares
# are decimals, which add up to the same in any order.
_COUNTED_AGAIN = """
    CREATE OR REPLACE VIEW collaborations AS
        SELECT person_a, person_b, count(*) AS n_works,
            sum((1 / (n_authors - 1))::DECIMAL(18, 12))::DOUBLE AS weight,
            min(year) AS first_year, max(year) AS last_year, list_sort(list(work_id)) AS work_ids
        FROM (SELECT person_a, person_b, unnest(work_ids) AS work_id FROM kept_pairs) JOIN works USING (work_id)
        GROUP BY person_a, person_b;
    CREATE OR REPLACE VIEW people AS
        SELECT all_people.* REPLACE (coalesce(n, 0) AS n_works)
        FROM all_people SEMI JOIN kept_people USING (person_id) LEFT JOIN (
            SELECT person_id, count(*) AS n FROM authorships WHERE role = 'author' GROUP BY person_id
        ) USING (person_id);
"""


class Groups:
    """Hands out the rows of a sorted stream by key, to a caller who asks for every key in that order."""

    def __init__(self, rows: Iterator[Row], key: str) -> None:
        self._groups = ((value, list(group)) for value, group in groupby(rows, itemgetter(key)))
        self._next = next(self._groups, None)

    def take(self, key: str) -> list[Row]:
        if not self._next or self._next[0] != key:
            return []
        (_, rows), self._next = self._next, next(self._groups, None)
        return rows


class Selection:
    def __init__(self, tables: Tables, filters: Filters, database: duckdb.DuckDBPyConnection) -> None:
        self.tables, self._filters, self._database = tables, filters, database
        self._sources = {table: self._source(table) for table in (*TABLES_OF_THE_GRAPH, *_EVIDENCE)}

    def narrow(self, edges: Collection[str]) -> None:
        """Someone is isolated who is in none of the tables `edges`."""
        filters, run = self._filters, self._cursor().execute
        run(_VIEWS)
        if filters.sites:
            run(_KEPT_PAGES, {"sites": list(sites_meant(self.tables, filters.sites))})
            run(_ONLY_ON_KEPT_PAGES)
        if filters.linked:
            run(_ONLY_LINKED)
        if filters.min_confidence or filters.from_year or filters.to_year or filters.sites:
            run(_COUNTED_AGAIN)
        if filters.no_isolated:
            run(_ONLY_WITH_AN_EDGE, {table: table in edges for table in EDGES})
        if filters.linked or filters.no_isolated:
            run(_ONLY_WORKS_OF_SOMEONE)

    def rows(self, sql: str) -> Iterator[Row]:
        """Several of these can be read side by side."""
        cursor = self._cursor()
        for batch in cursor.sql(sql).to_arrow_reader(_ROWS_AT_ONCE):
            yield from batch.to_pylist()

    def groups(self, sql: str, key: str) -> Groups:
        return Groups(self.rows(sql), key)

    def batches(self, table: str) -> Iterator[pa.RecordBatch]:
        """Of any table, with its own columns and types."""
        if not self._filters.flags:
            yield from self.tables.batches(table)
            return
        cursor, schema = self._cursor(), self.tables.dataset(table).schema
        if table in TABLES_OF_THE_GRAPH:
            kept = cursor.table(table)
        else:
            cursor.register("chosen", self._source(table))
            kept = cursor.sql(
                "FROM chosen SEMI JOIN kept_pages USING (doc_id)" if self._filters.sites else "FROM chosen"
            )
        for batch in kept.to_arrow_reader(_ROWS_AT_ONCE):
            yield batch.cast(schema)

    def count(self, table: str) -> int:
        return int(self._cursor().table(table).aggregate("count(*)").fetchall()[0][0])

    def _cursor(self) -> duckdb.DuckDBPyConnection:
        cursor = self._database.cursor()
        for table, source in self._sources.items():
            cursor.register(f"all_{table}", source)
        return cursor

    def _source(self, table: str) -> Dataset:
        if table not in self.tables.names:  # their format is older than this table
            columns = definition(table)["columns"].items()
            types = {name: _PLAIN_TYPES[about["type"]] for name, about in columns if about["type"] in _PLAIN_TYPES}
            return dataset(pa.schema(types).empty_table())
        source, filters = self.tables.dataset(table), self._filters
        sureness = "score" if table == "person_links" else "confidence"
        if filters.min_confidence and sureness in source.schema.names:
            source = source.filter(field(sureness) >= filters.min_confidence)
        if table == "works" and filters.from_year:
            source = source.filter(field("year") >= filters.from_year)
        if table == "works" and filters.to_year:
            source = source.filter(field("year") <= filters.to_year)
        return source


@contextmanager
def selected(tables: Tables, filters: Filters, edges: Collection[str] = EDGES) -> Iterator[Selection]:
    with tempfile.TemporaryDirectory() as spill, connect(temp_directory=spill, **_LIMITS) as database:
        try:
            selection = Selection(tables, filters, database)
            selection.narrow(edges)
            yield selection
        except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
            raise NamerecError(
                f"{str(error).splitlines()[0]}; the export sorts in {spill}, which TMPDIR sets"
            ) from error
