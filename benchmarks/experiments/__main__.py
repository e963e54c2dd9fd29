"""Trains and scores every row of the tables in conf/experiments/, and prints them as Markdown.

    python -m benchmarks.experiments DATA [TABLE...] [--out FOLDER] [--device DEVICE]

Rows run side by side, one a core. Finished rows are kept in FOLDER, and the same command goes on from there.
"""

import argparse
import json
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path

import torch

from benchmarks.experiments.intervals import difference, with_interval
from benchmarks.experiments.rows import Row, read_tables, run_row


def finish(row: Row, data: Path, out: Path, device: torch.device) -> None:
    torch.set_num_threads(1)
    file, started = row.file(out), time.monotonic()
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.with_suffix(".log").open("a") as log, redirect_stdout(log), redirect_stderr(log):
        file.write_text(json.dumps(run_row(row, data, out, device)))
    print(f"{row.table}, {row.title}: {time.monotonic() - started:.0f} s", file=sys.stderr)


def print_table(rows: list[Row], out: Path) -> None:
    results = [json.loads(row.file(out).read_text()) for row in rows]
    headings = [f"{title} ({len(counts)} texts)" for title, counts in results[0].items()]
    main = next(iter(results[0]))
    lines = [[rows[0].table, *headings, f"{main}, against the first row", "Paper"], ["---"] * (len(headings) + 3)]
    for row, result in zip(rows, results, strict=True):
        change = "" if row is rows[0] else difference(result[main], results[0][main])
        lines.append([row.title, *map(with_interval, result.values()), change, row.paper])
    print(*(f"| {' | '.join(line)} |" for line in lines), "", sep="\n")


def main() -> None:
    tables = read_tables()
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA", help="the folder that docs/training.md describes")
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"some of {', '.join(tables)}")
    parser.add_argument("--out", type=Path, default=Path("trained/experiments"), metavar="FOLDER")
    parser.add_argument("--device", type=torch.device, default="cpu")
    arguments = parser.parse_args()
    if unknown := set(arguments.tables) - set(tables):
        parser.error(f"no such table: {', '.join(unknown)}")
    chosen = [tables[name] for name in arguments.tables or tables]
    todo = [row for rows in chosen for row in rows if not row.file(arguments.out).exists()]
    with ProcessPoolExecutor() as pool:
        list(pool.map(partial(finish, data=arguments.data, out=arguments.out, device=arguments.device), todo))
    for rows in chosen:
        print_table(rows, arguments.out)


if __name__ == "__main__":
    main()
