"""What do a small run and a quiet night cost, beside an older checkout?

    python -m benchmarks.nights FOLDER [--against CHECKOUT] [--pages N] [--changed N]

The crawl is the first N HTML files below FOLDER. In the night, some of them get one more paper. The older checkout
runs with this Python, which must have what it needs. Run it on an idle machine.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.crawls import add_a_paper_to

PROJECT = Path(__file__).parents[1]


def seconds_to_run(checkout: Path, crawl: Path, tables: Path) -> float:
    command, started = [sys.executable, "-m", "namerec_core", "run", crawl, "--out", tables], time.monotonic()
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    subprocess.run(command, cwd=checkout, env=environment, stdout=subprocess.DEVNULL, check=True)
    return time.monotonic() - started


def measure(checkout: Path, folder: Path, n_pages: int, n_changed: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as work:
        crawl, tables = Path(work, "crawl"), Path(work, "tables")
        pages = {crawl / file.relative_to(folder): file for file in sorted(folder.rglob("*.html"))[:n_pages]}
        for copy, file in pages.items():
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(file.read_bytes())
        seconds = {"the examples": seconds_to_run(checkout, PROJECT / "examples", Path(work, "examples"))}
        seconds[f"{len(pages):,} pages"] = seconds_to_run(checkout, crawl, tables)
        seconds["a night with nothing new"] = seconds_to_run(checkout, crawl, tables)
        add_a_paper_to(n_changed, crawl)
        return seconds | {f"a night with {n_changed:,} changed": seconds_to_run(checkout, crawl, tables)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--against", type=Path, metavar="CHECKOUT")
    parser.add_argument("--pages", type=int, default=400, metavar="N")
    parser.add_argument("--changed", type=int, default=1, metavar="N")
    arguments = parser.parse_args()
    crawl = arguments.folder.absolute(), arguments.pages, arguments.changed
    ours, theirs = measure(PROJECT, *crawl), arguments.against and measure(arguments.against.absolute(), *crawl)
    for title, seconds in ours.items():
        beside = f"; the older one {theirs[title]:.0f} s, {theirs[title] / seconds:.2f} times as long" if theirs else ""
        print(f"{title}: {seconds:.0f} s{beside}")


if __name__ == "__main__":
    main()
