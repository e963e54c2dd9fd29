"""The jars that pip does not bring, fetched once with Spark's own resolver and then kept."""

import os
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

import pyspark
from pyspark.find_spark_home import _find_spark_home

from namerec_core.errors import NamerecError


def java() -> str:
    home = os.environ.get("JAVA_HOME")
    found = shutil.which("java", path=Path(home, "bin") if home else None)
    if found is None:
        raise NamerecError(
            "Spark needs Java 17 or later; install it (apt install openjdk-17-jre-headless) or set JAVA_HOME"
        )
    return found


def delta_jars() -> list[Path]:
    spark_line = ".".join(pyspark.__version__.split(".")[:2])
    return _fetched("io.delta", f"delta-spark_{spark_line}_2.13", version("delta-spark"), ("delta-", "unitycatalog-"))


def s3_jars() -> list[Path]:
    hadoop = _spark_jar("hadoop-client-api").stem.rpartition("-")[2]
    return _fetched("org.apache.hadoop", "hadoop-aws", hadoop, ("hadoop-aws", "bundle", "analyticsaccelerator"))


def _fetched(group: str, artifact: str, release: str, wanted: tuple[str, ...]) -> list[Path]:
    """The artifact and those of its dependencies that Spark lacks, which `wanted` names by prefix."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = Path(os.environ.get("NAMEREC_JARS") or cache / "namerec/jars") / f"{artifact}-{release}"
    if not folder.is_dir():
        print(f"Fetching {artifact} {release} into {folder.parent} (once)", file=sys.stderr)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as work:
            command = [
                java(),
                "-jar",
                str(_spark_jar("ivy")),
                "-cache",
                "cache",
                "-dependency",
                group,
                artifact,
                release,
            ]
            options = ["-confs", "default", "-retrieve", "jars/[artifact]-[revision].[ext]"]
            if subprocess.run(command + options, cwd=work, capture_output=True).returncode:
                raise NamerecError(
                    f"{group}:{artifact}:{release}: cannot be fetched from Maven Central;"
                    f" put its jars in {folder}, or give them to spark-submit with --jars"
                )
            for jar in Path(work, "jars").iterdir():
                if not jar.name.startswith(wanted):
                    jar.unlink()
            if not folder.is_dir():  # another run may have been quicker
                Path(work, "jars").rename(folder)
    return sorted(folder.glob("*.jar"))


def _spark_jar(name: str) -> Path:
    return next(Path(_find_spark_home(), "jars").glob(f"{name}-*.jar"))


if __name__ == "__main__":
    print(*delta_jars(), sep=",")
