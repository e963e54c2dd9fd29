"""Runs the notebooks, and the commands of the manual as they stand there."""

import re
import shutil
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from tests.support.crawls import PROJECT
from tests.support.manual import code_of
from tests.support.processes import call, environment
from tests.support.tables import rows

pytestmark = pytest.mark.slow


@pytest.fixture
def clone(example_tables, tmp_path):
    """A folder as `scripts/run` leaves it."""
    shutil.copytree(PROJECT / "examples", tmp_path / "examples")
    shutil.copytree(example_tables, tmp_path / "tables")
    return tmp_path


def test_the_commands_for_analysts_work(clone):
    printed = call("bash", "-ec", code_of("analysis.md", "sh"), cwd=clone).stdout
    assert re.search(r"Adaeze N\. Okafor +3\n", printed)
    assert "Hana Morikawa,Morikawa,https://linguistics.example.org/staff.html" in printed
    assert all("Okafor" in (clone / file).read_text("utf-8") for file in ("report.html", "names.html"))
    call(sys.executable, "-c", code_of("analysis.md", "python"), cwd=clone)


def test_a_correction_reaches_the_tables_through_fine_tuning(clone):
    assert "Whitlock" not in {mention["text"] for mention in rows(clone / "tables", "mentions")}
    printed = call("bash", "-ec", code_of("own-pages.md", "sh"), cwd=clone).stdout
    assert "4 pages, 0 problems" in printed
    assert "McNemar's exact test: p = " in printed
    mentions = rows(clone / "tables", "mentions")
    assert {"Whitlock", "Hana Morikawa"} <= {mention["text"] for mention in mentions}
    [model] = {mention["model"] for mention in mentions}
    assert model in (clone / "trained/mine/README.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "last_output"),
    [
        ("querying-names", '<span class="Last Full">Okafor</span>'),
        ("enriching-a-knowledge-base", "Phonon drag at twisted interfaces"),
        ("exploring-the-graph", "same_site"),
        ("following-careers", "Henrik Lindqvist"),
    ],
)
def test_the_notebook_runs(clone, name, last_output):
    notebook = nbformat.read(PROJECT / f"notebooks/{name}.ipynb", 4)
    NotebookClient(notebook, timeout=600).execute(env=environment(NAMEREC_TABLES=clone / "tables"))
    last = [cell for cell in notebook.cells if cell.cell_type == "code"][-1]
    assert last_output in last.outputs[0].data["text/html"]
