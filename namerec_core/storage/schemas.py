"""schemas/ is the only definition of the tables."""

from functools import cache
from typing import Any

from namerec_core.storage.config_files import project_folder, read_toml

Row = dict[str, Any]


def table_names() -> list[str]:
    return sorted(path.stem for path in project_folder("schemas").glob("*.toml"))


@cache
def definition(table: str) -> dict[str, Any]:
    return read_toml(project_folder("schemas") / f"{table}.toml")


def ddl(table: str, *only: str) -> str:
    columns = definition(table)["columns"]
    return ", ".join(f"`{name}` {columns[name]['type']}" for name in only or columns)


def list_of(columns: str) -> str:
    """The type of a column that holds many such rows."""
    return f"array<struct<{columns}>>"
