import os
import tarfile

import pytest
from hypothesis import settings
from pyspark.sql import SparkSession

from namerec_core import Recognizer
from namerec_core.cli.main import main
from namerec_core.pipeline.session import start_spark
from tests.support.crawls import PROJECT, write
from tests.support.graph_crawl import PAGES, build_graph
from tests.support.processes import FAULTY_DAEMON

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")
os.environ["HF_HUB_OFFLINE"] = "1"
SHARED_TABLES = ("clean_run", "graph_tables", "example_tables")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share built tables, or a file, go to one process, so that nothing is built twice."""
    for item in items:
        group = next((name for name in SHARED_TABLES if name in item.fixturenames), item.path.stem)
        item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    """The commands under test find this session and use it."""
    if "SPARK_REMOTE" in os.environ:
        yield SparkSession.builder.getOrCreate()
        return
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(PROJECT), prepend=os.pathsep)
        defaults = write(
            tmp_path_factory.mktemp("conf") / "spark-defaults.conf",
            f"spark.master local[2]\nspark.sql.shuffle.partitions 2\n{FAULTY_DAEMON}",
        )
        patch.setenv("SPARK_CONF_DIR", str(defaults.parent))
        session = start_spark()
    yield session
    session.stop()


@pytest.fixture(scope="session")
def recognizer():
    return Recognizer.load("auto", "cpu")


@pytest.fixture(scope="session")
def graph_tables(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("graph")
    return build_graph(PAGES, folder / "crawl", folder / "tables")


@pytest.fixture(scope="session")
def example_tables(spark, tmp_path_factory):
    tables = tmp_path_factory.mktemp("examples") / "tables"
    assert main(["run", str(PROJECT / "examples"), "--out", str(tables)]) == 0
    return tables


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """What commit 76fbafd wrote; tests/released/write_format_1.py says how."""
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(PROJECT / "tests/released/format-1.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder
