import sys
from argparse import Namespace

from namerec_core.analysis.changes import COLUMNS, Changes
from namerec_core.analysis.tables import Tables
from namerec_core.cli.results import print_rows

_NOUNS = {"person": ("person", "people"), "advising": ("advising pair", "advising pairs")}


def changes(arguments: Namespace) -> None:
    found = Changes(Tables(arguments.tables), arguments.since)
    counts = [f"{_counted(n, subject)} {change}" for subject, change, n in found.counts()]
    summary = f"{', '.join(counts) or 'nothing changed'} {found.period}"
    if arguments.format == "table":
        if counts:
            rows = ((run_id, f"{time:%Y-%m-%d %H:%M}", *rest) for run_id, time, *rest in found.rows())
            print_rows(COLUMNS, rows, "table")
        print(f"changes: {summary}")
    else:
        print_rows(COLUMNS, found.rows(), arguments.format)
        print(f"changes: {summary}", file=sys.stderr)
    if found.unfinished_run:
        print(f"namerec: run {found.unfinished_run} has not finished, so its changes are not listed", file=sys.stderr)


def _counted(n: int, subject: str) -> str:
    one, many = _NOUNS.get(subject, (subject, f"{subject}s"))
    return f"{n:,} {one if n == 1 else many}"
