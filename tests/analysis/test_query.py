import csv
import io
import json
import shutil
import subprocess
import sys

import pyarrow as pa
import pytest
from deltalake import write_deltalake

from namerec_core import open_tables
from namerec_core.analysis.tables import Tables
from namerec_core.cli.main import main
from namerec_core.storage.schemas import table_names
from tests.support.graph_crawl import FORMULA
from tests.support.processes import environment
from tests.support.tables import rows


@pytest.fixture
def query(graph_tables, capsys):
    def printed(sql, *flags, status=0):
        capsys.readouterr()
        assert main(["query", str(graph_tables), sql, *flags]) == status
        return capsys.readouterr()

    return printed


def test_every_table_has_its_current_rows(graph_tables):
    tables = open_tables(graph_tables)
    for name in table_names():
        assert len(tables.table(name).fetchall()) == len(rows(graph_tables, name))


def test_filters_and_joins_work_on_text_and_time(query):
    sql = """SELECT DISTINCT display_name FROM mentions JOIN person_mentions USING (mention_id)
             JOIN people USING (person_id) JOIN pages USING (doc_id)
             WHERE name_key IN ('novak p', 'x') AND host = 'example.edu' AND fetched_at > '2000-01-01'"""
    assert query(sql).out.splitlines() == ["display_name", "Peter Novak"]


def test_json_keeps_lists_numbers_and_times(query):
    sql = "SELECT words[1] AS word, 1.5 AS x, TIMESTAMPTZ '2020-01-02' AS t FROM mentions WHERE text = 'Peter Novak'"
    word = {"text": "Peter", "position": "Begin", "part": "First", "size": "Full"}
    assert json.loads(query(sql, "--format", "json").out) == 3 * [
        {"word": word, "x": 1.5, "t": "2020-01-02T00:00:00+00:00"}
    ]
    assert json.loads(query("SELECT 1 / 0 AS x", "--format", "json").out) == [{"x": None}]
    nested = query("SELECT [{'x': 0 / 0}] AS x, MAP {DATE '2026-01-02': 1.5} AS y", "--format", "json").out
    assert json.loads(nested) == [{"x": [{"x": None}], "y": {"2026-01-02": 1.5}}]
    assert json.loads(query("FROM rejects", "--format", "JSON").out) == []


def test_csv_has_every_row_and_no_formula(query):
    assert [f"'{FORMULA}"] in csv.reader(io.StringIO(query("SELECT title FROM works", "--format", "csv").out))
    assert len(query("FROM range(5000)", "--format", "csv").out.splitlines()) == 5001


def test_a_long_table_says_that_it_is_cut(query):
    printed = query("FROM range(5000)")
    assert len(printed.out.splitlines()) == 201
    assert "first 200 rows" in printed.err


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("FROM names", "The tables are advising, authorships"),
        ("SELEC 1", "syntax error"),
        (";", "is empty"),
        ("DELETE FROM pages", "base table"),
    ],
)
def test_a_wrong_query_is_explained(query, sql, message):
    assert message in query(sql, status=2).err


def test_a_folder_without_tables_is_refused(tmp_path, capsys):
    assert main(["query", str(tmp_path), "SELECT 1"]) == 2
    assert "no namerec tables" in capsys.readouterr().err


def test_a_script_can_exit_while_a_table_is_still_being_read(released, tmp_path):
    tables = shutil.copytree(released / "tables", tmp_path / "tables")
    more = pa.concat_tables(30 * [Tables(tables).dataset("mentions").to_table()]).combine_chunks()
    for _ in range(30):
        write_deltalake(tables / "mentions", more, mode="append")
    script = "import sys, namerec_core; t = namerec_core.open_tables(sys.argv[1]); t.execute(sys.argv[2]).fetchall()"
    command = [sys.executable, "-c", script, tables, "FROM mentions LIMIT 1"]
    done = subprocess.run(command, env=environment(), capture_output=True, timeout=120)  # the fault may be a hang
    assert (done.returncode, done.stderr) == (0, b"")
