"""A real standalone master with two workers, on loopback."""

import json
import re
from contextlib import ExitStack

import pytest

from namerec_core.pipeline.session import local_driver_settings
from namerec_core.storage.schemas import table_names
from tests.support.crawls import PROJECT, write
from tests.support.processes import BIN, FAULTY_DAEMON, background, call, free_port, wait_until
from tests.support.tables import NAME_TABLES, content

pytestmark = pytest.mark.slow

SHORT_LIVED_JVM = local_driver_settings()["spark.driver.defaultJavaOptions"]


@pytest.fixture
def master(tmp_path):
    port = free_port()
    url = f"spark://127.0.0.1:{port}"
    with ExitStack() as stack:

        def start(name, role, *arguments, ready):
            log = tmp_path / f"{name}.log"
            command = [BIN / "spark-class", f"org.apache.spark.deploy.{role}", "--host", "127.0.0.1", "--webui-port", 0]
            # No GPU is visible, whatever this machine has: the addresses are made up.
            env = {"FUSES": tmp_path / "fuses", "CUDA_VISIBLE_DEVICES": "", "SPARK_SCALA_VERSION": "2.13"}
            process = stack.enter_context(background(*command, *arguments, log=log, **env))
            wait_until(lambda: ready in log.read_text(), process, log)

        properties = write(tmp_path / "master.conf", "spark.master.rest.enabled false")
        start("master", "master.Master", "--port", port, "--properties-file", properties, ready="I have been elected")
        for gpu in ("3", "5"):
            script = write(
                tmp_path / f"gpu{gpu}.sh", f"#!/bin/sh\necho '{json.dumps({'name': 'gpu', 'addresses': [gpu]})}'"
            )
            script.chmod(0o755)
            resources = f"spark.worker.resource.gpu.amount 1\nspark.worker.resource.gpu.discoveryScript {script}"
            options = [
                "--properties-file",
                write(tmp_path / f"{gpu}.conf", resources),
                "--work-dir",
                tmp_path / f"work{gpu}",
            ]
            start(
                f"worker{gpu}",
                "worker.Worker",
                "--cores",
                1,
                "--memory",
                "2g",
                *options,
                url,
                ready="Successfully registered",
            )
        yield url


@pytest.mark.parametrize("profile", ["gpu-cluster", "cpu-cluster"])
def test_a_cluster_writes_the_local_runs_tables_though_an_executor_is_killed(master, clean_run, tmp_path, profile):
    tables, fuse = tmp_path / "tables", write(tmp_path / "fuses/EXECUTOR", "")
    scaled_down = [
        "executor.cores=1",
        "task.cpus=1",
        "dynamicAllocation.maxExecutors=2",
        "executor.memory=1g",
        "driver.memory=1g",
        "sql.shuffle.partitions=2",
        *(f"{role}.defaultJavaOptions={SHORT_LIVED_JVM}" for role in ("driver", "executor")),
    ]
    on_loopback = ["driver.host=127.0.0.1", "ui.enabled=false"]
    submit = [PROJECT / "scripts/submit", profile, "--master", master]
    for setting in (*(f"spark.{setting}" for setting in scaled_down + on_loopback), FAULTY_DAEMON):
        submit += ["--conf", setting]

    model = ["--model", clean_run.bundle.name]  # a path that means nothing on the executors
    if profile == "gpu-cluster":
        call(*submit, PROJECT / "jobs/run.py", clean_run.crawl, "--out", tables, *model, cwd=clean_run.bundle.parent)
    else:
        call(*submit, PROJECT / "jobs/ingest.py", clean_run.crawl, "--out", tables, "--split-mb", "0.001")
        call(*submit, PROJECT / "jobs/extract.py", tables, *model, cwd=clean_run.bundle.parent)

    assert not fuse.exists()
    assert not (clean_run.bundle.parent / "spark-warehouse").exists()
    compared = table_names() if profile == "gpu-cluster" else NAME_TABLES
    assert content(tables, compared) == content(clean_run.tables, compared)
    logs = {gpu: "".join(log.read_text() for log in tmp_path.glob(f"work{gpu}/*/*/stderr")) for gpu in ("3", "5")}
    given = {(worker, gpu) for worker, log in logs.items() for gpu in re.findall(r"The task has GPU (\d)", log)}
    assert {("3", "3"), ("5", "5")} >= given
    assert bool(given) == (profile == "gpu-cluster")
