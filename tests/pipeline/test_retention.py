import json
import os
import shutil
import time

import pytest
from deltalake import DeltaTable, write_deltalake

from namerec_core.cli.main import main
from tests.support.crawls import write
from tests.support.tables import content, rows

pytestmark = pytest.mark.slow


def test_compaction_keeps_the_rows_in_fewer_files(clean_run, tmp_path):
    tables = shutil.copytree(clean_run.tables, tmp_path / "tables")
    mentions = DeltaTable(tables / "mentions").to_pyarrow_dataset().to_table()  # so small a run writes one file
    write_deltalake(tables / "mentions", mentions[:10], mode="overwrite")
    write_deltalake(tables / "mentions", mentions[10:], mode="append")
    assert len(list(tables.glob("mentions/*.parquet"))) > 1
    assert main(["compact", str(tables), "--keep-hours", "0"]) == 0
    assert len(list(tables.glob("mentions/*.parquet"))) == 1
    assert content(tables) == content(clean_run.tables)


def test_compaction_keeps_as_much_history_as_it_says(spark, tmp_path):
    crawl, tables = tmp_path / "crawl", tmp_path / "tables"
    for text in ("First", "Second", "Third"):
        assert main(["ingest", str(write(crawl / "a.txt", text).parent), "--out", str(tables)]) == 0
    for version, days_ago in ((2, 40), (3, 20)):
        backdate(tables / "pages", version, days_ago)
    assert main(["compact", str(tables), "--keep-hours", "720"]) == 0

    def text_in(version):
        return DeltaTable(tables / "pages", version).to_pyarrow_dataset().to_table()["text"].to_pylist()

    assert text_in(2) == ["Second"]  # replaced 20 days ago
    with pytest.raises(FileNotFoundError):
        text_in(1)
    assert DeltaTable(tables / "pages").metadata().configuration["delta.logRetentionDuration"] == "interval 720 hours"
    assert [run["status"] for run in rows(tables, "runs") if run["stage"] == "compact"] == ["succeeded"]


def backdate(table, version, days):
    """As if the commit had removed its files that long ago."""
    then, commit = time.time() - days * 86_400, table / f"_delta_log/{version:020}.json"
    actions = list(map(json.loads, commit.read_text().splitlines()))
    for removal in filter(None, (action.get("remove") for action in actions)):
        removal["deletionTimestamp"] = int(then * 1000)
        os.utime(table / removal["path"], (then, then))
    write(commit, "\n".join(map(json.dumps, actions)))
