import json

import networkx
import rdflib
from rdflib.collection import Collection

from namerec_core.storage.schemas import definition
from tests.support.small_graph import AWKWARD, HOME, ZOES_IDS, read_csv

SCHEMA, BIBO = rdflib.Namespace("https://schema.org/"), rdflib.Namespace("http://purl.org/ontology/bibo/")
ZOE = {
    "external_id": "007",
    "institution": "Leeds; Physics",
    "homepage_url": HOME,
    "orcid": "0000-0002-1825-0097",
    "google_scholar": "AbC-dEf_1234",
    "dblp": "79/4615-2",
    "github": "zoe",
}


def node(kind, name):
    return rdflib.URIRef(f"urn:namerec:{kind}:{name}")


def as_rdf(path):
    return rdflib.Graph().parse(path, format="json-ld")


def authors(graph, work):
    return list(Collection(graph, graph.value(node("work", work), BIBO.authorList)))


def test_graphml_has_linked_ids_identifiers_institution_and_homepage(export_small):
    nodes = networkx.read_graphml(export_small("graphml")).nodes
    assert ZOE.items() <= nodes["zoe"].items()
    assert json.loads(nodes["zoe"]["external_ids"]) == ZOES_IDS
    assert not nodes["ann"].keys() & {*ZOE, "external_ids"}  # a candidate is no link


def test_the_people_csv_has_them_after_the_tables_own_columns(export_small):
    people = {row["person_id"]: row for row in read_csv(export_small("csv"))}
    own = list(definition("people")["columns"])
    assert list(people["zoe"])[: len(own)] == own
    assert (ZOE | {"display_name": AWKWARD}).items() <= people["zoe"].items()
    assert json.loads(people["zoe"]["external_ids"]) == ZOES_IDS
    assert (people["lone"]["external_id"], people["ann"]["external_id"]) == ("'=2", "")


def test_neo4j_has_them_with_one_line_a_row(export_small):
    path = export_small("neo4j") / "people.csv"
    people = {row["person_id:ID(Person)"]: row for row in read_csv(path)}
    assert (ZOE | {"display_name": AWKWARD.replace("\r\n", " ")}).items() <= people["zoe"].items()
    assert people["zoe"]["external_ids:string[]"].split("\t") == ZOES_IDS
    assert len(path.read_text().splitlines()) == 1 + len(people)


def test_jsonld_has_them(export_small):
    graph, zoe = as_rdf(export_small("jsonld")), node("person", "zoe")
    identifiers = {
        (str(graph.value(x, SCHEMA.propertyID)), str(graph.value(x, SCHEMA.value)))
        for x in graph.objects(zoe, SCHEMA.identifier)
    }
    assert identifiers == {("external_id", x) for x in ZOES_IDS} | {
        (scheme, ZOE[scheme]) for scheme in ("orcid", "google_scholar", "dblp", "github")
    }
    assert set(map(str, graph.objects(zoe, SCHEMA.sameAs))) == {
        "https://orcid.org/0000-0002-1825-0097",
        "https://scholar.google.com/citations?user=AbC-dEf_1234",
        "https://dblp.org/pid/79/4615-2",
        "https://github.com/zoe",
    }
    assert str(graph.value(node("person", "max"), SCHEMA.sameAs)) == "https://dblp.org/pers/hd/m/M=uuml=ller:Max"
    assert [str(name) for name in graph.objects(zoe, SCHEMA.affiliation / SCHEMA.name)] == [ZOE["institution"]]
    assert (str(graph.value(zoe, SCHEMA.url)), str(graph.value(zoe, SCHEMA.name))) == (HOME, AWKWARD)


def test_rdflib_and_json_read_the_authors_in_order(export_small):
    path = export_small("jsonld")
    graph, nodes = as_rdf(path), {x["@id"]: x for x in json.loads(path.read_text())["@graph"]}
    for work, team in {"old": "zoe ann max", "new": "max zoe", "bare": "junk max ann"}.items():
        expected = [node("person", name) for name in team.split()]
        assert authors(graph, work) == expected
        assert set(graph.objects(node("work", work), SCHEMA.author)) == set(expected)
        assert nodes[str(node("work", work))]["author"] == list(map(str, expected))


def test_an_author_who_is_filtered_out_keeps_their_place_as_a_name(export_small):
    graph = as_rdf(export_small("jsonld", "--linked"))
    assert authors(graph, "new") == [rdflib.Literal("max"), node("person", "zoe")]
    assert list(graph.objects(node("work", "new"), SCHEMA.author)) == [node("person", "zoe")]


def test_tables_of_format_1_give_their_links_and_institutions(export_small, released):
    tables = released / "tables"
    people = {row["display_name"]: row for row in read_csv(export_small("csv", tables=tables))}
    assert (people["Wei Wang"]["external_id"], people["Adaeze N. Okafor"]["institution"]) == (
        "w",
        "University of Aston",
    )
    graph = as_rdf(export_small("jsonld", tables=tables))
    assert rdflib.Literal("University of Aston") in graph.objects(None, SCHEMA.affiliation / SCHEMA.name)
    linked = read_csv(export_small("neo4j", "--linked", "--to-year", "2020", tables=tables) / "people.csv")
    assert {(row["external_id"], row["n_works:long"]) for row in linked} == {("w", "1"), ("t", "0")}
