import ast
import sys

import pytest

from tests.support.crawls import PROJECT
from tests.support.processes import call

SHARED = {"errors", "batching"}
MAY_IMPORT = {
    "names": {"numpy"},
    # transformers brings tokenizers and safetensors.
    "models": {"names", "numpy", "torch", "torchcrf", "transformers", "tokenizers", "safetensors"},
    "recognizer": {"names", "models", "torch"},
    "crawl": {"pyarrow", "selectolax", "w3lib", "warcio"},
    "people": {"names", "crawl", "spreadsheets", "pypinyin"},
    "annotation": {"names"},
    "analysis": {"names", "crawl", "config_files", "table_format"}
    | {"deltalake", "duckdb", "jinja2", "networkx", "pyarrow"},
}
MUST_NOT_IMPORT = {"training": {"pipeline", "cli", "pyspark"}, "pipeline": {"training", "cli"}}


def imports_of(part):
    package = PROJECT / "namerec_core"
    modules = set()
    for file in [*package.glob(f"{part}.py"), *package.glob(f"{part}/**/*.py")]:
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.ImportFrom):
                modules.add(node.module)
            elif isinstance(node, ast.Import):
                modules.update(alias.name for alias in node.names)
    assert modules
    return {module.removeprefix("namerec_core.").split(".")[0] for module in modules} - sys.stdlib_module_names - {part}


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_lower_layers_import_only_what_they_may(part):
    assert imports_of(part) - SHARED <= MAY_IMPORT[part]


@pytest.mark.parametrize("part", MUST_NOT_IMPORT)
def test_imports_point_one_way(part):
    assert imports_of(part) & MUST_NOT_IMPORT[part] == set()


@pytest.mark.parametrize(
    ("module", "heavy"),
    [
        ("cli.main", "torch pyspark"),
        ("cli.stages", "torch"),
        ("cli.exporting", "torch pyspark"),
        ("cli.analysing", "torch pyspark"),
        ("cli.annotating", "torch pyspark"),
        ("recognizer", "transformers"),
    ],
)
def test_starting_a_command_loads_no_heavy_library_that_it_does_not_need(module, heavy):
    loaded = call(sys.executable, "-c", f"import sys, namerec_core.{module}; print(*sys.modules)").stdout.split()
    assert set(loaded) & set(heavy.split()) == set()
