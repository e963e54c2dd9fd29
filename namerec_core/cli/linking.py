"""The `link` command. It starts Spark only to migrate tables of an older format."""

import sys
from argparse import Namespace
from collections.abc import Collection, Iterable, Sequence

from namerec_core.cli.arguments import settings_from
from namerec_core.cli.correcting import stored_verdicts
from namerec_core.cli.printing import inert, plural
from namerec_core.linking.columns import ROLES
from namerec_core.linking.entries import PEOPLE_COLUMNS
from namerec_core.linking.known import Known, read_known
from namerec_core.linking.links import Link, Verdict
from namerec_core.linking.matching import link_all
from namerec_core.linking.search import Sieve
from namerec_core.pipeline.opening import opened
from namerec_core.pipeline.runs import new_run_id, recorded
from namerec_core.storage.files import absolute
from namerec_core.storage.folder import TableFolder, writing_to
from namerec_core.storage.schemas import Row
from namerec_core.storage.table_format import (
    TABLE_FORMAT,
    check_format,
    has_finished_graph,
    no_graph_error,
    stored_format,
)

_BAD_VALUES_NAMED = 20


def link(arguments: Namespace) -> None:
    settings, run_id, folder = settings_from(arguments), new_run_id(), absolute(arguments.tables)
    known = _known(arguments)
    check_format(folder, must_exist=True)
    _check_graph(folder)
    if stored_format(folder) < TABLE_FORMAT:
        with opened(folder, settings, run_id, as_one=(), must_exist=True, verbose=arguments.verbose):
            pass
    with writing_to(folder) as lock:
        _check_graph(folder)  # a run may have died since
        store = TableFolder(folder, lock)
        with recorded(store, run_id, "link", settings):
            links = store_links(store, known, stored_verdicts(folder))
    n_linked, n_unsure = sum(bool(one.person_id) for one in links), sum(bool(one.candidates) for one in links)
    n_missing = len(links) - n_linked - n_unsure
    print(f"link: {len(links):,} known: {n_linked:,} linked, {n_unsure:,} ambiguous, {n_missing:,} not found")


def store_links(store: TableFolder, known: Sequence[Known], verdicts: Sequence[Verdict]) -> list[Link]:
    links = link_all(known, _Stored(store), verdicts)
    with store.unseen(("known_people", "person_links")):
        store.tables["known_people"].overwrite(one._asdict() for one in known)
        store.tables["person_links"].overwrite(one._asdict() for one in links)
    return links


class _Stored:
    def __init__(self, store: TableFolder) -> None:
        self._store = store

    def sifted(self, sieve: Sieve) -> Iterable[Row]:
        return sieve(self._store.tables["people"].rows(PEOPLE_COLUMNS))

    def rows_with(self, table: str, column: str, values: Collection[str]) -> Iterable[Row]:
        return (row for row in self._store.tables[table].rows() if row[column] in values)


def _known(arguments: Namespace) -> list[Known]:
    columns = {role: heading for role in ROLES if (heading := getattr(arguments, f"{role}_column"))}
    problems: list[str] = []
    known = read_known(arguments.known, problems.append, columns, arguments.sheet)
    for problem in problems[:_BAD_VALUES_NAMED]:
        print(f"namerec: {inert(problem)}", file=sys.stderr)
    if more := problems[_BAD_VALUES_NAMED:]:
        print(f"namerec: {arguments.known}: and {plural(len(more), 'more bad value')}", file=sys.stderr)
    return known


def _check_graph(folder: str) -> None:
    if not has_finished_graph(folder):
        raise no_graph_error(folder)
