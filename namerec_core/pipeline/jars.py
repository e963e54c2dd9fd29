"""The jars for tables on S3, which pip does not bring. Spark's own resolver fetches them once, and they are kept."""

import os
import subprocess
import sys
import tempfile
from importlib.resources import files
from pathlib import Path

from namerec_core.errors import NamerecError


def spark_home() -> Path:
    return Path(os.environ.get("SPARK_HOME") or str(files("pyspark")))


def spark_jar(name: str) -> Path | None:
    return next((spark_home() / "jars").glob(f"{name}*.jar"), None)


def s3_jars() -> list[Path]:
    hadoop = str(spark_jar("hadoop-client-api")).removesuffix(".jar").rpartition("-")[2]
    return _fetched(
        "org.apache.hadoop", "hadoop-aws", hadoop, ("hadoop-aws", "bundle", "aws-java-sdk", "analyticsaccelerator")
    )


def _fetched(group: str, artifact: str, release: str, wanted: tuple[str, ...]) -> list[Path]:
    """The artifact and those of its dependencies that Spark lacks, which `wanted` names by prefix."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = Path(os.environ.get("NAMEREC_JARS") or cache / "namerec/jars") / f"{artifact}-{release}"
    if not folder.is_dir():
        print(f"Fetching {artifact} {release} into {folder.parent} (once)", file=sys.stderr)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent.absolute()) as work:
            if not _resolve(f"{group}:{artifact}:{release}", Path(work)):
                raise NamerecError(
                    f"{group}:{artifact}:{release}: cannot be fetched from Maven Central;"
                    f" put its jars in {folder}, or give them to spark-submit with --jars"
                )
            for jar in Path(work, "jars").iterdir():
                if not jar.name.partition("_")[2].startswith(wanted):  # Spark puts the group in front
                    jar.unlink()
            if not folder.is_dir():  # another run may have been quicker
                Path(work, "jars").rename(folder)
    return sorted(folder.absolute().glob("*.jar"))


def _resolve(package: str, work: Path) -> bool:
    """Submits a job that does nothing, so that the user's own repositories and proxies apply."""
    (work / "nothing.py").touch()
    options = ["--master", "local", "--deploy-mode", "client", "--packages", package, f"--conf=spark.jars.ivy={work}"]
    environment = os.environ | {"SPARK_HOME": str(spark_home()), "PYSPARK_DRIVER_PYTHON": sys.executable}
    command = [f"{spark_home()}/bin/spark-submit", *options, f"{work}/nothing.py"]
    return subprocess.run(command, env=environment, capture_output=True).returncode == 0


if __name__ == "__main__":
    print(*s3_jars(), sep=",")
