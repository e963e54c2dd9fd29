"""Other versions of Spark, and Spark Connect. Each runs in a process of its own."""

import os
import shutil
import sys

import pytest

from tests.support.crawls import PROJECT
from tests.support.processes import BIN, FAULTY_DAEMON, background, call, free_port, wait_until
from tests.support.tables import content, rows

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("version", os.environ.get("OTHER_SPARKS", "3.5").split())
def test_another_spark_gives_the_same_tables_and_carries_ours_on(example_tables, tmp_path, version):
    there, carried = tmp_path / "there", shutil.copytree(example_tables, tmp_path / "carried")
    with_spark = [PROJECT / "scripts/with-spark", version]
    assert call(*with_spark, "python", "-c", "import pyspark; print(pyspark.__version__)").stdout.startswith(version)
    call(*with_spark, "namerec", "run", PROJECT / "examples", "--out", there)
    assert content(there) == content(example_tables)

    gone = "https://linguistics.example.org/staff.html"
    call(*with_spark, "namerec", "forget", carried, gone)
    before, after = ({one["person_id"] for one in rows(tables, "people")} for tables in (example_tables, carried))
    assert after < before
    assert len(before - after) == sum(one["url"] == gone for one in rows(example_tables, "mentions"))


def test_extract_names_passes_its_tests_through_spark_connect(tmp_path):
    port, log = free_port(), tmp_path / "log"
    server = [PROJECT / "scripts/submit", "local", "--class", "org.apache.spark.sql.connect.service.SparkConnectServer"]
    on_loopback = ["connect.grpc.binding.address=127.0.0.1", f"connect.grpc.binding.port={port}", "ui.enabled=false"]
    for setting in (FAULTY_DAEMON, *(f"spark.{one}" for one in on_loopback), f"spark.sql.warehouse.dir={tmp_path}"):
        server += ["--conf", setting]
    tests = [PROJECT / "tests/pipeline/test_extract_names.py", "-n0", "-m", "slow or not slow"]
    with background(*server, "spark-internal", log=log, PYSPARK_PYTHON=BIN / "python") as process:
        wait_until(lambda: "server started" in log.read_text(), process, log)
        done = call(sys.executable, "-m", "pytest", *tests, cwd=PROJECT, SPARK_REMOTE=f"sc://127.0.0.1:{port}")
    assert "4 passed" in done.stdout
