"""A Spark session with Delta, whether spark-submit started the JVM or we do."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pyspark import SparkConf, SparkContext
from pyspark.java_gateway import launch_gateway
from pyspark.sql import SparkSession

from namerec_core.errors import NamerecError
from namerec_core.pipeline.jars import delta_jars, java, s3_jars
from namerec_core.storage.config_files import project_folder, read_text

_DELTA_EXTENSION = "io.delta.sql.DeltaSparkSessionExtension"
_S3_FILE_SYSTEM = "org.apache.hadoop.fs.s3a.S3AFileSystem"
_DEFAULTS = {
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    "spark.sql.session.timeZone": "UTC",
    "spark.ui.showConsoleProgress": "false",
    # Our tables have paths of their own, but Spark would make this folder, by default in the working one.
    "spark.sql.warehouse.dir": f"file:{tempfile.gettempdir()}",
    # A row may hold a whole page.
    "spark.sql.parquet.columnarReaderBatchSize": "64",
    "spark.sql.execution.arrow.maxRecordsPerBatch": "256",
    "spark.sql.execution.arrow.maxBytesPerBatch": "16m",
    "spark.sql.parquet.compression.codec": "zstd",
    "spark.hadoop.parquet.block.size": str(32 << 20),
    "spark.hadoop.parquet.page.size.row.check.min": "4",
    # Compressed HTML is far larger in memory than Spark's estimate from its files.
    "spark.sql.autoBroadcastJoinThreshold": "-1",
    "spark.sql.adaptive.autoBroadcastJoinThreshold": "10m",
    # The sources of our merges are files already.
    "spark.databricks.delta.merge.materializeSource": "none",
}
_LOCAL_DEFAULTS = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.databricks.delta.snapshotPartitions": "1",
    # Most queries here are small, and compiling one takes longer than running it.
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.python.sql.dataFrameDebugging.enabled": "false",
}


def is_submitted() -> bool:
    return "PYSPARK_GATEWAY_PORT" in os.environ


def local_driver_settings() -> dict[str, str]:
    """Those of conf/spark/local.conf that must be known before the JVM starts."""
    profile = read_text(project_folder("conf") / "spark/local.conf")
    return dict(re.findall(r"(?m)^(spark\.driver\.\S+)[ \t]+(.*\S)", profile))


def start_spark(tables: str = "", *, verbose: bool = False) -> SparkSession:
    """Settings given to spark-submit win over the defaults here."""
    if running := SparkSession.getActiveSession():
        return running
    jvm = _connect(verbose)
    if not verbose:
        log4j = jvm.org.apache.logging.log4j
        # Spark sets up its logging at the first message, which would undo our levels. So it does that now, silently.
        jvm.org.apache.spark.SparkConf().initializeLogIfNecessary(False, True)
        log4j.core.config.Configurator.setAllLevels("", log4j.Level.OFF)

    conf = SparkConf()
    master = conf.get("spark.master", "local[*]")
    defaults = dict(_DEFAULTS)
    if local := re.fullmatch(r"local(?:\[(\*|\d+)\])?", master):
        # By default a local master fails the job when a worker dies once.
        conf.setMaster(f"local[{local[1] or 1},4]")
    if master.startswith("local"):
        defaults |= _LOCAL_DEFAULTS | {"spark.sql.shuffle.partitions": str(4 * (os.cpu_count() or 1))}
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)

    if not _has_class(jvm, _DELTA_EXTENSION):
        _add_jars(jvm, conf, delta_jars())
    if tables.startswith("s3") and not _has_class(jvm, _S3_FILE_SYSTEM):
        _add_jars(jvm, conf, s3_jars())
        if endpoint := os.environ.get("AWS_ENDPOINT_URL"):
            defaults |= {"spark.hadoop.fs.s3a.endpoint": endpoint, "spark.hadoop.fs.s3a.path.style.access": "true"}
    _extend(conf, "spark.sql.extensions", [_DELTA_EXTENSION])
    for key, value in defaults.items():
        conf.setIfMissing(key, value)
    return SparkSession.builder.config(conf=conf).appName("namerec").getOrCreate()


def _connect(verbose: bool) -> Any:
    conf = SparkConf(loadDefaults=False)
    if not is_submitted():
        java()
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
        conf.setAll(list(local_driver_settings().items()))
        if memory := os.environ.get("SPARK_DRIVER_MEMORY"):
            conf.set("spark.driver.memory", memory)
    try:
        gateway = launch_gateway(conf, {} if verbose else {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL})
    except RuntimeError as error:
        raise NamerecError("Spark did not start. It needs Java 17 or later; --verbose shows its messages") from error
    SparkContext._ensure_initialized(gateway=gateway)
    return gateway.jvm


def _has_class(jvm: Any, name: str) -> bool:
    loader = jvm.Thread.currentThread().getContextClassLoader()
    return loader.getResource(name.replace(".", "/") + ".class") is not None


def _add_jars(jvm: Any, conf: SparkConf, jars: list[Path]) -> None:
    """What --jars does, for a JVM that is running already."""
    for jar in jars:
        jvm.Thread.currentThread().getContextClassLoader().addURL(jvm.java.net.URL(jar.as_uri()))
    if not conf.get("spark.master", "local").startswith("local"):
        _extend(conf, "spark.jars", (jar.as_uri() for jar in jars))


def _extend(conf: SparkConf, key: str, values: Iterable[str]) -> None:
    conf.set(key, ",".join(dict.fromkeys(filter(None, [*conf.get(key, "").split(","), *values]))))
