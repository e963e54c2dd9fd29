"""Lets one set of queries read tables of every format."""

from duckdb import DuckDBPyConnection

_SUPPORT = "fact_ids VARCHAR[], confidence DOUBLE"
_NOT_IN_FORMAT_1 = {
    "advising": f"student_id VARCHAR, adviser_id VARCHAR, {_SUPPORT}",
    "career_facts": "fact_id VARCHAR, doc_id VARCHAR, start_char INT, end_char INT, confidence DOUBLE",
    "changes": "run_id VARCHAR, changed_at TIMESTAMPTZ, subject VARCHAR, change VARCHAR, id VARCHAR, "
    "other_id VARCHAR, description VARCHAR",
    "corrections": "id_a VARCHAR, id_b VARCHAR, value VARCHAR",
    "degrees": f"person_id VARCHAR, degree VARCHAR, organisation VARCHAR, year INT, {_SUPPORT}",
    "known_people": "external_id VARCHAR, name VARCHAR, homepage VARCHAR, orcid VARCHAR, affiliation VARCHAR",
    "page_claims": "doc_id VARCHAR, has_missed_works BOOLEAN, unread_scripts VARCHAR[]",
    "people": "confidence DOUBLE, first_seen TIMESTAMPTZ",
    "person_identifiers": "person_id VARCHAR, scheme VARCHAR, value VARCHAR, doc_id VARCHAR",
    "person_mentions": "score DOUBLE",
    "positions": f"person_id VARCHAR, role VARCHAR, title VARCHAR, organisation VARCHAR, current BOOLEAN, {_SUPPORT}",
    "possible_duplicates": "person_a VARCHAR, person_b VARCHAR, score DOUBLE, evidence VARCHAR",
    "skipped": 'source VARCHAR, "offset" BIGINT, url VARCHAR, content_type VARCHAR, kind VARCHAR',
    "work_redirects": "old_id VARCHAR, work_id VARCHAR",
    "works": "venue VARCHAR, kind VARCHAR, arxiv_id VARCHAR, confidence DOUBLE",
}


def add_what_is_missing(tables: DuckDBPyConnection) -> None:
    """A table that is not stored is then empty, and a column that is not stored is null."""
    stored = {name for (name,) in tables.sql("SHOW TABLES").fetchall()}
    for table, columns in _NOT_IN_FORMAT_1.items():
        if table not in stored:
            tables.execute(f"CREATE TEMP TABLE {table} ({columns})")
            continue
        present = tables.table(table).columns
        typed = (column.split() for column in columns.split(", "))
        if missing := [f"NULL::{kind} AS {name}" for name, kind in typed if name.strip('"') not in present]:
            tables.execute(f"ALTER VIEW {table} RENAME TO stored_{table}")
            tables.execute(f"CREATE TEMP VIEW {table} AS SELECT *, {', '.join(missing)} FROM stored_{table}")
