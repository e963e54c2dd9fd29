"""The `link` command."""

import sys
from argparse import Namespace

from namerec_core.cli.arguments import settings_from
from namerec_core.cli.printing import inert
from namerec_core.linking.known import read_known
from namerec_core.pipeline import link as linking
from namerec_core.pipeline.opening import opened
from namerec_core.pipeline.runs import new_run_id
from namerec_core.storage.files import absolute
from namerec_core.storage.table_format import check_format, has_finished_graph, no_graph_error


def link(arguments: Namespace) -> None:
    settings, run_id, folder = settings_from(arguments), new_run_id(), absolute(arguments.tables)
    known = read_known(arguments.known, lambda problem: print(f"namerec: {inert(problem)}", file=sys.stderr))
    check_format(folder, must_exist=True)
    if not has_finished_graph(folder):
        raise no_graph_error(folder)
    with opened(folder, settings, run_id, as_one=(), must_exist=True, verbose=arguments.verbose) as store:
        n = linking.link(store, known, settings, run_id)
    print(f"link: {len(known):,} known: {n.n_linked:,} linked, {n.n_ambiguous:,} ambiguous, {n.n_missing:,} not found")
