import networkx
import pytest
import rdflib
from pyarrow import parquet

from namerec_core.cli.main import main
from tests.support.graph_crawl import FORMULA, NOVAK, PAPER, WANG
from tests.support.small_graph import read_csv
from tests.support.tables import rows


@pytest.fixture
def export(graph_tables, tmp_path):
    def exported(kind, *flags):
        assert main(["export", str(graph_tables), "--format", kind, "--out", str(tmp_path / "out"), *flags]) == 0
        return tmp_path / "out"

    return exported


def test_networkx_reads_the_graphml(export, graph_tables):
    graph = networkx.read_graphml(export("graphml"))
    assert dict(graph.nodes("display_name")) == {
        x["person_id"]: x["display_name"] for x in rows(graph_tables, "people")
    }
    assert sorted(weight for _, _, weight in graph.edges(data="weight")) == [0.5, 0.5, 1.0, 1.5]


def test_rdflib_finds_people_works_and_their_pages_in_the_jsonld(export):
    path = export("jsonld")
    query = """
        PREFIX s: <https://schema.org/>
        SELECT ?title ?url
        WHERE { ?work s:name ?title; s:subjectOf/s:url ?url; s:author [ a s:Person; s:name "Peter Novak" ] }
    """
    found = {tuple(map(str, row)) for row in rdflib.Graph().parse(path, format="json-ld").query(query)}
    assert {(PAPER, WANG), (PAPER, NOVAK), (FORMULA, NOVAK)} <= found
    assert "<" not in path.read_text()


def test_every_neo4j_relationship_joins_exported_nodes(export):
    folder = export("neo4j")
    people = {row["person_id:ID(Person)"] for row in read_csv(folder / "people.csv")}
    works = {row["work_id:ID(Work)"] for row in read_csv(folder / "works.csv")}
    authorships, edges = read_csv(folder / "authorships.csv"), read_csv(folder / "collaborations.csv")
    assert {row[":END_ID(Work)"] for row in authorships} == works
    assert {row[":START_ID(Person)"] for row in authorships + edges} | {
        row[":END_ID(Person)"] for row in edges
    } <= people
    assert {row["implied:boolean"] for row in authorships} == {"false"}


def test_neo4j_gets_text_as_it_is(export):
    assert FORMULA in {row["title"] for row in read_csv(export("neo4j") / "works.csv")}


def test_a_spreadsheet_does_not_take_crawled_text_for_a_formula(export):
    assert f"'{FORMULA}" in {row["title"] for row in read_csv(export("csv", "--table", "works"))}


def test_parquet_holds_the_table_as_it_is(export, graph_tables):
    assert parquet.read_table(export("parquet", "--table", "works")).to_pylist() == rows(graph_tables, "works")


def test_a_wrong_table_is_refused_with_the_right_ones(graph_tables, tmp_path, capsys):
    assert main(["export", str(graph_tables), "--format", "csv", "--table", "folk", "--out", str(tmp_path / "x")]) == 2
    assert "no such table; there are advising, authorships" in capsys.readouterr().err
