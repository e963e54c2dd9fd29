"""Time and peak memory for pages past each limit, and for the worst that we know of just inside them.

python -m benchmarks.hostile_pages
"""

import gzip
import multiprocessing
import resource
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from namerec_core.crawl.readers import read_page_file
from namerec_core.document.limits import Limits, UnreadableError
from namerec_core.document.parsing import parse_page


def _numbered(template: bytes, n: int) -> bytes:
    return b"".join(template % number for number in range(n))


PAGES: dict[str, Callable[[], bytes]] = {
    "100 MB of text": lambda: b"word " * 20_000_000,
    "2 GB, gzipped": lambda: gzip.compress(b" " * 20_000_000) * 100,
    "2 million tags": lambda: b"<br>" * 2_000_000,
    "100,000 nested divs": lambda: b"<div>" * 100_000,
    "100,000 nested lists": lambda: b"<ul><li>" * 100_000,
    "6,000 unclosed fonts": lambda: _numbered(b"<p><font size=%d>a", 6_000),
    "fonts left open over forms": lambda: (
        b"<span>" + _numbered(b"<font size=%d>", 1_900) + b"</span>" + b"<form>a</form>" * 90_000
    ),
    "500,000 attributes": lambda: b"<a " + _numbered(b"a%d ", 500_000) + b">",
    "attributes behind a quote": lambda: b'<a b=">" ' + _numbered(b"a%d ", 500_000) + b">",
    "inside: 10 MB of text": lambda: b"<p>" + b"word " * 1_999_000,
    "inside: tags at depth 1,990": lambda: b"<div>" * 1_990 + b"<p>a" * 195_000,
    "inside: 1,400 unclosed fonts": lambda: _numbered(b"<p><font size=%d>a", 1_400),
    "inside: 50,000 style rules": lambda: (
        b"<style>" + b"div div b{display:none}" * 50_000 + b"</style>" + b"<div>" * 1_990 + b"<b>a</b>" * 20_000
    ),
}


def read(file: Path) -> tuple[str, float, float]:
    started, limits = time.monotonic(), Limits()
    try:
        with file.open("rb") as opened:
            parse_page(*read_page_file(file.name, opened, limits), limits)
        outcome = "read"
    except UnreadableError as error:
        outcome = error.reason
    return outcome, time.monotonic() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for title, make in PAGES.items():
            file = Path(folder, "page.html")
            file.write_bytes(make())
            with multiprocessing.get_context("forkserver").Pool(1) as fresh_process:
                try:
                    outcome, seconds, megabytes = fresh_process.apply_async(read, [file]).get(15)
                    print(f"{title:30} {outcome:18} {seconds:6.2f} s {megabytes:6.0f} MB")
                except multiprocessing.TimeoutError:
                    print(f"{title:30} no result in 15 s")


if __name__ == "__main__":
    main()
