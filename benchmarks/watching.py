"""Runs a namerec command and watches its processes."""

import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import DEVNULL

import psutil
from deltalake import DeltaTable


@dataclass
class Measurement:
    seconds: float = 0
    peak_mb: float = 0
    """The proportional set size of the driver, the JVM and the Python workers together."""
    driver_peak_mb: float = 0
    worker_peak_mb: float = 0
    """The kernel's high-water mark of one worker's resident set."""


def watch(*arguments: str | Path) -> Measurement:
    started, seen = time.monotonic(), Measurement()
    driver = psutil.Popen([sys.executable, "-m", "namerec_core", *arguments], stdout=DEVNULL)
    while driver.poll() is None:
        with suppress(psutil.NoSuchProcess):
            children = driver.children(recursive=True)
            sizes = [_status_mb(process, "smaps_rollup", "Pss") for process in (driver, *children)]
            workers = [_status_mb(child, "status", "VmHWM") for child in children if child.name().startswith("python")]
            seen.peak_mb, seen.driver_peak_mb = max(seen.peak_mb, sum(sizes)), max(seen.driver_peak_mb, sizes[0])
            seen.worker_peak_mb = max([seen.worker_peak_mb, *workers])
        with suppress(psutil.TimeoutExpired):
            driver.wait(1)
    seen.seconds = time.monotonic() - started
    if driver.returncode:
        sys.exit(f"namerec {arguments[0]} failed")
    return seen


def column(table: Path, name: str) -> list:
    return DeltaTable(str(table)).to_pyarrow_dataset().to_table([name])[name].to_pylist()


def _status_mb(process: psutil.Process, file: str, key: str) -> float:
    try:
        lines = Path(f"/proc/{process.pid}/{file}").read_text().splitlines()
    except (FileNotFoundError, ProcessLookupError):  # one process that has ended must not void the whole sample
        return 0
    return sum(int(line.split()[1]) for line in lines if line.startswith(f"{key}:")) / 1000
