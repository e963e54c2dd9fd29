import os

import pytest
from hypothesis import settings

from namerec_core import Recognizer
from namerec_core.cli.main import main
from namerec_core.pipeline.session import start_spark
from tests.support.crawls import PROJECT
from tests.support.graph_crawl import write_homepages
from tests.support.processes import FAULTY_DAEMON

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")
os.environ["HF_HUB_OFFLINE"] = "1"


@pytest.fixture(scope="session")
def spark():
    """The commands under test find this session and use it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(PROJECT))
        patch.setenv("PYSPARK_SUBMIT_ARGS", f"--master local[2] --conf {FAULTY_DAEMON} pyspark-shell")
        session = start_spark()
    yield session
    session.stop()


@pytest.fixture(scope="session")
def recognizer():
    return Recognizer.load("auto", "cpu")


@pytest.fixture(scope="session")
def graph_tables(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("graph")
    assert main(["run", str(write_homepages(folder / "crawl")), "--out", str(folder / "tables")]) == 0
    return folder / "tables"
