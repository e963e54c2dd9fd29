"""The `runs` table: what each stage did."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime

from pyspark.sql import functions as F

from namerec_core.pipeline.store import Store
from namerec_core.settings import Settings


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

    @property
    def pages_seen(self) -> int:
        return self.pages_processed + self.pages_rejected + self.pages_unchanged

    @property
    def reject_rate(self) -> float:
        return self.pages_rejected / max(1, self.pages_processed + self.pages_rejected)


def new_run_id() -> str:
    return f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}-{secrets.token_hex(3)}"


@contextmanager
def recorded(store: Store, run_id: str, stage: str, settings: Settings, model: str | None = None) -> Iterator[Counts]:
    """The stage adds to the counts as it goes, so a failed run still shows what it committed."""
    counts = Counts()
    run = {"run_id": run_id, "stage": stage, "started_at": datetime.now(UTC), "model": model}
    run["settings"] = settings.model_dump_json()

    def finish(status: str) -> None:
        outcome = {"status": status, "finished_at": datetime.now(UTC), "pages_seen": counts.pages_seen}
        row = store.rows("runs", [run | outcome | asdict(counts)])
        store.replace("runs", row.select("run_id", "stage"), row)

    # We hold the lock, so a run that is still "running" has died.
    dead = store.read("runs").where(F.col("status") == "running").withColumn("status", F.lit("interrupted"))
    rows = dead.unionByName(store.rows("runs", [run | {"status": "running"}]))
    store.replace("runs", rows.select("run_id", "stage"), rows)
    try:
        yield counts
    except Exception:
        with suppress(Exception):  # the first error is the one to report
            finish("failed")
        raise
    finish("succeeded")
