"""The `doctor` command: tries each thing that a run needs, and says how to mend what fails."""

import os
import re
import subprocess
import tempfile
import uuid
from argparse import Namespace
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

import pyspark

from namerec_core.cli.arguments import settings_from
from namerec_core.errors import NamerecError
from namerec_core.inference.recognizer import Recognizer
from namerec_core.pipeline.frames import from_driver, map_rows
from namerec_core.pipeline.jars import s3_jars, spark_jar
from namerec_core.pipeline.session import find_java, start_spark
from namerec_core.pipeline.settings import Settings
from namerec_core.storage.delta import Table
from namerec_core.storage.files import absolute, delete_file, is_remote, stat, write_small
from namerec_core.storage.table_format import check_format, check_no_clash

_JAVAS = {"3.5": (8, 17), "4.0": (17, 21), "4.1": (17, 21), "4.2": (17, 25)}
"""The oldest and the newest that each Spark runs on."""
_SPARK_LINE = pyspark.__version__[:3]


def doctor(arguments: Namespace) -> int:
    settings, tables = settings_from(arguments), absolute(arguments.tables)
    checks: dict[str, tuple[Callable[[], str], str]] = {
        "Java": (_java, "Install Java 17 (apt install openjdk-17-jre-headless), or point JAVA_HOME at it"),
        "Spark": (_spark, "Install the pyspark of your Spark, as with pip install 'pyspark==3.5.*'"),
        "Delta": (_delta, "pip install --force-reinstall deltalake"),
        "jars": (lambda: _jars(tables), "See docs/cluster.md, under Object stores"),
        "device": (lambda: _device(settings), "Give --device cpu, or install a PyTorch that is built for this GPU"),
        "output": (lambda: _output(tables), "Choose another folder, or check its permissions and your credentials"),
    }
    n_failed = 0
    for name, (check, advice) in checks.items():
        try:
            print(f"ok      {name:7}{check()}", flush=True)
        except Exception as error:  # whatever it is, it is the finding
            cause = str(error).strip().partition("\n")[0][:300]
            print(f"FAILED  {name:7}{cause}\n{'':15}{advice}", flush=True)
            n_failed += 1
    return int(n_failed > 0)


def _java() -> str:
    if not (java := find_java()):
        raise NamerecError(f"there is none in {os.environ.get('JAVA_HOME') or 'PATH'}")
    said = subprocess.run([java, "-version"], capture_output=True, text=True, check=True).stderr
    [major, *_] = map(int, re.findall(r'version "(?:1\.)?(\d+)', said))
    oldest, newest = _JAVAS.get(_SPARK_LINE, (major, major))
    if not oldest <= major <= newest:
        raise NamerecError(f"{java} is Java {major}; Spark {_SPARK_LINE} needs {oldest} to {newest}")
    return f"{major}, {java}"


def _spark() -> str:
    if _SPARK_LINE not in _JAVAS:
        raise NamerecError(f"pyspark is {pyspark.__version__}; namerec runs on {', '.join(_JAVAS)}")
    if f"-{_SPARK_LINE}." not in (core := spark_jar("spark-core_") or Path("no Spark")).name:
        raise NamerecError(f"pyspark is {pyspark.__version__}, but SPARK_HOME has {core.name}")
    spark = start_spark()
    map_rows(from_driver(spark, [{"number": 1}], "number int"), iter, "number int").collect()
    return f"{spark.version}; a Python task ran on {spark.conf.get('spark.master')}"


def _delta() -> str:
    with tempfile.TemporaryDirectory() as folder:
        Table(folder, "runs", lambda: None).overwrite([{"run_id": "trial"}])
    return f"deltalake {version('deltalake')} wrote a table; Spark needs no Delta of its own"


def _jars(tables: str) -> str:
    if not tables.startswith("s3"):
        return "none are needed for these tables"
    return f"hadoop-aws is in {(spark_jar('hadoop-aws') or s3_jars()[0]).parent}"


def _device(settings: Settings) -> str:
    [trial] = Recognizer.load(settings.model, settings.device, **settings.inference_options).attempt(["Jane Doe"])
    trial.names_or_raise("a trial text")
    return f"the model {settings.model} ran on {trial.device}"


def _output(tables: str) -> str:
    if (entry := stat(tables)) and not entry.is_folder:
        raise NamerecError(f"{tables}: is no folder")
    check_format(tables, must_exist=False)
    check_no_clash(tables)
    existing = (
        tables if is_remote(tables) else str(next(x for x in (Path(tables), *Path(tables).parents) if x.exists()))
    )
    if tables.startswith("hdfs"):  # unlike an object store it has real folders
        existing = tables if entry else tables.rpartition("/")[0]
    write_small(trial := f"{existing}/_trial-{uuid.uuid4().hex}", "")
    delete_file(trial)
    return f"{tables} can be written"
