"""What the graph runs changed, from the `changes` table. It needs none of Delta's history."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection
from pyarrow.compute import Expression, field

from namerec_core.analysis.query import connect, fetched
from namerec_core.analysis.tables import Tables
from namerec_core.crawl.times import CLOCK_ERROR, parse_time
from namerec_core.errors import UsageError
from namerec_core.storage.schemas import Row

COLUMNS = ("run_id", "changed_at", "subject", "change", "id", "other_id", "description")

# Merges and splits are few and most in need of a look, so they come before a table is cut.
_ORDER = """
    list_position(['merged', 'split', 'went', 'came'], change),
    list_position(['person', 'work', 'position', 'degree', 'advising'], subject)
"""
_RUN_ID = re.compile(r"\d{8}T\d{6}Z-\w*")
_YEAR_LAST = re.compile(r"(\d\d?)[-./](\d\d?)[-./](\d{4})(.*)")
_RUNS_SUGGESTED = 3


class Changes:
    """Those of the last graph run; or, with `since`, those after that run or from that time on."""

    def __init__(self, tables: Tables, since: str | None = None) -> None:
        if "changes" not in tables.names:
            raise UsageError(
                f"{tables.folder}: tables of format 1 have no record of changes;"
                " the next `namerec run` or `namerec graph` migrates them and starts one"
            )
        runs = sorted(tables.rows("runs", "run_id", "stage", "status", "started_at"), key=lambda run: run["started_at"])
        migrations = [run for run in runs if run["stage"] == "migrate"]
        first_recorded = runs.index(migrations[0]) if migrations else 0
        graph_runs = [run for run in runs[first_recorded:] if run["stage"] == "graph"]
        if not any(run["status"] == "succeeded" for run in graph_runs):
            raise UsageError(f"{tables.folder}: no graph run has recorded its changes yet; `namerec graph` does")
        if since is None:
            self.period, holds = _last_run(graph_runs)
        else:
            self.period, holds = _since(since.strip(), runs)
        self._rows = tables.dataset("changes").filter(holds)
        is_finished = graph_runs[-1]["status"] == "succeeded" and not tables.has_unseen_writes("changes")
        self.unfinished_run: str | None = None if is_finished else graph_runs[-1]["run_id"]

    def counts(self) -> list[tuple[str, str, int]]:
        """By subject and change."""
        counted = "SELECT subject, change, count(*) FROM changes GROUP BY subject, change"
        return self._select(f"{counted} ORDER BY {_ORDER}").fetchall()

    def rows(self) -> Iterator[tuple[Any, ...]]:
        """With the `COLUMNS`, the oldest run first."""
        order = f"min(changed_at) OVER (PARTITION BY run_id), run_id, {_ORDER}, description, id, other_id"
        return fetched(self._select(f"SELECT {', '.join(COLUMNS)} FROM changes ORDER BY {order}"))

    def _select(self, sql: str) -> DuckDBPyConnection:
        connection = connect()
        connection.register("changes", self._rows)
        return connection.execute(sql)


def _last_run(graph_runs: list[Row]) -> tuple[str, Expression]:
    """With the runs that died just before it: what they wrote was first seen when this one finished."""
    *earlier, last = (n for n, run in enumerate(graph_runs) if run["status"] == "succeeded")
    first = earlier[-1] + 1 if earlier else 0
    return f"in run {graph_runs[last]['run_id']}", _of_runs(graph_runs[first : last + 1])


def _since(since: str, runs: list[Row]) -> tuple[str, Expression]:
    if stages := [n for n, run in enumerate(runs) if run["run_id"] == since]:
        return f"after run {since}", _of_runs(runs[stages[-1] + 1 :])
    latest = ", ".join(list(dict.fromkeys(run["run_id"] for run in reversed(runs)))[:_RUNS_SUGGESTED])
    if _RUN_ID.fullmatch(since):
        raise UsageError(f"--since {since}: these tables have had no such run; the latest are {latest}")
    try:
        time = parse_time(_year_first(since))
        time = time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except UsageError:
        raise
    except (ValueError, OverflowError) as error:
        advice = f"write a date as 2025-01-31 or 2025-01-31T12:00Z; the latest runs are {latest}"
        raise UsageError(f"--since {since!r}: is neither a run nor a date; {advice}") from error
    words = f"since {time:%Y-%m-%d %H:%M:%S} UTC"
    if time > datetime.now(UTC) + CLOCK_ERROR:
        raise UsageError(f"--since {since}: means {words}, which is in the future")
    return words, field("changed_at") >= time


def _year_first(text: str) -> str:
    """31/01/2025 and 01/31/2025 can each mean only one day."""
    if not (parts := _YEAR_LAST.fullmatch(text)):
        return text
    a, b, year = map(int, parts.groups()[:3])
    days = sorted({f"{year}-{month:02}-{day:02}" for month, day in ((a, b), (b, a)) if 1 <= month <= 12})
    if len(days) > 1:
        raise UsageError(f"--since {text}: is ambiguous; write {' or '.join(days)}")
    return days[0] + parts[4] if days else text


def _of_runs(runs: list[Row]) -> Expression:
    return field("run_id").isin(pa.array([run["run_id"] for run in runs], pa.string()))
