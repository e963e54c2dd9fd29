"""Does `namerec run` grow in line with the crawl? Time and peak memory at N pages and at ten times N.

    python -m benchmarks.scaling [--pages N] [flags of namerec run]

The crawl is made up: half of it files, half one WARC. Memory is the proportional set size of the
driver, the JVM and the Python workers together. Run it on an otherwise idle Linux machine.
"""

import argparse
import gzip
import sys
import tempfile
from pathlib import Path
from random import Random

from benchmarks.made_up import citations
from benchmarks.watching import Measurement, column, watch

MAX_TIME_RATIO, MAX_MEMORY_RATIO = 11, 1.5


def homepage(rng: Random) -> bytes:
    papers = "".join(f"<li>{citation}" for citation in citations(rng, rng.randint(2, 18)))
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
        run = watch("run", crawl, "--out", tables, *flags)
        counts = column(tables / "extractions", "n_mentions")
    if len(counts) != n_pages:
        sys.exit(f"the run on {n_pages} pages lost pages")
    print(
        f"{n_pages:>8,} pages {sum(counts):>10,} names {run.seconds:>6.0f} s"
        f" {run.peak_mb:>7,.0f} MB in all {run.driver_peak_mb:>5,.0f} MB in the Python driver",
        flush=True,
    )
    return run


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pages", type=int, default=2000, metavar="N", help="an even number")
    arguments, flags = parser.parse_known_args()
    small, large = measure(arguments.pages, flags), measure(10 * arguments.pages, flags)
    time_ratio, memory_ratio = large.seconds / small.seconds, large.peak_mb / small.peak_mb
    print(f"time x{time_ratio:.2f} (at most {MAX_TIME_RATIO}), memory x{memory_ratio:.2f} (at most {MAX_MEMORY_RATIO})")
    return int(time_ratio > MAX_TIME_RATIO or memory_ratio > MAX_MEMORY_RATIO)


if __name__ == "__main__":
    sys.exit(main())
