"""Does `namerec graph` grow in line with the mentions? It is timed on a quarter of N, and on N.

    python -m benchmarks.graph.scale [--mentions N]

The pages are made up and their mentions are written with them, so no model has to read them. A tenth
of the mentions are in the block "wang y", and one work has 3,000 authors. Run it on an idle Linux machine.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random

import pyarrow as pa
from deltalake import DeltaTable, write_deltalake

from benchmarks.made_up import title, word
from benchmarks.watching import column, watch
from namerec_core.document.urls import doc_id
from namerec_core.inference.bundles import find_bundles
from namerec_core.pipeline.extract.names import hash_of_config
from namerec_core.pipeline.settings import Settings
from namerec_core.storage.ids import digest

MAX_SECONDS_A_MILLION, MAX_TIME_RATIO = 600, 4.4
_MENTIONS_A_PAGE = 49

Person = tuple[str, str]


def homepages(n_mentions: int, rng: Random) -> Iterator[list[Person | str]]:
    """Each paper is on its first author's page and, one time in three, on the next page too."""

    def person() -> Person:
        return (f"Y{word(rng, 2)}", "Wang") if rng.random() < 0.1 else (word(rng, 2).title(), word(rng, 4).title())

    def citation(authors: list[Person]) -> list[Person | str]:
        listed = [(f"{given[0]}.", family) if len(authors) % 2 else (given, family) for given, family in authors]
        return [*(part for author in listed for part in (", ", author)), f". {title(rng)}. Nature 12, 1-9, 2020.\n"][1:]

    people, shared = [person() for _ in range(n_mentions // 8)], []
    for number in range(n_mentions // _MENTIONS_A_PAGE + 1):
        owner, circle = people[number], rng.sample(people, 12)
        papers = [citation([owner, *rng.sample(circle, n_others)]) for n_others in (2, 3, 4) * 3]
        papers, shared = papers + shared, papers[:3]
        if number == 0:
            papers.append(citation(people[-3000:]))
        yield [owner, "\nPublications\n", *(part for paper in papers for part in paper)]


def write_tables(n_mentions: int, work: Path) -> int:
    mentions, extractions = [], []
    config_hash = hash_of_config([bundle.label for bundle in find_bundles("auto")], Settings())
    with (work / "crawl.jsonl").open("w") as crawl:
        for number, parts in enumerate(homepages(n_mentions, Random(0))):
            url, text, found = f"https://example.edu/~u{number}/", "", []
            for part in parts:
                start, text = len(text), text + (part if isinstance(part, str) else " ".join(part))
                if not isinstance(part, str):
                    place = {"mention_id": digest(f"{url} {start}"), "start_char": start, "end_char": len(text)}
                    found.append(place | {"text": text[start:], "first_name": part[0], "last_name": part[1]})
            page = {"doc_id": doc_id(url), "url": url, "text_hash": digest(text)}
            mentions += [mention | page for mention in found]
            extractions.append(page | {"config_hash": config_hash, "attempts": 1})
            print(json.dumps({"url": url, "text": text}), file=crawl)
    watch("ingest", work / "crawl.jsonl", "--out", work / "tables")
    for name, rows in (("mentions", mentions), ("extractions", extractions)):
        table = DeltaTable(str(work / "tables" / name))
        write_deltalake(table, pa.Table.from_pylist(rows, table.to_pyarrow_dataset().schema), mode="append")
    print(f"facts: {watch('extract', work / 'tables').seconds:.0f} s", flush=True)
    return len(mentions)


def measure(n_mentions: int) -> float:
    with tempfile.TemporaryDirectory() as work:
        n_written = write_tables(n_mentions, Path(work))
        run = watch("graph", f"{work}/tables")
        sizes = column(Path(work, "tables/works"), "n_authors")
        n_people = len(column(Path(work, "tables/people"), "person_id"))
    print(
        f"{n_written:>10,} mentions {n_people:>8,} people {len(sizes):>8,} works of up to {max(sizes):,} authors"
        f" {run.seconds:>5.0f} s {run.peak_mb:>6,.0f} MB in all {run.driver_peak_mb:>4,.0f} MB in the Python driver",
        flush=True,
    )
    return run.seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--mentions", type=int, default=1_000_000, metavar="N")
    n_mentions = parser.parse_args().mentions
    small, large = measure(n_mentions // 4), measure(n_mentions)
    print(f"time x{large / small:.2f} (at most {MAX_TIME_RATIO})")
    return int(large / small > MAX_TIME_RATIO or large > MAX_SECONDS_A_MILLION * max(1, n_mentions / 1e6))


if __name__ == "__main__":
    sys.exit(main())
