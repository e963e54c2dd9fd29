"""Reads tables with delta-rs, as a user without Spark would."""

from deltalake import DeltaTable

from namerec_core.storage.schemas import table_names

NAME_TABLES = ("pages", "mentions", "extractions", "rejects", "removals", "inputs")


def rows(tables, name):
    return DeltaTable(str(tables / name)).to_pyarrow_dataset().to_table().to_pylist()


def names_by_url(tables):
    found = {page["url"]: [] for page in rows(tables, "pages")}
    for mention in sorted(rows(tables, "mentions"), key=lambda mention: mention["start_char"]):
        found[mention["url"]].append(mention["text"])
    return found


def content(tables, names=None):
    """All that two runs over one crawl must agree on. Confidence may differ in its last digit."""

    def stable(row):
        return repr({key: value for key, value in row.items() if key not in ("run_id", "confidence")})

    return {name: sorted(map(stable, rows(tables, name))) for name in names or table_names() if name != "runs"}


def n_commits(tables, name):
    return len(list((tables / name / "_delta_log").glob("*.json")))
