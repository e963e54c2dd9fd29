"""What the stages print, and the exit status that tells a scheduler how they went."""

import sys

from pyspark.sql import functions as F

from namerec_core.cli.printing import NAME_COLUMNS, inert, plural, print_table
from namerec_core.pipeline.runs import Counts
from namerec_core.pipeline.settings import Settings
from namerec_core.pipeline.store import Store

NEEDS_A_LOOK = 3
_N_FIRST_NAMES = 10


def print_ingest(n: Counts) -> None:
    kinds = sorted(n.skipped.items(), key=lambda pair: (-pair[1], pair[0]))
    print(
        f"ingest:  {plural(n.pages_seen, 'page')}: {n.pages_processed - n.pages_replaced:,} new,"
        f" {n.pages_replaced:,} replaced, {n.pages_unchanged:,} unchanged, {n.pages_rejected:,} rejected;"
        f" {n.pages_removed:,} removed; skipped {', '.join(plural(count, kind) for kind, count in kinds) or 'nothing'}",
        flush=True,
    )


def print_extract(n: Counts) -> None:
    print(
        f"extract: {plural(n.pages_seen, 'page')}: {n.pages_processed:,} read ({n.pages_fallback:,} by the fallback),"
        f" {n.pages_unchanged:,} unchanged, {n.pages_rejected:,} rejected;"
        f" {plural(n.mentions_written, 'name')}, {plural(n.citations_written, 'citation')}"
        f" and {plural(n.career_facts_written, 'career fact')} found",
        flush=True,
    )
    if n.pages_with_missed_works:
        print(
            f"         publications may be missed on {plural(n.pages_with_missed_works, 'page')}; the report lists them"
        )
    if n.unread_scripts:
        scripts = ", ".join(f"{name} ({plural(count, 'page')})" for name, count in sorted(n.unread_scripts.items()))
        print(f"         no model reads {scripts}")


def print_graph(store: Store, n: Counts) -> None:
    n_people, n_works, n_edges = map(store.count, ("people", "works", "collaborations"))
    sizes = f"{n_people:,} {'person' if n_people == 1 else 'people'}, {plural(n_works, 'work')}"
    print(f"graph:   {sizes}, {plural(n_edges, 'collaboration')}" + "; unchanged" * bool(n.pages_unchanged))
    for warning in n.warnings:
        print(f"namerec: {inert(warning)}", file=sys.stderr)


def print_first_names(store: Store, run_id: str, extracted: Counts) -> None:
    if extracted.mentions_written:
        new = store.read("mentions").where(F.col("run_id") == run_id).orderBy("url", "start_char")
        print()
        print_table((*NAME_COLUMNS, "url"), new.select(*NAME_COLUMNS, "url").take(_N_FIRST_NAMES))


def exit_status(store: Store, settings: Settings, *stages: Counts) -> int:
    hints = "; `rejects` says why pages were rejected" * any(counts.pages_rejected for counts in stages)
    hints += "; `skipped` lists what was skipped" * any(counts.records_skipped for counts in stages)
    print(f"\nThe tables are in {store.folder}{hints}")
    problems = [loss for counts in stages for loss in counts.losses] + [
        f"{n.pages_rejected:,} of {plural(n.pages_new, 'new page')} rejected, more than --max-reject-rate allows"
        for n in stages
        if n.pages_rejected > settings.allowed_rejects(n.pages_new)
    ]
    for problem in problems:
        print(f"namerec: {inert(problem)}", file=sys.stderr)
    return NEEDS_A_LOOK if problems and settings.max_reject_rate != 1 else 0
