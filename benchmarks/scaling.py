"""What does a crawl cost, at a tenth of N pages and at N? And a night that changes 1% of its pages?

    python -m benchmarks.scaling DATA [--pages N] [--keep FOLDER]

The bare rate is that of one process a core, which parses pages and finds their names and facts without Spark.
Run it on an idle Linux machine.
"""

import argparse
import os
import sys
import tempfile
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from benchmarks.crawls import add_a_paper_to, distinct_pages
from benchmarks.spark_rate import MAX_WORKER_MB, MIN_SHARE, bare_rate_of
from benchmarks.watching import column, watch

MAX_NIGHT_SHARE = 0.1
_STAGES = ("ingest", "extract", "graph")


def last_stages(tables: Path) -> dict[str, float]:
    runs = sorted(zip(*(column(tables / "runs", x) for x in ("started_at", "finished_at", "stage")), strict=True))
    return {stage: (end - start).total_seconds() for start, end, stage in runs if stage in _STAGES}


def in_words(stages: dict[str, float]) -> str:
    return ", ".join(f"{stage} {seconds:.0f} s" for stage, seconds in stages.items())


def meets_targets(pages: Sequence[tuple[str, bytes]], folder: Path) -> bool:
    crawl, tables = folder / "crawl", folder / "tables"
    for path, content in pages:
        (crawl / path).parent.mkdir(parents=True, exist_ok=True)
        (crawl / path).write_bytes(content)
    first, stages = watch("run", crawl, "--out", tables), last_stages(tables)
    n_characters, n_mentions = (
        sum(column(tables / "pages", "n_chars")),
        sum(column(tables / "extractions", "n_mentions")),
    )
    megabytes = sum(file.stat().st_size for file in tables.rglob("*.parquet")) / 1e6
    core_hours = first.seconds * len(os.sched_getaffinity(0)) / 3600 * 1e6 / len(pages)
    print(f"{len(pages):,} pages, {n_characters:,} characters, {n_mentions:,} names, {megabytes:,.0f} MB of tables")
    print(f"  first run {first.seconds:.0f} s ({in_words(stages)}): {core_hours:.1f} core-hours a million pages")
    print(f"  peak {first.peak_mb:,.0f} MB, of a worker {first.worker_peak_mb:,.0f} (at most {MAX_WORKER_MB:,})")

    bare = bare_rate_of([content for _, content in pages])
    share = n_characters / (first.seconds - stages["graph"]) / bare
    print(f"  before the graph, {share:.0%} (at least {MIN_SHARE:.0%}) of {bare:,.0f} characters a second", flush=True)

    add_a_paper_to(len(pages) // 100, crawl)
    night = watch("run", crawl, "--out", tables).seconds
    cost = f"{night / first.seconds:.1%} of the first run (at most {MAX_NIGHT_SHARE:.0%})"
    print(f"  a night {night:.0f} s ({in_words(last_stages(tables))}): {cost}", flush=True)
    return share >= MIN_SHARE and first.worker_peak_mb <= MAX_WORKER_MB and night <= MAX_NIGHT_SHARE * first.seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--pages", type=int, default=20_000, metavar="N")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the crawls and their tables here")
    arguments = parser.parse_args()
    pages = list(islice(distinct_pages(arguments.data), arguments.pages))
    with tempfile.TemporaryDirectory() as work:
        folder = arguments.keep or Path(work)
        meets_targets(pages[: len(pages) // 10], folder / "small")
        return int(not meets_targets(pages, folder / "large"))


if __name__ == "__main__":
    sys.exit(main())
