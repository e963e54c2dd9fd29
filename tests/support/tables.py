"""Reads tables with delta-rs, as a user without Spark would."""

from datetime import datetime

from deltalake import DeltaTable

from namerec_core import open_tables
from namerec_core.storage.schemas import table_names

NAME_TABLES = ("pages", "mentions", "extractions", "rejects", "removals", "inputs")
_VARYING = ("run_id", "confidence", "first_seen", "changed_at")


def rows(tables, name):
    return DeltaTable(str(tables / name)).to_pyarrow_dataset().to_table().to_pylist()


def names_by_url(tables):
    found = {page["url"]: [] for page in rows(tables, "pages")}
    for mention in sorted(rows(tables, "mentions"), key=lambda mention: mention["start_char"]):
        found[mention["url"]].append(mention["text"])
    return found


def content(tables, names=None):
    """All that two runs over one crawl must agree on. Confidence may differ in its last digit."""
    return {name: _stable(rows(tables, name)) for name in names or table_names() if name != "runs"}


def as_readers_see(tables):
    """The same, through `open_tables`."""
    opened = open_tables(tables)
    return {name: _stable(opened.table(name).to_arrow_table().to_pylist()) for name in table_names() if name != "runs"}


def _stable(some):
    def plain(value):
        return value.timestamp() if isinstance(value, datetime) else value

    return sorted(repr({k: plain(v) for k, v in row.items() if k not in _VARYING}) for row in some)


def n_commits(tables, name):
    return len(list((tables / name / "_delta_log").glob("*.json")))
