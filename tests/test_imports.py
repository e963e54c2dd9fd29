import sys

import pytest

from tests.support.crawls import PROJECT
from tests.support.processes import BIN, call


def test_imports_keep_to_the_contracts_in_pyproject():
    assert " 0 broken" in call(BIN / "lint-imports", "--no-cache", cwd=PROJECT).stdout


@pytest.mark.parametrize(
    ("module", "heavy"),
    [
        ("cli.main", "torch pyspark"),
        ("cli.stages", "torch"),
        ("cli.exporting", "torch pyspark"),
        ("cli.changes", "torch pyspark"),
        ("cli.analysing", "torch pyspark"),
        ("cli.annotating", "torch pyspark"),
        ("inference.recognizer", "transformers"),
    ],
)
def test_starting_a_command_loads_no_heavy_library_that_it_does_not_need(module, heavy):
    loaded = call(sys.executable, "-c", f"import sys, namerec_core.{module}; print(*sys.modules)").stdout.split()
    assert set(loaded) & set(heavy.split()) == set()
