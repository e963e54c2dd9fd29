"""One HTML page on what the runs did and found."""

import re
from typing import Any

from duckdb import DuckDBPyConnection

from namerec_core.analysis.drawing import draw_groups
from namerec_core.analysis.html import render

_QUERIES = {
    "totals": """
        SELECT (SELECT count(*) FROM pages) AS pages, (SELECT count(*) FROM mentions) AS names,
               (SELECT count(*) FROM people) AS people, (SELECT count(*) FROM works) AS works,
               (SELECT count(*) FROM collaborations) AS collaborations, (SELECT count(*) FROM rejects) AS rejects""",
    "runs": "SELECT * FROM runs ORDER BY started_at DESC LIMIT 15",
    "rejects": """
        SELECT stage, reason, count(*) AS n, min(coalesce(url, source) || ': ' || detail) AS example
        FROM rejects GROUP BY ALL ORDER BY n DESC, reason""",
    "extractions": """
        SELECT status, fallback_reason, count(*) AS n, count(*) / sum(count(*)) OVER () AS share
        FROM extractions GROUP BY status, fallback_reason ORDER BY n DESC, status""",
    "forms": r"""
        SELECT regexp_replace(form, '(Begin|Inside|End)_|_Full', '', 'g') AS label, count(*) AS n,
               arg_min(text, mention_id) AS example
        FROM mentions GROUP BY label ORDER BY n DESC, label LIMIT 10""",
    "confidence": """
        SELECT printf('%g to %g', low::DOUBLE, high::DOUBLE) AS label, count(confidence) AS n
        FROM (VALUES (0.99, 1), (0.9, 0.99), (0.7, 0.9), (0.5, 0.7), (0, 0.5)) AS bands(low, high)
        LEFT JOIN mentions ON low <= confidence AND (confidence < high OR high = 1)
        GROUP BY low, high ORDER BY low DESC""",
    "people": "SELECT * FROM people ORDER BY n_works DESC, n_mentions DESC, display_name LIMIT 15",
    "unsure": "SELECT text, confidence, context, url FROM mentions ORDER BY confidence, mention_id LIMIT 20",
    "edges": """
        SELECT person_a, person_b, a.display_name AS name_a, b.display_name AS name_b, edges.weight
        FROM (SELECT person_a, person_b, weight FROM collaborations
              ORDER BY weight DESC, person_a, person_b LIMIT 3000) AS edges
        JOIN people AS a ON a.person_id = person_a JOIN people AS b ON b.person_id = person_b
        ORDER BY person_a, person_b""",
}
_MISSED_WORKS = """
    SELECT url, count(*) OVER () AS n_pages FROM page_claims JOIN pages USING (doc_id)
    WHERE has_missed_works ORDER BY url LIMIT 100"""


def report(tables: DuckDBPyConnection, *, title: str) -> str:
    has_claims = ("page_claims",) in tables.sql("SHOW TABLES").fetchall()  # not so in table format 1
    queries = _QUERIES | ({"missed": _MISSED_WORKS} if has_claims else {})
    results: dict[str, list[dict[str, Any]]] = {
        name: tables.sql(query).to_arrow_table().to_pylist() for name, query in queries.items()
    }
    for row in results["unsure"]:
        row["parts"] = _around(row["context"], " ".join(row["text"].split()))
    return render("report.html", title=title, groups=draw_groups(results.pop("edges")), **results)


def _around(context: str, name: str) -> tuple[str, str, str]:
    """Where the context has the spelling twice, the name is the one nearer its middle."""
    starts = [found.start() for found in re.finditer(re.escape(name), context)]
    start = min(starts, key=lambda start: abs(2 * start + len(name) - len(context)), default=0)
    return context[:start], context[start : start + len(name)], context[start + len(name) :]
