import os
import sys

import pytest

from tests.support.crawls import PROJECT
from tests.support.processes import BIN, call
from tests.support.tables import names_by_url

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(("origin", "installer"), [("wheel", "pip"), ("git", "uv")])
def test_namerec_runs_outside_the_checkout_without_the_model_hub(tmp_path, origin, installer):
    package = f"git+{PROJECT.as_uri()}"
    if origin == "wheel":
        call(BIN / "uv", "build", "--wheel", "--out-dir", tmp_path, PROJECT)
        [package] = tmp_path.glob("*.whl")
    call(BIN / "uv", "venv", "--python", sys.executable, tmp_path / "env")
    install = [BIN / "uv", "pip", "install", "--python", tmp_path / "env/bin/python"]
    if installer == "pip":  # uv has the large ones in its cache
        call(*install, "pip", "torch", "pyspark")
        install = [tmp_path / "env/bin/pip", "install", "--no-compile"]
    call(*install, package, PYTHONPATH="")

    isolated = {"PYTHONPATH": "", "HF_HOME": tmp_path / "no-models", "PATH": os.environ["PATH"].replace(str(BIN), "")}
    done = call(tmp_path / "env/bin/namerec", "run", PROJECT / "examples", "--out", "tables", cwd=tmp_path, **isolated)
    assert done.stderr == ""
    assert "Hana Morikawa" in done.stdout
    assert names_by_url(tmp_path / "tables")["https://physics.example.edu/~okafor/index.html"] == [
        "Adaeze N. Okafor",
        "Henrik Lindqvist",
        "Pieter van der Meulen",
        "Tomás Ibarra",
        "Priya Raghunathan",
        "Mei-Ling Tsao",
    ]
