import re
import shutil
from pathlib import Path

import pytest

from namerec_core.cli.main import main
from tests.support.crawls import PROJECT, write
from tests.support.manual import code_of
from tests.support.processes import call
from tests.support.tables import content, rows

pytestmark = pytest.mark.outside

OPTIMIZE = """
from pyspark.sql import SparkSession
spark = SparkSession.builder.getOrCreate()
spark.sql("OPTIMIZE delta.`TABLES/mentions`")
print("found", spark.read.format("delta").load("TABLES/mentions").where("doc_id > ''").count(), "mentions")
"""


def test_neo4js_importer_takes_the_files(example_tables, class_path, tmp_path):
    tables = shutil.copytree(example_tables, tmp_path / "tables")
    known = 'id,name,homepage\n"a;""1",Adaeze Okafor,https://physics.example.edu/~okafor/'
    assert main(["link", str(tables), str(write(tmp_path / "staff.csv", known))]) == 0
    assert main(["export", str(tables), "--format", "neo4j", "--out", str(tmp_path / "files")]) == 0
    admin = f"java -cp '{class_path('org.neo4j:neo4j:5.26.30')}' org.neo4j.cli.AdminTool"
    command = code_of("exports.md", "sh", after="## Neo4j").replace("neo4j-admin", admin)
    home = write(tmp_path / "home/conf/neo4j.conf", "").parents[1]
    printed = call("bash", "-ec", command, cwd=tmp_path / "files", NEO4J_HOME=home, NEO4J_CONF=home / "conf").stdout
    assert list(map(int, re.search(r"(\d+) nodes\s+(\d+) relationships", printed).groups())) == [
        sum(len(rows(tables, table)) for table in group)
        for group in (("people", "works"), ("authorships", "collaborations", "advising"))
    ]


def test_sparks_own_delta_reads_and_rewrites_the_tables_and_we_go_on(example_tables, class_path, tmp_path):
    tables = shutil.copytree(example_tables, tmp_path / "tables")
    jars = Path(class_path("io.delta:delta-spark_4.2_2.13:4.4.1")).parent.iterdir()
    delta = ["--jars", ",".join(str(jar) for jar in jars if jar.name.startswith(("delta-", "unitycatalog-")))]
    for setting in (
        "spark.sql.extensions=io.delta.sql.DeltaSparkSessionExtension",
        "spark.sql.catalog.spark_catalog=org.apache.spark.sql.delta.catalog.DeltaCatalog",
        "spark.ui.enabled=false",
    ):
        delta += ["--conf", setting]
    job = write(tmp_path / "job.py", OPTIMIZE.replace("TABLES", str(tables)))
    printed = call(PROJECT / "scripts/submit", "local", *delta, job, cwd=tmp_path).stdout
    assert f"found {len(rows(tables, 'mentions'))} mentions" in printed
    call(PROJECT / "scripts/submit", "local", *delta, PROJECT / "jobs/extract.py", tables, "--token-budget", "9999")
    assert content(tables, ["mentions"]) == content(example_tables, ["mentions"])
