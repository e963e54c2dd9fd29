"""The format version of a folder of tables, which can be checked before Spark starts."""

import json

from namerec_core.errors import NamerecError, UsageError
from namerec_core.storage.files import read_small, write_small

TABLE_FORMAT = 1
_FILE = "_namerec.json"
_GRAPH_FILE = "_graph"
BUILDING = "building"


def check_format(folder: str, *, must_exist: bool) -> None:
    found = read_small(f"{folder}/{_FILE}")
    if not found and must_exist:
        raise UsageError(f"{folder}: no namerec tables here; `namerec run` or `namerec ingest` makes them")
    if found and (version := json.loads(found)["format"]) > TABLE_FORMAT:
        raise NamerecError(f"{folder}: table format {version} is newer than this namerec's {TABLE_FORMAT}; upgrade it")


def mark_format(folder: str) -> None:
    if not read_small(f"{folder}/{_FILE}"):
        write_small(f"{folder}/{_FILE}", json.dumps({"format": TABLE_FORMAT}) + "\n")


def graph_state(folder: str) -> str:
    """What the graph was built from; `BUILDING` while its tables may disagree; empty if there is none."""
    return read_small(f"{folder}/{_GRAPH_FILE}") or ""


def mark_graph(folder: str, state: str) -> None:
    write_small(f"{folder}/{_GRAPH_FILE}", state)


def check_graph(folder: str) -> None:
    if graph_state(folder) in ("", BUILDING):
        raise UsageError(f"{folder}: has no finished graph; `namerec graph` builds it")
