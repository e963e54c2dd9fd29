"""What a folder of tables holds beside the tables. All of it can be checked before Spark starts."""

import json

from namerec_core.errors import NamerecError, UsageError
from namerec_core.storage.files import names_in, read_small, stat, write_small
from namerec_core.storage.lock import LOCK_FILE, is_lock
from namerec_core.storage.schemas import definition, table_names

TABLE_FORMAT = 2
FORMAT_FILE, GRAPH_FILE, PINS_FILE, WORK_FOLDER = "_namerec.json", "_graph", "_pins.json", "_work"
STEPS_FOLDER = "_steps"
BUILDING = "building"


def check_format(folder: str, *, must_exist: bool) -> None:
    if not (marker := _marker(folder)) and must_exist:
        raise UsageError(f"{folder}: no namerec tables here; `namerec run` or `namerec ingest` makes them")
    if (version := marker.get("format", 0)) > TABLE_FORMAT:
        raise NamerecError(f"{folder}: table format {version} is newer than this namerec's {TABLE_FORMAT}; upgrade it")


def check_no_clash(folder: str) -> None:
    """namerec deletes below its own names, so none of them may be the user's."""
    version = _marker(folder).get("format", 0)
    first_used_in = dict.fromkeys((GRAPH_FILE, WORK_FOLDER), 1) | {PINS_FILE: 2, STEPS_FOLDER: 2}
    first_used_in |= {table: definition(table).get("since_format", 1) for table in table_names()}
    for name in sorted(names_in(folder)):
        path = f"{folder}/{name}"
        is_not_ours_yet = first_used_in.get(name, 0) > version
        is_no_table = name in table_names() and names_in(path) and not stat(f"{path}/_delta_log")
        if is_not_ours_yet or is_no_table or (name == LOCK_FILE and not version and not is_lock(path)):
            raise UsageError(f"{path}: is not namerec's, which needs that name; move it, or choose another folder")


def stored_format(folder: str) -> int:
    marker = _marker(folder)
    return marker.get("migrating_from", marker.get("format", TABLE_FORMAT))


def claim_folder(folder: str) -> int:
    """Older code refuses the folder from here on. Returns the format that its tables are still in."""
    stored = stored_format(folder)
    if _marker(folder).get("format") != TABLE_FORMAT:
        mark_format(folder, migrating_from=stored)
    return stored


def mark_format(folder: str, *, migrating_from: int = TABLE_FORMAT) -> None:
    unfinished = {"migrating_from": migrating_from} if migrating_from < TABLE_FORMAT else {}
    write_small(f"{folder}/{FORMAT_FILE}", json.dumps({"format": TABLE_FORMAT} | unfinished) + "\n")


def graph_state(folder: str) -> str:
    """What the graph was built from; `BUILDING` while its tables may disagree; empty if there is none."""
    return read_small(f"{folder}/{GRAPH_FILE}") or ""


def mark_graph(folder: str, state: str) -> None:
    write_small(f"{folder}/{GRAPH_FILE}", state)


def has_finished_graph(folder: str) -> bool:
    return graph_state(folder) not in ("", BUILDING)


def no_graph_error(folder: str) -> UsageError:
    return UsageError(f"{folder}: has no finished graph; `namerec graph` builds it")


def _marker(folder: str) -> dict[str, int]:
    try:
        marker: dict[str, int] = json.loads(read_small(f"{folder}/{FORMAT_FILE}") or "{}")
    except ValueError as error:
        raise UsageError(f"{folder}/{FORMAT_FILE}: is not as namerec wrote it") from error
    return marker
