import re
from pathlib import Path

import pytest
from pyarrow import fs

from namerec_core.storage.files import filesystem
from namerec_core.storage.schemas import table_names
from tests.support.crawls import PROJECT, write
from tests.support.manual import code_of
from tests.support.processes import BIN, background, call, wait_until
from tests.support.tables import content

pytestmark = pytest.mark.outside

# Those have the paths of the files that were read, and the times of their last change.
COMPARED = sorted(set(table_names()) - {"pages", "fetches", "inputs"})


def test_the_manuals_command_gives_the_local_runs_tables_on_hdfs(example_tables, class_path, tmp_path):
    log, hadoop = (
        tmp_path / "log",
        class_path(
            "org.apache.hadoop:hadoop-client-minicluster:3.5.0",
            "junit:junit:4.13.2",
            "org.junit.jupiter:junit-jupiter-api:5.13.3",
            "org.mockito:mockito-core:4.11.0",
            "org.slf4j:slf4j-reload4j:1.7.36",
            "org.bouncycastle:bcpkix-jdk18on:1.82",
        ),
    )
    opens = "--add-opens=java.base/java.lang=ALL-UNNAMED"
    cluster = ["java", opens, f"-Dtest.build.data={tmp_path}", "-cp", hadoop, Path(__file__).with_name("OneNode.java")]
    with background(*cluster, tmp_path, log=log, cwd=tmp_path) as process:
        wait_until(lambda: "ready at" in log.read_text(), process, log)
        hdfs, _ = filesystem(root := re.search(r"ready at (\S+)", log.read_text())[1])
        fs.copy_files(str(PROJECT / "examples"), "/data/crawl", destination_filesystem=hdfs, use_threads=False)

        call("git", "clone", "--quiet", PROJECT, tmp_path / "clone")
        on_loopback = "spark.ui.enabled false\nspark.yarn.appMasterEnv.SPARK_LOCAL_IP 127.0.0.1\n"
        write(tmp_path / "spark-defaults.conf", f"{on_loopback}spark.executorEnv.SPARK_LOCAL_IP 127.0.0.1")
        folders = {"HADOOP_CONF_DIR": tmp_path, "SPARK_CONF_DIR": tmp_path, "PYTHONPATH": ""}
        recipe = code_of("cluster.md", "sh", after="## YARN").replace("hdfs://NAMENODE", root)
        call("bash", "-ec", recipe, cwd=tmp_path / "clone", UV_PYTHON=BIN / "python", **folders)

        assert "Adaeze N. Okafor" in call(BIN / "namerec", "query", f"{root}/data/tables", "FROM people").stdout
        (tmp_path / "tables").mkdir()
        fs.copy_files("/data/tables", str(tmp_path / "tables"), source_filesystem=hdfs, use_threads=False)
    assert content(tmp_path / "tables", COMPARED) == content(example_tables, COMPARED)
