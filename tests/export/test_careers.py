import csv
import json

import networkx
import pytest

from namerec_core import family_tree, open_tables
from namerec_core.cli.main import main
from namerec_core.errors import UsageError
from tests.support.careers import with_careers


@pytest.fixture(scope="module")
def careers(graph_tables, tmp_path_factory):
    return with_careers(graph_tables, tmp_path_factory.mktemp("careers") / "tables")


def exported(tables, kind, out):
    assert main(["export", str(tables), "--format", kind, "--out", str(out)]) == 0
    return out


def test_graphml_has_one_edge_for_a_pair_that_also_says_who_advised_whom(careers, tmp_path):
    tables, ids = careers
    graph = networkx.read_graphml(exported(tables, "graphml", tmp_path / "out"))
    advised = {
        (x["adviser_id"], x["student_id"]): x["weight"] for *_, x in graph.edges.data() if x["kind"] == "advising"
    }
    assert advised == {(ids["Novak"], ids["Okafor"]): 1.5, (ids["Okafor"], ids["Tanaka"]): 0}
    assert not graph.is_multigraph()


def test_neo4j_points_from_adviser_to_student(careers, tmp_path):
    tables, ids = careers
    header, *found = csv.reader((exported(tables, "neo4j", tmp_path / "out") / "advising.csv").read_text().splitlines())
    assert header[:2] == [":START_ID(Person)", ":END_ID(Person)"]
    pairs = (("Novak", "Okafor"), ("Okafor", "Tanaka"))
    assert found == sorted([ids[adviser], ids[student], "0.9", "ADVISED"] for adviser, student in pairs)


def test_jsonld_publishes_only_what_is_present_and_sure(careers, tmp_path):
    tables, ids = careers
    nodes = json.loads(exported(tables, "jsonld", tmp_path / "out").read_text())["@graph"]
    [person] = (node for node in nodes if node["@id"].endswith(ids["Okafor"]))
    assert person["jobTitle"] == ["Associate Professor"]
    names = [[one["name"] for one in person.get(key, [])] for key in ("worksFor", "alumniOf", "affiliation")]
    assert names == [["Leeds"], ["Yale"], []]


def test_a_family_tree_has_advisers_before_their_students(careers):
    tables, ids = careers
    tree = family_tree(open_tables(tables), ids["Tanaka"])
    assert sorted((one.generation, one.name.split()[-1]) for one in tree.people) == [
        (0, "Novak"),
        (1, "Okafor"),
        (2, "Tanaka"),
    ]
    assert tree._repr_html_().count("<line") == 2
    assert len(family_tree(open_tables(tables), ids["Tanaka"], generations=1).people) == 2
    with pytest.raises(UsageError, match="no such person_id"):
        family_tree(open_tables(tables), "nobody")
