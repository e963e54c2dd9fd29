import shutil

import pytest
from deltalake import DeltaTable

from namerec_core.cli.main import main
from namerec_core.storage.delta import Table
from namerec_core.storage.lock import locked
from tests.support.crawls import write
from tests.support.graph_crawl import WANG
from tests.support.processes import BIN, call
from tests.support.tables import as_readers_see, content, rows

LIST = f"Staff ID;Surname;Given name;Web;ORCID\r\n7;Wang;Wei;{WANG};n/a\r\n8;Müller;Jörg;;\r\n".encode("cp1252")


@pytest.fixture
def tables(graph_tables, tmp_path):
    return shutil.copytree(graph_tables, tmp_path / "tables")


def test_link_needs_no_java_and_leaves_the_tables_as_spark_made_them(graph_tables, tables, tmp_path):
    done = call(BIN / "namerec", "link", tables, write(tmp_path / "staff.csv", LIST), JAVA_HOME=tmp_path / "none")
    assert done.stdout == "link: 2 known: 1 linked, 0 ambiguous, 1 not found\n"
    assert "line 2: 'n/a' is no ORCID, and is left out" in done.stderr
    assert [row["name"] for row in rows(tables, "known_people")] == ["Wei Wang", "Jörg Müller"]
    for table in ("known_people", "person_links", "runs"):
        before, after = DeltaTable(graph_tables / table), DeltaTable(tables / table)
        assert (after.protocol(), after.schema()) == (before.protocol(), before.schema())


def test_link_is_refused_while_another_run_writes(tables, tmp_path, capsys):
    with locked(str(tables)):
        assert main(["link", str(tables), str(write(tmp_path / "staff.csv", LIST))]) == 1
    assert "another run is writing" in capsys.readouterr().err


def test_readers_see_the_list_and_its_links_change_together(tables, tmp_path, monkeypatch):
    command, overwrite = ["link", str(tables), str(write(tmp_path / "staff.csv", LIST))], Table.overwrite
    before = content(tables)

    def write_and_die(table, new):
        overwrite(table, new)
        if table.location.endswith("/known_people"):
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Table, "overwrite", write_and_die)
        assert main(command) == 130
    assert as_readers_see(tables) == before
    assert main(command) == 0
    assert as_readers_see(tables) == content(tables) != before
    assert [run["status"] for run in rows(tables, "runs") if run["stage"] == "link"] == ["interrupted", "succeeded"]
