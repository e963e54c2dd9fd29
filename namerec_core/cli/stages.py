"""The commands that need Spark. Whatever can be checked is checked before it starts."""

import re
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from py4j.protocol import Py4JError
from pyspark.errors import PySparkException
from pyspark.sql import functions as F

from namerec_core.cli.arguments import settings_from
from namerec_core.cli.printing import NAME_COLUMNS, plural, print_table
from namerec_core.crawl.listing import Branch, resolve_inputs
from namerec_core.crawl.readers import holds_a_page
from namerec_core.errors import NamerecError, UsageError
from namerec_core.identity.corrections import Correction, read_corrections
from namerec_core.inference.bundles import find_bundles
from namerec_core.linking.known import read_known
from namerec_core.pipeline import extract as extract_stage
from namerec_core.pipeline import ingest as ingest_stage
from namerec_core.pipeline import removals
from namerec_core.pipeline.graph import stage as graph_stage
from namerec_core.pipeline.graph.links import links_of
from namerec_core.pipeline.runs import Counts, new_run_id
from namerec_core.pipeline.session import is_submitted, start_spark
from namerec_core.pipeline.settings import Settings
from namerec_core.pipeline.store import Store
from namerec_core.storage.config_files import read_text
from namerec_core.storage.files import absolute, stat
from namerec_core.storage.lock import locked
from namerec_core.storage.schemas import table_names
from namerec_core.storage.table_format import check_format, check_graph, graph_state

TOO_MANY_REJECTS = 3
_N_FIRST_NAMES = 10


def run(arguments: Namespace) -> int:
    settings, run_id = _with_checked_model(arguments), new_run_id()
    inputs, corrections = _checked_inputs(arguments, settings), _corrections(settings)
    with _opened(arguments, must_exist=False) as store:
        ingested, extracted = _ingest(store, inputs, settings, run_id), _extract(store, settings, run_id)
        if not arguments.no_graph:
            _graph(store, settings, run_id, corrections)
        _print_first_names(store, run_id, extracted)
        return _exit_status(store, settings, ingested, extracted)


def ingest(arguments: Namespace) -> int:
    settings = settings_from(arguments)
    inputs = _checked_inputs(arguments, settings)
    with _opened(arguments, must_exist=False) as store:
        return _exit_status(store, settings, _ingest(store, inputs, settings, new_run_id()))


def extract(arguments: Namespace) -> int:
    settings, run_id = _with_checked_model(arguments), new_run_id()
    with _opened(arguments) as store:
        extracted = _extract(store, settings, run_id)
        _print_first_names(store, run_id, extracted)
        return _exit_status(store, settings, extracted)


def graph(arguments: Namespace) -> None:
    settings = settings_from(arguments)
    corrections = _corrections(settings)
    with _opened(arguments) as store:
        _graph(store, settings, new_run_id(), corrections)


def link(arguments: Namespace) -> None:
    known = read_known(arguments.known)
    check_format(absolute(arguments.tables), must_exist=True)
    check_graph(absolute(arguments.tables))
    with _opened(arguments) as store:
        store.overwrite("person_links", links_of(store.read("people"), known))
        n_rows, n_linked = store.read("person_links").agg(F.count("*"), F.count("person_id")).collect()[0]
    n_ambiguous, n_missing = n_rows - n_linked, len(known) - n_rows
    print(f"link: {len(known):,} known: {n_linked:,} linked, {n_ambiguous:,} ambiguous, {n_missing:,} not found")


def forget(arguments: Namespace) -> None:
    urls = _with_list(arguments.urls, arguments.list, "URL")
    with _opened(arguments) as store:
        settings, run_id = settings_from(arguments), new_run_id()
        counts = removals.forget(store, urls, settings, run_id)
        if graph_state(store.folder):  # it holds names from those pages
            _graph(store, settings, run_id, None)
    print(f"forget: {plural(counts.pages_removed, 'page')} removed, {plural(len(urls), 'URL')} kept out of later runs")


def compact(arguments: Namespace) -> None:
    if arguments.keep_hours < 0:
        raise UsageError("--keep-hours: must be 0 or more")
    with _opened(arguments) as store:
        for table in table_names():
            store.compact(table, arguments.keep_hours)
    print(f"compact: {len(table_names())} tables, with {plural(arguments.keep_hours, 'hour')} of history kept")


def _ingest(store: Store, inputs: list[Branch], settings: Settings, run_id: str) -> Counts:
    n = ingest_stage.ingest(store, inputs, settings, run_id)
    print(
        f"ingest:  {plural(n.pages_seen, 'page')}: {n.pages_processed - n.pages_replaced:,} new,"
        f" {n.pages_replaced:,} replaced, {n.pages_unchanged:,} unchanged, {n.pages_rejected:,} rejected;"
        f" {n.pages_removed:,} removed; {plural(n.records_skipped, 'other record')} skipped",
        flush=True,
    )
    return n


