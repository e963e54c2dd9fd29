"""A knowledge base's keeper, from the first run to the next night: real models, Spark and a browser."""

import csv
import json

import networkx
import pytest

from namerec_core.cli.main import main
from tests.analysis.report_page import open_report
from tests.support.crawls import day, write

pytestmark = pytest.mark.slow

NOVAK = (
    "<title>Peter Novak</title><h1>Peter Novak</h1><h2>Publications</h2><ul>"
    "<li>Peter Novak and Ana García López (2021). Sound in narrow pipes. Journal of Acoustics, 3(4), 11-19."
    "<li>Peter Novak and Adaeze Okafor (2020). Heat flow in thin films of silicon. Journal of Heat, 12(3), 1-9."
)
NEW_PAPER = "<li>Peter Novak and Ingrid Solheim (2024). Light in cold gases. Journal of Optics, 7(1), 20-31."
STAFF = "<title>Staff</title><h1>Staff</h1><ul><li>Ana García<li>Peter Novak<li>Laura Tanaka<li>Elena Petrov</ul>"
STAFF_LIST = (
    "Staff list;;;;\r\n;;;;\r\nStaff ID;First name;Last name;Homepage;ORCID\r\n"
    "S-1;Peter;Novák;https://example.edu/~novak/;n/a\r\nS-2;Ingrid;Solheim;https://example.org/~solheim/;\r\n"
)


def test_link_review_correct_run_again_and_take_away(spark, tmp_path, capsys):
    crawl, tables = tmp_path / "crawl", tmp_path / "tables"

    def namerec(*arguments):
        capsys.readouterr()
        assert main(list(map(str, arguments))) == 0
        return capsys.readouterr().out

    write(crawl / "example.edu/~novak/index.html", NOVAK, day(1))
    write(crawl / "example.edu/staff.html", STAFF, day(1))
    namerec("run", crawl, "--out", tables)
    assert "1 linked" in namerec("link", tables, write(tmp_path / "staff.csv", STAFF_LIST.encode("cp1252")))

    with open_report(tables, tmp_path) as report:
        assert sorted(report.search("garcia")) == ["Ana García", "Ana García López"]
        assert "S-1" in report.open_person("Peter Novak")
        report.accept_duplicate("Ana García", "Ana García López")
        corrections = report.save()

    write(crawl / "example.edu/~novak/index.html", NOVAK + NEW_PAPER, day(2))
    write(crawl / "example.org/~solheim/index.html", f"<h1>Ingrid Solheim</h1><h2>Publications</h2>{NEW_PAPER}", day(2))
    namerec("run", crawl, "--out", tables, "--corrections", corrections)
    changes = json.loads(namerec("changes", tables, "--format", "json"))
    assert [(one["subject"], one["change"], one["description"][:10]) for one in changes] == [
        ("person", "merged", "Ana García"),
        ("person", "came", "Ingrid Sol"),
        ("work", "came", "Light in c"),
    ]
    with open_report(tables, tmp_path) as report:
        assert len(report.search("garcia")) == 1
        assert "Light in cold gases" in report.go("Changes")

    for form in ("csv", "graphml", "jsonld", "neo4j"):
        namerec("export", tables, "--format", form, "--out", tmp_path / form)
    expected = {"Peter Novak": "S-1", "Ingrid Solheim": "S-2"}
    for file in ("csv", "neo4j/people.csv"):
        assert staff_ids(csv.DictReader((tmp_path / file).read_text("utf-8-sig").splitlines())) == expected
    assert staff_ids(networkx.read_graphml(tmp_path / "graphml").nodes.values()) == expected
    things = json.loads((tmp_path / "jsonld").read_text("utf-8"))["@graph"]
    people = (one for one in things if one["@type"] == "Person")
    assert {one["name"]: given["value"] for one in people for given in one.get("identifier", ())} == expected


def staff_ids(people):
    return {one["display_name"]: one["external_id"] for one in people if one.get("external_id")}
