import tempfile
from argparse import Namespace
from dataclasses import fields
from pathlib import Path

from namerec_core.analysis.tables import Tables
from namerec_core.errors import UsageError
from namerec_core.export.filters import TABLES_OF_THE_GRAPH, Filters
from namerec_core.export.flat_files import write_csv, write_parquet
from namerec_core.export.graphml import write_graphml
from namerec_core.export.jsonld import write_jsonld
from namerec_core.export.neo4j import write_neo4j
from namerec_core.export.selection import EDGES, Selection, selected
from namerec_core.storage.table_format import no_graph_error

_OF_A_TABLE = {"csv": write_csv, "parquet": write_parquet}
_OF_THE_GRAPH = {"graphml": write_graphml, "jsonld": write_jsonld}
_FEWER_EDGES = {"graphml": ("collaborations", "advising"), "jsonld": ("authorships",)}


def export(arguments: Namespace) -> None:
    tables, kind, out = Tables(arguments.tables), arguments.format, arguments.out
    table = arguments.table or "people"
    filters = Filters(**{field.name: getattr(arguments, field.name) for field in fields(Filters)})
    needs_graph = kind not in _OF_A_TABLE or filters.sites or (filters.flags and table in TABLES_OF_THE_GRAPH)
    if needs_graph and not tables.has_graph:
        raise no_graph_error(tables.folder)
    if arguments.table and kind not in _OF_A_TABLE:
        raise UsageError(f"--table: goes with csv and parquet only; {kind} holds the whole graph")
    if table not in tables.names:
        raise UsageError(f"{table}: no such table; there are {', '.join(tables.names)}")
    filters.check(tables, table)
    if out.exists() and out.is_dir() != (kind == "neo4j"):
        raise UsageError(f"{out}: {kind} needs {'a folder' if kind == 'neo4j' else 'the name of a file'}")

    with selected(tables, filters, _FEWER_EDGES.get(kind, EDGES)) as selection:
        _write(selection, kind, table, out)
        if filters.flags and table in TABLES_OF_THE_GRAPH:
            kept = (f"{selection.count(x):,} of {tables.dataset(x).count_rows():,} {x}" for x in ("people", "works"))
            print(f"export: the filters keep {' and '.join(kept)}")
    print(f"export: wrote {out}")


def _write(selection: Selection, kind: str, table: str, out: Path) -> None:
    """An export that fails leaves the last one as it was."""
    folder = out if kind == "neo4j" else out.parent
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as unfinished:
        if kind == "neo4j":
            write_neo4j(selection, Path(unfinished))
        elif kind in _OF_A_TABLE:
            _OF_A_TABLE[kind](selection, table, Path(unfinished, out.name))
        else:
            _OF_THE_GRAPH[kind](selection, Path(unfinished, out.name))
        for file in Path(unfinished).iterdir():
            file.replace(folder / file.name)
