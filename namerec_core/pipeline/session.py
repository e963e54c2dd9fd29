"""A Spark session, whether spark-submit started the JVM or we do."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from py4j.java_gateway import GatewayParameters, JavaGateway
from pyspark.sql import SparkSession

from namerec_core.errors import NamerecError
from namerec_core.pipeline.jars import s3_jars, spark_home, spark_jar
from namerec_core.storage.config_files import project_folder, read_text

_S3_FILE_SYSTEM = "org.apache.hadoop.fs.s3a.S3AFileSystem"
_JAR_SETTINGS = ("spark.jars", "spark.jars.packages", "spark.driver.extraClassPath")
_DEFAULTS = {
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.ansi.enabled": "true",  # as it is from Spark 4 on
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
    "spark.hadoop.mapreduce.fileoutputcommitter.marksuccessfuljobs": "false",
    "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
    "spark.sql.execution.arrow.pyspark.enabled": "true",
    # We read the tables' files as Parquet, which Databricks refuses by default.
    "spark.databricks.delta.formatCheck.enabled": "false",
}
_LOCAL_DEFAULTS = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.sql.sources.parallelPartitionDiscovery.threshold": "10000",
    # Most queries here are small, and compiling one takes longer than running it.
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.python.sql.dataFrameDebugging.enabled": "false",
    # With a class loader for each session that Spark clones, nothing compiled would be used twice.
    "spark.sql.artifact.isolation.enabled": "false",
}


def is_submitted() -> bool:
    return "PYSPARK_GATEWAY_PORT" in os.environ


def find_java() -> str | None:
    """The one that Spark would start."""
    home = os.environ.get("JAVA_HOME")
    return shutil.which("java", path=Path(home, "bin") if home else None)


def local_driver_settings() -> dict[str, str]:
    """Those of conf/spark/local.conf that must be known before the JVM starts."""
    profile = _properties(project_folder("conf") / "spark/local.conf")
    return {key: value for key, value in profile.items() if key.startswith("spark.driver.")}


def start_spark(tables: str = "", *, verbose: bool = False) -> SparkSession:
    """Settings given to spark-submit, or in spark-defaults.conf, win over the defaults here."""
    if running := SparkSession.getActiveSession():
        return running
    jvm = _SubmittedJvm() if is_submitted() else _NewJvm()
    given, defaults = jvm.settings, _DEFAULTS | ({} if verbose else {"spark.log.level": "OFF"})
    master = given.get("spark.master", "local[*]")
    if local := re.fullmatch(r"local(?:\[(\*|\d+)\])?", master):
        # By default a local master fails the job when a worker dies once.
        given["spark.master"] = f"local[{local[1] or 1},4]"
    if master.startswith("local"):
        defaults |= _LOCAL_DEFAULTS | {"spark.sql.shuffle.partitions": str(4 * (os.cpu_count() or 1))}
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)

    jars = []
    if tables.startswith("s3") and not jvm.has("hadoop-aws", _S3_FILE_SYSTEM):
        jars = s3_jars()
        if endpoint := os.environ.get("AWS_ENDPOINT_URL"):
            defaults |= {"spark.hadoop.fs.s3a.endpoint": endpoint, "spark.hadoop.fs.s3a.path.style.access": "true"}
    if jars and not master.startswith("local"):
        _extend(given, "spark.jars", [jar.as_uri() for jar in jars])
    with jvm.starting(jars, verbose=verbose):
        return SparkSession.builder.config(map={**defaults, **given}).appName("namerec").getOrCreate()


class _NewJvm:
    """The one that PySpark starts with the session."""

    def __init__(self) -> None:
        if not find_java():
            raise NamerecError("Spark needs Java; install it (apt install openjdk-17-jre-headless) or set JAVA_HOME")
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
        defaults = Path(os.environ.get("SPARK_CONF_DIR") or spark_home() / "conf", "spark-defaults.conf")
        self.settings = local_driver_settings() | (_properties(defaults) if defaults.exists() else {})
        if memory := os.environ.get("SPARK_DRIVER_MEMORY"):
            self.settings["spark.driver.memory"] = memory

    def has(self, artifact: str, _class_name: str) -> bool:
        return spark_jar(artifact) is not None or any(artifact in self.settings.get(key, "") for key in _JAR_SETTINGS)

    @contextmanager
    def starting(self, jars: list[Path], *, verbose: bool) -> Iterator[None]:
        _extend(self.settings, "spark.driver.extraClassPath", list(map(str, jars)), os.pathsep)
        try:
            with nullcontext() if verbose else _silenced():
                yield
        except RuntimeError as error:
            raise NamerecError("Spark did not start; `namerec doctor` or --verbose shows why") from error


class _SubmittedJvm:
    """It runs already, and Spark has no way to give it jars. So Java's own way is taken."""

    def __init__(self) -> None:
        port, secret = int(os.environ["PYSPARK_GATEWAY_PORT"]), os.environ["PYSPARK_GATEWAY_SECRET"]
        self._jvm = JavaGateway(gateway_parameters=GatewayParameters(port=port, auth_token=secret)).jvm
        self._loader = self._jvm.Thread.currentThread().getContextClassLoader()
        self.settings = {key: value for key, value in self._jvm.System.getProperties().items() if key[:6] == "spark."}

    def has(self, _artifact: str, class_name: str) -> bool:
        return self._loader.getResource(class_name.replace(".", "/") + ".class") is not None

    @contextmanager
    def starting(self, jars: list[Path], *, verbose: bool) -> Iterator[None]:
        for jar in jars:
            self._loader.addURL(self._jvm.java.net.URL(jar.as_uri()))
        if not verbose:  # `spark.log.level` comes too late for the first lines
            log4j = self._jvm.org.apache.logging.log4j
            self._jvm.org.apache.spark.SparkConf().initializeLogIfNecessary(False, True)
            log4j.core.config.Configurator.setAllLevels("", log4j.Level.OFF)
        yield


@contextmanager
def _silenced() -> Iterator[None]:
    """A process that starts in here writes to nowhere."""
    sys.stdout.flush()
    usual = {stream: os.dup(stream) for stream in (1, 2)}
    try:
        with Path(os.devnull).open("w") as nowhere:
            for stream in usual:
                os.dup2(nowhere.fileno(), stream)
        yield
    finally:
        for stream, copy in usual.items():
            os.dup2(copy, stream)
            os.close(copy)


def _properties(file: Path) -> dict[str, str]:
    return dict(re.findall(r"(?m)^\s*(spark\.[^\s=]+)[ \t=]+(.*\S)", read_text(file)))


def _extend(settings: dict[str, str], key: str, values: list[str], separator: str = ",") -> None:
    if values:
        settings[key] = separator.join(dict.fromkeys(filter(None, [*settings.get(key, "").split(separator), *values])))
