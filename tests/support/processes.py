"""Commands and servers in processes of their own, on loopback."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from tests.support.crawls import PROJECT

BIN = Path(sys.executable).parent
FAULTY_DAEMON = "spark.python.daemon.module=tests.support.faulty_daemon"


def environment(**more):
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("PYSPARK_")}
    ours = {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "SPARK_LOCAL_IP": "127.0.0.1", "HF_HUB_OFFLINE": "1"}
    return inherited | ours | {"PYTHONPATH": str(PROJECT)} | {key: str(value) for key, value in more.items()}


def call(*command, cwd=None, **env):
    """Runs a command that must succeed."""
    done = subprocess.run(list(map(str, command)), env=environment(**env), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@contextmanager
def background(*command, log, cwd=None, **env):
    """On leaving, kills the process and all that it has started."""
    with log.open("w") as output:
        process = psutil.Popen(list(map(str, command)), env=environment(**env), cwd=cwd, stdout=output, stderr=output)
    try:
        yield process
    finally:
        with suppress(psutil.NoSuchProcess):
            for member in [process, *process.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    member.kill()
        process.wait()


def wait_until(condition, process, log):
    deadline = time.monotonic() + 600
    while not condition():
        assert process.poll() is None, log.read_text()
        assert time.monotonic() < deadline, log.read_text()
        time.sleep(0.02)


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]
