import json
import shutil

import networkx
import pytest
from pyarrow import parquet

from tests.support.made_tables import made_tables
from tests.support.small_graph import PAPERS, read_csv

EVERYONE, ALL_WORKS = "ann junk kid lone max sol zoe", "bare doubt new old solo"


def neo4j_nodes(folder):
    """And checks that no relationship dangles."""
    people = {row["person_id:ID(Person)"] for row in read_csv(folder / "people.csv")}
    works = {row["work_id:ID(Work)"] for row in read_csv(folder / "works.csv")}
    for file in ("authorships", "collaborations", "advising"):
        for row in read_csv(folder / f"{file}.csv"):
            start, end = list(row.values())[:2]
            assert start in people
            assert end in (works if file == "authorships" else people)
    return " ".join(sorted(people)), " ".join(sorted(works))


def jsonld_nodes(path):
    nodes = json.loads(path.read_text())["@graph"]
    named = {x for node in nodes for key in ("author", "authorList") for x in node.get(key, []) if isinstance(x, str)}
    assert named <= {node["@id"] for node in nodes}
    return tuple(
        " ".join(node["@id"].rpartition(":")[2] for node in nodes if node["@type"] == kind)
        for kind in ("Person", "ScholarlyArticle")
    )


@pytest.mark.parametrize(
    ("flags", "people", "works"),
    [
        ("--min-confidence 0.9", "ann kid lone max sol zoe", "bare new old solo"),
        ("--from-year 2020 --to-year 2021", EVERYONE, "doubt new"),
        ("--site max.example.org", "ann junk max sol zoe", "bare new solo"),
        ("--linked", "lone zoe", "doubt new old"),
        ("--linked --min-confidence 0.96 --to-year 2019", "zoe", "old"),
        ("--min-confidence 1", "", ""),
    ],
)
def test_every_format_keeps_the_same_people_and_works_and_nothing_dangles(export_small, flags, people, works):
    flags = flags.split()
    assert neo4j_nodes(export_small("neo4j", *flags)) == (people, works)
    assert jsonld_nodes(export_small("jsonld", *flags)) == (people, works)
    assert sorted(networkx.read_graphml(export_small("graphml", *flags))) == people.split()  # a loose end adds a node
    assert [row["person_id"] for row in read_csv(export_small("csv", *flags))] == people.split()
    kept = parquet.read_table(export_small("parquet", "--table", "works", *flags))
    assert sorted(kept["work_id"].to_pylist()) == works.split()


def test_edges_and_counts_are_those_of_the_kept_works(export_small, capsys):
    graph = networkx.read_graphml(export_small("graphml", "--from-year", "2011"))
    edges = {
        " ".join(sorted(pair)): tuple(map(x.get, ("n_works", "weight", "first_year", "last_year")))
        for *pair, x in graph.edges.data()
    }
    assert edges == {"max zoe": (1, 1.0, 2020, 2020), "ann zoe": (1, 1.0, 2021, 2021), "kid zoe": (0, 0.0, None, None)}
    assert (graph.nodes["zoe"]["n_works"], graph.nodes["junk"]["n_works"]) == (2, 0)
    assert "the filters keep 7 of 7 people and 3 of 5 works" in capsys.readouterr().out


def test_a_filter_that_drops_nothing_gives_the_weights_of_the_graph_stage(export_small, graph_tables):
    def edges(*flags):
        table = parquet.read_table(export_small("parquet", "--table", "collaborations", *flags, tables=graph_tables))
        return table.sort_by([("person_a", "ascending"), ("person_b", "ascending")])

    assert edges("--from-year", "1900") == edges()
    assert len(edges()) == 4


def test_isolated_means_without_an_edge_in_that_format(export_small):
    assert sorted(networkx.read_graphml(export_small("graphml", "--no-isolated"))) == "ann junk kid max zoe".split()
    assert neo4j_nodes(export_small("neo4j", "--no-isolated")) == ("ann junk kid max sol zoe", ALL_WORKS)
    assert jsonld_nodes(export_small("jsonld", "--no-isolated")) == ("ann junk max sol zoe", ALL_WORKS)
    flags = "--no-isolated --from-year 2020 --min-confidence 0.9".split()
    assert sorted(networkx.read_graphml(export_small("graphml", *flags))) == ["max", "zoe"]


@pytest.mark.parametrize(
    ("sites", "people"),
    [
        (["HTTPS://www.Physics.example.edu/~zoe/index.html"], "ann kid max zoe"),
        ([PAPERS], "ann kid max zoe"),
        (["example.edu"], "ann kid lone max zoe"),
        (["example.edu/staff.html", "max.example.org/"], "ann junk lone max sol zoe"),
    ],
)
def test_a_site_is_named_by_its_address_a_page_or_a_domain(export_small, sites, people):
    exported = export_small("csv", *(f"--site={site}" for site in sites))
    assert [row["person_id"] for row in read_csv(exported)] == people.split()


def test_a_table_of_pages_is_filtered_by_site_and_confidence(export_small):
    exported = export_small("csv", "--table", "mentions", "--site", "max.example.org", "--min-confidence", "0.9")
    assert sorted(row["text"] for row in read_csv(exported)) == ["max", "sol", "zoe"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--min-confidence 90", "from 0 to 1"),
        ("--min-confidence nan", "from 0 to 1"),
        ("--from-year 20", "four digits"),
        ("--from-year 2021 --to-year 2020", "is after --to-year"),
        ("--site physics.example.edu/~zo", "no such site"),
        ("--site ample.org", "no such site"),
        ("--site=", "no such site"),
        ("--table mentions --linked", "--linked: does not go with the table mentions"),
        ("--table pages --min-confidence 0.5", "--min-confidence: does not go with the table pages"),
    ],
)
def test_a_filter_that_cannot_be_applied_is_refused(export_small, capsys, flags, message):
    export_small("csv", *flags.split(), status=2)
    assert message in capsys.readouterr().err


def test_so_is_one_that_the_tables_have_nothing_for(export_small, small, released, tmp_path, capsys):
    unlinked = made_tables(shutil.copytree(small, tmp_path / "tables"), person_links=[{"external_id": "1"}])
    export_small("graphml", "--linked", tables=unlinked, status=2)
    assert "nobody is linked" in capsys.readouterr().err
    export_small("graphml", "--min-confidence", "0.5", tables=released / "tables", status=2)
    assert "no confidence in tables of format 1" in capsys.readouterr().err
