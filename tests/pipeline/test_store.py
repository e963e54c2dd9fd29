import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from deltalake import DeltaTable
from deltalake.exceptions import CommitFailedError

from namerec_core.errors import NamerecError
from namerec_core.pipeline import deleting
from namerec_core.pipeline.frames import map_rows
from namerec_core.pipeline.store import Store
from namerec_core.storage.lock import Lock
from namerec_core.storage.schemas import ddl
from tests.support.tables import n_commits, rows


@pytest.mark.slow
def test_a_stalled_writer_cannot_commit_once_its_lock_was_taken_over(spark, tmp_path):
    tables, started, go_on = tmp_path / "tables", tmp_path / "started", tmp_path / "go on"

    def stalling(some):
        started.touch()
        while not go_on.exists():
            time.sleep(0.05)
        return some

    tables.mkdir()
    stalled = Store(spark, str(tables), Lock())
    late = map_rows(stalled.rows("inputs", [{"source": "late"}]).coalesce(1), stalling, ddl("inputs"))
    with ThreadPoolExecutor() as pool:
        write = pool.submit(stalled.overwrite, "inputs", late)
        try:
            while not (started.exists() or write.done()):
                time.sleep(0.05)
            Store(spark, str(tables), Lock(was_taken_over=True))
        finally:
            go_on.touch()
        with pytest.raises(CommitFailedError):
            write.result()
    assert rows(tables, "inputs") == []


@pytest.fixture(params=["on the driver", "in tasks"])
def either_way(request, monkeypatch):
    if request.param == "in tasks":
        monkeypatch.setattr(deleting, "_MOST_BYTES", 0)


def test_a_key_of_two_columns_matches_whole_and_a_null_matches_nothing(spark, tmp_path, either_way):
    store, pairs = Store(spark, str(tmp_path), Lock()), [("a", "bc"), ("ab", "c"), ("a", None), ("d", "bc")]
    stored = store.rows("removals", ({"doc_id": page, "reason": reason} for page, reason in pairs))
    store.append("removals", stored)
    store.replace("removals", stored.where("doc_id = 'a'").select("doc_id", "reason"))
    assert {(row["doc_id"], row["reason"]) for row in rows(tmp_path, "removals")} == set(pairs[1:])


def test_a_replacement_writes_only_the_files_that_hold_its_keys(spark, tmp_path, either_way):
    store = Store(spark, str(tmp_path), Lock())
    for group in ("ab", "cd"):
        store.append("removals", store.rows("removals", ({"doc_id": key, "url": "old"} for key in group)).coalesce(1))
    before, new = store.tables["removals"].files(), store.rows("removals", [{"doc_id": "c", "url": "new"}])
    assert sorted(file[2:] for file in before) == [(2, "a", "b"), (2, "c", "d")]

    store.replace("removals", new.select("doc_id"), new)
    assert sorted(row["doc_id"] + row["url"] for row in rows(tmp_path, "removals")) == ["aold", "bold", "cnew", "dold"]
    assert [file.first_doc_id for file in before if file in store.tables["removals"].files()] == ["a"]

    n_before = n_commits(tmp_path, "removals")
    store.replace("removals", store.rows("removals", [{"doc_id": "z"}]).select("doc_id"), new.limit(0))
    assert (n_commits(tmp_path, "removals"), store.count("removals")) == (n_before, 4)


def test_a_table_whose_files_no_longer_say_all_is_refused(spark, tmp_path):
    Store(spark, str(tmp_path), Lock())
    DeltaTable(tmp_path / "pages").alter.set_table_properties({"delta.enableDeletionVectors": "true"})
    with pytest.raises(NamerecError, match="pages: another program"):
        Store(spark, str(tmp_path), Lock())
