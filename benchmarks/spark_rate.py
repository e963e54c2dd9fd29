"""How much of the bare rate is left after ingest and extract through Spark, start-up included?

    python -m benchmarks.spark_rate FOLDER [--pages N] [CRAWL...]

The crawls are made from the HTML files below FOLDER. In `uneven`, 1% of N pages hold half the text. `largest` is one
page of names at the size limit, for its memory alone. `benchmarks.scaling` has an ordinary crawl, and says what the
bare rate is. Run it on an idle Linux machine.
"""

import argparse
import html
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path
from random import Random

from benchmarks.watching import column, watch
from namerec_core.batching import batched
from namerec_core.document.limits import Limits
from namerec_core.document.parsing import parse_page

MIN_SHARE, MAX_WORKER_MB = 0.8, 1500
_MOST_SAMPLED = 1_500

Page = tuple[bytes, str]


def uneven(pages: list[Page], n_pages: int) -> Iterator[bytes]:
    n_large = n_pages // 100
    small = list(islice(cycle(page for page in pages if len(page[1]) < 8000), n_pages - n_large))
    yield from (markup for markup, _ in small)
    for first in range(n_large):
        yield _as_html("\n".join(text for _, text in small[first * 99 : (first + 1) * 99]))


def largest(pages: list[Page], _: int) -> Iterator[bytes]:
    markup = _as_html("\n".join(text for _, text in pages))
    yield (markup * (1 + Limits.max_page_bytes // len(markup)))[: Limits.max_page_bytes - 100]


def _as_html(text: str) -> bytes:
    return f"<meta charset=utf-8><pre>{html.escape(text)}</pre>".encode()


def bare_rate(markups: list[bytes]) -> float:
    import torch

    from namerec_core import Recognizer
    from namerec_core.facts.careers.finding import careers_on
    from namerec_core.facts.finding import find_facts
    from namerec_core.facts.page import NamedPage

    def n_read(some: list[bytes]) -> int:
        documents = [parse_page(markup, "text/html; charset=utf-8", Limits())[0] for markup in some]
        found = recognizer.recognize(document.text for document in documents)
        in_titles = recognizer.title_names([document.title or "" for document in documents], found)
        for read in zip(documents, found, in_titles, strict=True):
            page = NamedPage.of("https://example.edu/", *read)
            list(careers_on(page, find_facts("page", page)))
        return sum(len(document.text) for document in documents)

    torch.set_num_threads(1)
    recognizer = Recognizer.load("auto", "cpu")
    n_read(markups[:5])
    started = time.perf_counter()
    return sum(map(n_read, batched(markups, lambda _: 1, 200))) / (time.perf_counter() - started)


def bare_rate_of(markups: list[bytes]) -> float:
    """Of all cores together, on a sample of the pages."""
    n_cores, sample = len(os.sched_getaffinity(0)), Random(0).sample(markups, min(len(markups) // 4, _MOST_SAMPLED))
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    with ProcessPoolExecutor(n_cores, get_context("spawn")) as pool:
        return sum(pool.map(bare_rate, [sample[core::n_cores] for core in range(n_cores)]))


def meets_targets(title: str, crawl: Iterator[bytes]) -> bool:
    with tempfile.TemporaryDirectory() as work:
        folder, tables = Path(work, "crawl"), Path(work, "tables")
        for number, markup in enumerate(crawl):
            file = folder / f"site{number // 20}.example.edu/{number}.html"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(markup + b"<p>Page %d" % number)
        run = watch("run", folder, "--out", tables, "--no-graph")
        texts, markups = column(tables / "pages", "text"), column(tables / "pages", "html")
        statuses = set(column(tables / "extractions", "status"))
    n_characters = sum(map(len, texts))
    print(f"{title}: {len(texts):,} pages, {n_characters:,} characters, {run.seconds:.0f} s, {', '.join(statuses)}")
    print(f"  a worker's peak: {run.worker_peak_mb:,.0f} MB (at most {MAX_WORKER_MB:,})", flush=True)
    if len(texts) == 1:
        return run.worker_peak_mb <= MAX_WORKER_MB
    bare = bare_rate_of([markup.encode() for markup in markups])
    share = n_characters / run.seconds / bare
    print(f"  {share:.0%} (at least {MIN_SHARE:.0%}) of {bare:,.0f} characters a second", flush=True)
    return share >= MIN_SHARE and run.worker_peak_mb <= MAX_WORKER_MB and statuses == {"ok"}


def main() -> int:
    crawls = {crawl.__name__: crawl for crawl in (uneven, largest)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("crawls", nargs="*", metavar="CRAWL", help=f"some of {', '.join(crawls)}")
    parser.add_argument("--pages", type=int, default=10_000, metavar="N")
    arguments = parser.parse_args()
    markups = [file.read_bytes() for file in sorted(arguments.folder.rglob("*.html"))]
    pages = [(markup, parse_page(markup, "text/html", Limits())[0].text) for markup in markups]
    results = [meets_targets(name, crawls[name](pages, arguments.pages)) for name in arguments.crawls or crawls]
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
