"""The commands that need Spark. Whatever can be checked is checked before it starts."""

from argparse import Namespace
from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path

from namerec_core.cli import summaries
from namerec_core.cli.arguments import settings_from
from namerec_core.cli.correcting import given_corrections
from namerec_core.cli.printing import plural
from namerec_core.corrections.correction import Correction
from namerec_core.crawl.listing import Branch, resolve_inputs
from namerec_core.crawl.readers import holds_a_page, is_empty
from namerec_core.errors import NamerecError, UsageError
from namerec_core.inference.bundles import find_bundles
from namerec_core.pipeline import forget as forgetting
from namerec_core.pipeline import retention
from namerec_core.pipeline.extract import stage as extract_stage
from namerec_core.pipeline.graph import stage as graph_stage
from namerec_core.pipeline.ingest import stage as ingest_stage
from namerec_core.pipeline.opening import opened
from namerec_core.pipeline.runs import Counts, new_run_id
from namerec_core.pipeline.session import is_submitted
from namerec_core.pipeline.settings import Settings
from namerec_core.pipeline.store import CRAWL_TABLES, FINDING_TABLES, RESULT_TABLES, Store
from namerec_core.storage.config_files import read_text
from namerec_core.storage.files import absolute
from namerec_core.storage.schemas import table_names

_MOST_HOURS = 1_000_000


def run(arguments: Namespace) -> int:
    settings, run_id = _with_checked_model(arguments), new_run_id()
    (inputs, empty), corrections = _checked_inputs(arguments, settings), _corrections(settings, arguments.tables)
    written = CRAWL_TABLES + FINDING_TABLES if arguments.no_graph else RESULT_TABLES
    with _opened(arguments, settings, run_id, written, must_exist=False) as store:
        summaries.print_ingest(ingested := ingest_stage.ingest(store, inputs, settings, run_id))
        summaries.print_extract(extracted := extract_stage.extract(store, settings, run_id))
        if not arguments.no_graph:
            summaries.print_graph(store, graph_stage.graph(store, settings, run_id, corrections))
    summaries.print_first_names(store, run_id, extracted)
    return summaries.exit_status(store, settings, ingested, extracted, Counts(losses=empty))


def ingest(arguments: Namespace) -> int:
    settings, run_id = settings_from(arguments), new_run_id()
    inputs, empty = _checked_inputs(arguments, settings)
    with _opened(arguments, settings, run_id, must_exist=False) as store:
        summaries.print_ingest(ingested := ingest_stage.ingest(store, inputs, settings, run_id))
    return summaries.exit_status(store, settings, ingested, Counts(losses=empty))


def extract(arguments: Namespace) -> int:
    settings, run_id = _with_checked_model(arguments), new_run_id()
    with _opened(arguments, settings, run_id, CRAWL_TABLES + FINDING_TABLES) as store:
        summaries.print_extract(extracted := extract_stage.extract(store, settings, run_id))
    summaries.print_first_names(store, run_id, extracted)
    return summaries.exit_status(store, settings, extracted)


def graph(arguments: Namespace) -> None:
    settings, run_id = settings_from(arguments), new_run_id()
    corrections = _corrections(settings, arguments.tables)
    with _opened(arguments, settings, run_id, RESULT_TABLES) as store:
        if extracted := extract_stage.finish_extract(store, run_id):
            summaries.print_extract(extracted)
        summaries.print_graph(store, graph_stage.graph(store, settings, run_id, corrections))


def forget(arguments: Namespace) -> None:
    settings, run_id, urls = settings_from(arguments), new_run_id(), _with_list(arguments.urls, arguments.list, "URL")
    with _opened(arguments, settings, run_id) as store:
        counts = forgetting.forget(store, urls, settings, run_id)
    print(f"forget: {plural(counts.pages_removed, 'page')} removed, {plural(len(urls), 'URL')} kept out of later runs")


def compact(arguments: Namespace) -> None:
    settings, run_id = settings_from(arguments), new_run_id()
    if not 0 <= arguments.keep_hours <= _MOST_HOURS:
        raise UsageError(f"--keep-hours: must be from 0 to {_MOST_HOURS:,}")
    with _opened(arguments, settings, run_id) as store:
        left = retention.compact(store, arguments.keep_hours, settings, run_id)
    n_tables = plural(len(table_names()) - len(left), "table")
    print(f"compact: {n_tables}, with {plural(arguments.keep_hours, 'hour')} of history kept")
    if left:
        raise NamerecError(f"{', '.join(left)}: not compacted, as a run that wrote them has not finished; run it again")


def _corrections(settings: Settings, folder: str) -> list[Correction] | None:
    return given_corrections(Path(settings.corrections), folder) if settings.corrections else None


def _with_checked_model(arguments: Namespace) -> Settings:
    settings = settings_from(arguments)
    find_bundles(settings.model)
    if settings.device.startswith("cuda") and not is_submitted():  # on a cluster, the driver needs no GPU
        from namerec_core.inference.devices import choose_device

        choose_device(settings.device)
    return settings


def _checked_inputs(arguments: Namespace, settings: Settings) -> tuple[list[Branch], list[str]]:
    """The inputs, and a word on each that is empty. The others are still read, but a crawler may have failed."""
    given, tables = _with_list(arguments.inputs, arguments.list, "INPUT"), absolute(arguments.tables)
    inputs = resolve_inputs(given)
    if not any(holds_a_page(branch, settings.limits, exclude=tables) for branch in inputs):
        which = given[0] + (f" and {len(given) - 1} more" if len(given) > 1 else "")
        expected = "HTML, text, WARC, ARC, WET, WACZ, Parquet or JSON Lines files"
        raise UsageError(f"{which}: no pages here; expected {expected}")
    empty = (name for name, branch in zip(given, inputs, strict=True) if is_empty(branch, exclude=tables))
    return inputs, [f"{name}: this input is empty" for name in empty]


def _with_list(items: list[str], file: Path | None, what: str) -> list[str]:
    # Windows' "Copy as path" and spreadsheets put quotes around a value.
    lines = [line.strip().strip('"') for line in read_text(file).splitlines()] if file else []
    items = items + [line for line in lines if line and not line.startswith("#")]
    if not items or "" in items:
        raise UsageError(f"give at least one {what}, and no empty one")
    return items


def _opened(
    arguments: Namespace, settings: Settings, run_id: str, as_one: Iterable[str] = (), *, must_exist: bool = True
) -> AbstractContextManager[Store]:
    return opened(arguments.tables, settings, run_id, as_one=as_one, must_exist=must_exist, verbose=arguments.verbose)
