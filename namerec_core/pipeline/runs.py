"""The `runs` table: what each stage did."""

import json
import secrets
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime

from namerec_core.pipeline.settings import Settings
from namerec_core.storage.folder import TableFolder
from namerec_core.storage.schemas import Row


@dataclass
class Counts:
    pages_processed: int = 0
    pages_rejected: int = 0
    pages_unchanged: int = 0
    pages_fallback: int = 0
    pages_replaced: int = 0
    pages_removed: int = 0
    records_skipped: int = 0
    mentions_written: int = 0
    # The rest is for the summary alone.
    citations_written: int = 0
    career_facts_written: int = 0
    pages_with_missed_works: int = 0
    unread_scripts: Counter[str] = field(default_factory=Counter)
    """Pages, by script."""
    skipped: Counter[str] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)
    losses: list[str] = field(default_factory=list)
    """Inputs that gave nothing, though they may hold any number of pages."""

    @property
    def pages_seen(self) -> int:
        return self.pages_processed + self.pages_rejected + self.pages_unchanged

    @property
    def pages_new(self) -> int:
        return self.pages_processed + self.pages_rejected


def new_run_id() -> str:
    return f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}-{secrets.token_hex(3)}"


@contextmanager
def recorded(
    store: TableFolder, run_id: str, stage: str, settings: Settings, model: str | None = None
) -> Iterator[Counts]:
    """The stage adds to the counts as it goes, so a failed run still shows what it committed."""
    counts = Counts()
    run: Row = {"run_id": run_id, "stage": stage, "started_at": datetime.now(UTC), "model": model}
    run["settings"] = json.dumps(asdict(settings))
    store.runs.append(run)

    def record(outcome: Row) -> None:
        run.update(outcome)
        store.tables["runs"].overwrite(store.runs)

    def finish(status: str) -> None:
        record({"status": status, "finished_at": datetime.now(UTC), "pages_seen": counts.pages_seen} | vars(counts))

    record({"status": "running"})
    try:
        yield counts
    except Exception:
        with suppress(Exception):  # the first error is the one to report
            finish("failed")
        raise
    finish("succeeded")
