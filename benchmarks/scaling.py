"""Does `namerec run` grow in line with the crawl? Time and peak memory at N pages and at ten times N.

    python benchmarks/scaling.py [--pages N] [flags of namerec run]

The crawl is made up: half of it files, half one WARC. Memory is the proportional set size of the
driver, the JVM and the Python workers together. Run it on an otherwise idle Linux machine.
"""

import argparse
import gzip
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random
from subprocess import DEVNULL

import psutil
from deltalake import DeltaTable

MAX_TIME_RATIO, MAX_MEMORY_RATIO = 11, 1.5
_SYLLABLES = "ka lo mi ran ter son vi del ba no chi ru wen sta lek".split()
_TOPICS = "heat flow thin films grain boundaries phonon drag cooling sound silicon membranes transport".split()


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_bytes: int
    driver_peak_bytes: int
    n_mentions: int


def homepage(rng: Random) -> bytes:
    def person() -> str:
        return f"{rng.choice('ABCDEFGHJKLM')}. {''.join(rng.choices(_SYLLABLES, k=3)).title()}"

    papers = "".join(
        f"<li>{person()} and {person()}. {' '.join(rng.choices(_TOPICS, k=7)).capitalize()}. <i>Nature</i>, 2020."
        for _ in range(rng.randint(2, 18))
    )
    return f"<html><script>{rng.randbytes(2000).hex()}</script><h1>Publications</h1><ol>{papers}</ol>".encode()


def write_crawl(folder: Path, n_pages: int) -> None:
    rng = Random(n_pages)
    folder.mkdir()
    with (folder / "crawl.warc.gz").open("wb") as archive:
        for number in range(n_pages // 2):
            file = folder / f"site{number // 50}.example.edu/{number}.html"
            file.parent.mkdir(exist_ok=True)
            file.write_bytes(homepage(rng))
            block = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + homepage(rng)
            header = (
                f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: https://example.org/{number}\r\n"
                f"WARC-Date: 2025-01-01T00:00:00Z\r\nContent-Length: {len(block)}\r\n\r\n"
            )
            archive.write(gzip.compress(header.encode() + block + b"\r\n\r\n"))


def measure(n_pages: int, flags: list[str]) -> Measurement:
    with tempfile.TemporaryDirectory() as work:
        crawl, tables = Path(work, "crawl"), Path(work, "tables")
        write_crawl(crawl, n_pages)
        started, peak, driver_peak = time.monotonic(), 0, 0
        command = [sys.executable, "-m", "namerec_core", "run", crawl, "--out", tables, *flags]
        driver = psutil.Popen(command, stdout=DEVNULL)
        while driver.poll() is None:
            with suppress(psutil.NoSuchProcess):
                sizes = [process.memory_full_info().pss for process in (driver, *driver.children(recursive=True))]
                peak, driver_peak = max(peak, sum(sizes)), max(driver_peak, sizes[0])
            time.sleep(1)
        seconds = time.monotonic() - started
        if driver.returncode or _count(tables / "extractions") != n_pages:
            sys.exit(f"the run on {n_pages} pages failed, or lost pages")
        return Measurement(seconds, peak, driver_peak, _count(tables / "mentions"))


def _count(table: Path) -> int:
    return int(DeltaTable(str(table)).to_pyarrow_dataset().count_rows())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pages", type=int, default=2000, metavar="N", help="an even number")
    arguments, flags = parser.parse_known_args()
    runs = []
    for n_pages in (arguments.pages, 10 * arguments.pages):
        runs.append(run := measure(n_pages, flags))
        print(
            f"{n_pages:>8,} pages {run.n_mentions:>10,} names {run.seconds:>6.0f} s"
            f" {run.peak_bytes / 1e6:>7,.0f} MB in all {run.driver_peak_bytes / 1e6:>5,.0f} MB in the Python driver",
            flush=True,
        )
    time_ratio, memory_ratio = runs[1].seconds / runs[0].seconds, runs[1].peak_bytes / runs[0].peak_bytes
    print(f"time x{time_ratio:.2f} (at most {MAX_TIME_RATIO}), memory x{memory_ratio:.2f} (at most {MAX_MEMORY_RATIO})")
    return int(time_ratio > MAX_TIME_RATIO or memory_ratio > MAX_MEMORY_RATIO)


if __name__ == "__main__":
    sys.exit(main())