def _extract(store: Store, settings: Settings, run_id: str) -> Counts:
    n = extract_stage.extract(store, settings, run_id)
    print(
        f"extract: {plural(n.pages_seen, 'page')}: {n.pages_processed:,} read ({n.pages_fallback:,} by the fallback),"
        f" {n.pages_unchanged:,} unchanged, {n.pages_rejected:,} rejected; {plural(n.mentions_written, 'name')} found",
        flush=True,
    )
    return n


def _graph(store: Store, settings: Settings, run_id: str, corrections: list[Correction] | None) -> None:
    n = graph_stage.graph(store, settings, run_id, corrections)
    n_people, n_works, n_edges = (store.read(table).count() for table in ("people", "works", "collaborations"))
    sizes = f"{n_people:,} {'person' if n_people == 1 else 'people'}, {plural(n_works, 'work')}"
    print(f"graph:   {sizes}, {plural(n_edges, 'collaboration')}" + "; unchanged" * bool(n.pages_unchanged))
    for url, name in graph_stage.unmatched_corrections(store):
        print(f"namerec: a correction has no effect, as {name!r} is no name on {url!r}", file=sys.stderr)


def _corrections(settings: Settings) -> list[Correction] | None:
    return read_corrections(Path(settings.corrections)) if settings.corrections else None


def _print_first_names(store: Store, run_id: str, extracted: Counts) -> None:
    if extracted.mentions_written:
        new = store.read("mentions").where(F.col("run_id") == run_id).orderBy("url", "start_char")
        print()
        print_table((*NAME_COLUMNS, "url"), new.select(*NAME_COLUMNS, "url").take(_N_FIRST_NAMES))


def _exit_status(store: Store, settings: Settings, *stages: Counts) -> int:
    has_rejects = any(counts.pages_rejected for counts in stages)
    print(f"\nThe tables are in {store.folder}" + ("; `rejects` says why pages were rejected" if has_rejects else ""))
    rate = max(counts.reject_rate for counts in stages)
    if rate <= settings.max_reject_rate:
        return 0
    limit = f"--max-reject-rate allows {settings.max_reject_rate:.0%}"
    print(f"namerec: {rate:.0%} of the new pages were rejected; {limit}", file=sys.stderr)
    return TOO_MANY_REJECTS


def _with_checked_model(arguments: Namespace) -> Settings:
    settings = settings_from(arguments)
    find_bundles(settings.model)
    if settings.device.startswith("cuda") and not is_submitted():  # on a cluster, the driver needs no GPU
        from namerec_core.inference.devices import choose_device

        choose_device(settings.device)
    return settings


def _checked_inputs(arguments: Namespace, settings: Settings) -> list[Branch]:
    given = _with_list(arguments.inputs, arguments.list, "INPUT")
    inputs = resolve_inputs(given)
    if not any(holds_a_page(branch, settings.limits, exclude=absolute(arguments.tables)) for branch in inputs):
        which = given[0] + (f" and {len(given) - 1} more" if len(given) > 1 else "")
        raise UsageError(f"{which}: no pages here; expected HTML, text, WARC, ARC, WET, Parquet or JSON Lines files")
    return inputs


def _with_list(items: list[str], file: Path | None, what: str) -> list[str]:
    # Windows' "Copy as path" and spreadsheets put quotes around a value.
    lines = [line.strip().strip('"') for line in read_text(file).splitlines()] if file else []
    items = items + [line for line in lines if line and not line.startswith("#")]
    if not items or "" in items:
        raise UsageError(f"give at least one {what}, and no empty one")
    return items


@contextmanager
def _opened(arguments: Namespace, *, must_exist: bool = True) -> Iterator[Store]:
    folder = absolute(arguments.tables)
    if not arguments.tables or ((entry := stat(folder)) and not entry.is_folder):
        raise UsageError(f"{arguments.tables!r} is no folder, so it cannot hold the tables")
    check_format(folder, must_exist=must_exist)
    with locked(folder) as check_lock:
        try:
            yield Store(start_spark(folder, verbose=arguments.verbose), folder, check_lock)
        except (Py4JError, PySparkException) as error:
            if arguments.verbose:
                raise
            advice = "The same command goes on from the last commit; --verbose shows more"
            raise NamerecError(f"Spark failed: {_cause(error)}. {advice}") from error


def _cause(error: Exception) -> str:
    """The innermost message of a Python or Java traceback."""
    causes = re.findall(r"(?m)^(?:: |Caused by: )?[\w.$]+(?:Error|Exception): (.+)", str(error))
    return str(causes[-1] if causes else str(error).strip().partition("\n")[0])[:400].rstrip(".")
