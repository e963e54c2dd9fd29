"""Delta has no transactions across tables. So a writer pins the versions that agree, and readers keep to those."""

import json
from dataclasses import asdict, dataclass, field

from namerec_core.storage.files import delete_file, names_in, read_small, write_small
from namerec_core.storage.table_format import PINS_FILE


@dataclass
class Pins:
    versions: dict[str, int] = field(default_factory=dict)
    """Of the tables that a command is writing, or left unfinished. The others are read as they are."""
    had_graph: bool = False


def read_pins(folder: str) -> Pins:
    return Pins(**json.loads(read_small(f"{folder}/{PINS_FILE}") or "{}"))


def write_pins(folder: str, pins: Pins) -> None:
    if pins.versions:
        write_small(f"{folder}/{PINS_FILE}", json.dumps(asdict(pins)) + "\n")
    else:
        delete_file(f"{folder}/{PINS_FILE}")


def latest_version(table_folder: str) -> int | None:
    """None if there is no Delta table."""
    commits = (name.removesuffix(".json") for name in names_in(f"{table_folder}/_delta_log"))
    return max((int(commit) for commit in commits if commit.isdecimal()), default=None)
