import tempfile
from argparse import Namespace
from pathlib import Path

from namerec_core.analysis.tables import Tables
from namerec_core.errors import UsageError
from namerec_core.export.flat_files import write_csv, write_neo4j, write_parquet
from namerec_core.export.graphml import write_graphml
from namerec_core.export.jsonld import write_jsonld
from namerec_core.storage.table_format import no_graph_error

_OF_A_TABLE = {"csv": write_csv, "parquet": write_parquet}
_OF_THE_GRAPH = {"graphml": write_graphml, "jsonld": write_jsonld}


def export(arguments: Namespace) -> None:
    tables, kind, out = Tables(arguments.tables), arguments.format, arguments.out
    if kind not in _OF_A_TABLE:
        if not tables.has_graph:
            raise no_graph_error(tables.folder)
        if arguments.table:
            raise UsageError(f"--table: goes with csv and parquet only; {kind} holds the whole graph")
    elif (arguments.table or "people") not in tables.names:
        raise UsageError(f"{arguments.table}: no such table; there are {', '.join(tables.names)}")
    if out.exists() and out.is_dir() != (kind == "neo4j"):
        raise UsageError(f"{out}: {kind} needs {'a folder' if kind == 'neo4j' else 'the name of a file'}")

    folder = out if kind == "neo4j" else out.parent
    folder.mkdir(parents=True, exist_ok=True)
    # An export that fails leaves the last one as it was.
    with tempfile.TemporaryDirectory(dir=folder) as unfinished:
        if kind == "neo4j":
            write_neo4j(tables, Path(unfinished))
        elif kind in _OF_A_TABLE:
            _OF_A_TABLE[kind](tables, arguments.table or "people", Path(unfinished, out.name))
        else:
            _OF_THE_GRAPH[kind](tables, Path(unfinished, out.name))
        for file in Path(unfinished).iterdir():
            file.replace(folder / file.name)
    print(f"export: wrote {out}")
