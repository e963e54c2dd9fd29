import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from namerec_core.pipeline.frames import map_rows
from namerec_core.pipeline.schemas import ddl
from namerec_core.pipeline.store import Store
from namerec_core.storage.lock import Lock
from tests.support.tables import rows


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
        with pytest.raises(Exception, match="DELTA_METADATA_CHANGED"):
            write.result()
    assert rows(tables, "inputs") == []
