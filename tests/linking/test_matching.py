from itertools import product

import pytest

from namerec_core.linking.known import Known
from namerec_core.linking.links import Link, Verdict
from namerec_core.linking.matching import SURE, link_all

ORCID, OTHER_ORCID = "0000-0002-1825-0097", "0000-0001-5109-3700"


def person(person_id, name, site=None, at=None, orcid=None, variants=()):
    first, _, last = name.rpartition(" ")
    return {
        "person_id": person_id,
        "first_name": first or None,
        "middle_name": None,
        "last_name": last,
        "variants": [name, *variants],
        "orcid": orcid,
        "n_works": 1,
        "affiliations": [at] if at else [],
        "sites": [site] if site else [],
    }


class Rows:
    def __init__(self, people, **tables):
        self.people, self.tables = people, tables

    def sifted(self, sieve):
        return sieve(iter(self.people))

    def rows_with(self, table, column, values):
        return [row for row in self.tables.get(table, ()) if row[column] in values]


PEOPLE = [
    person("wang-aston", "Wei Wang", "example.edu/~ww", "University of Aston"),
    person("wang-calder", "Wei Wang", "example.org/wei", "Calder University", ORCID),
    person("okafor", "Adaeze N. Okafor", variants=["Adaeze Brandvold"]),
    person("lindqvist", "H. Lindqvist"),
    person("laar", "Jan Laar", variants=["van Laar, Jan"]),
    person("r-varga", "R. Varga"),
    person("rita-varga", "Rita Varga"),
    person("best", "Michael Best", "example.org/best", "Columbia University"),
    person("wu", "Jingfeng Wu", at="Massachusetts Institute of Technology"),
    person("smith", "John Smith"),
    person("williams", "J. D. Williams"),
    person("kim", "민수 김", "example.kr/kim"),
    person("chen", "Yu Chen", at="University of California, Davis"),
]


def link(*rows, people=PEOPLE, verdicts=(), **tables):
    """The first row's."""
    return link_all([Known(str(n), *row) for n, row in enumerate(rows)], Rows(people, **tables), verdicts)[0]


@pytest.mark.parametrize(
    ("row", "person_id", "evidence"),
    [
        (("Wei Wang", "http://www.example.edu/~ww/index.html"), "wang-aston", "homepage and name"),
        (("王伟", "example.edu/~ww"), "wang-aston", "homepage and name"),
        (("Wang W", None, ORCID), "wang-calder", "orcid"),
        (("Wei Wang", f"https://orcid.org/{ORCID}"), "wang-calder", "orcid"),
        (("Dr. Wei Wang", None, None, "Dept. of Physics, Calder University"), "wang-calder", "affiliation and name"),
        (("Jingfeng WU", None, None, "MIT Department of Physics"), "wu", "affiliation and name"),
        (("Michael Best", None, None, "Economics, Columbia University, New York"), "best", "affiliation and name"),
        (("Michael Best", None, None, "Economics"), "best", "rare name"),
        (("ADAEZE OKAFOR",), "okafor", "rare name"),
        (("Adaeze Brandvold",), "okafor", "rare name"),
        (('Adaeze "Ada" Okafor (she/her)',), "okafor", "rare name"),
        (("김민수", "example.kr/kim"), "kim", "homepage and name"),
        (("Henrik Lindqvist",), "lindqvist", "rare surname and initials"),
        (("Jan Van Laar",), "laar", "rare name"),
    ],
)
def test_a_sure_match_is_linked_with_its_evidence(row, person_id, evidence):
    found = link(row)
    assert (found.person_id, found.evidence, found.candidates) == (person_id, evidence, None)
    assert SURE <= found.score <= 1


@pytest.mark.parametrize(
    ("rows", "candidates", "words"),
    [
        ([("Michael Best", None, None, "Georgia Tech")], {"best"}, "but another institution"),
        ([("Michael Best", None, None, "University of British Columbia")], {"best"}, "but another institution"),
        ([("Yu Chen", None, None, "University of California, Berkeley")], {"chen"}, "but another institution"),
        ([("Wei Wang",)], {"wang-aston", "wang-calder"}, "several people fit"),
        ([("Wei Wang", "example.org/wei", OTHER_ORCID)], {"wang-aston", "wang-calder"}, "but another"),
        ([("Lei Wang", "example.edu/~ww")], {"wang-aston"}, "homepage and surname, but another given name"),
        ([("Rob Roe", None, ORCID)], {"wang-calder"}, "orcid, but another name"),
        ([("John Smith",)], {"smith"}, "common name; it may be a namesake"),
        ([("Robert Varga",)], {"r-varga"}, "surname and initials"),
        ([("Adaeze Okafor",), ("Adaeze Okafor",)], {"okafor"}, "another row fits too"),
        ([("Henrik Lindqvist",), ("Hanna Lindqvist",)], {"lindqvist"}, "another row fits too"),
        ([("Michael Best",), ("Michael Best", "example.org/best")], {"best"}, "another row is this person"),
    ],
)
def test_a_match_in_doubt_has_candidates_and_says_why(rows, candidates, words):
    found = link(*rows)
    assert (found.person_id, set(found.candidates)) == (None, candidates)
    assert (found.evidence.startswith("ambiguous: "), words in found.evidence, found.score < SURE) == (True,) * 3


@pytest.mark.parametrize("row", [("W. Wang",), ("Rob Roe", "https://example.edu/~ww"), ("Adaeze B. Okafor",), ("?",)])
def test_a_row_that_fits_nobody_is_listed(row):
    assert link(row) == Link("0", None, 0, "not found", None)


def test_a_namesake_elsewhere_casts_doubt_on_a_bare_mention_of_the_name():
    row, cited = ("Michael Best", None, None, "Georgia Tech"), person("cited", "Michael Best")
    assert link(row, people=[cited]).person_id == "cited"
    assert link(row, people=[cited, *PEOPLE]).candidates == ["cited", "best"]


def test_another_homepage_lowers_the_score():
    assert link(("Michael Best", "example.com/mb")).score < link(("Michael Best",)).score


def test_the_more_of_the_list_is_absent_the_less_a_name_proves():
    names = [f"{a} {b}quist" for a, b in product(("Ingrid", "Oskar", "Tove"), "Alm Berg Dahl Eng Hed Malm".split())]
    rows, present = [("John Smith",), *zip(names)], [person(name, name) for name in names]
    assert link(*rows).score < link(rows[0]).score < link(*rows, people=PEOPLE + present).score


def test_where_someone_has_been_speaks_for_a_link_and_never_against_one():
    ended = [{"person_id": "wu", "organisation": "Massachusetts Institute of Technology", "current": False}]
    assert link(("Jingfeng Wu", None, None, "Georgia Tech")).person_id is None
    assert "another" not in link(("Jingfeng Wu", None, None, "Georgia Tech"), positions=ended).evidence
    degrees = [{"person_id": "best", "organisation": "Georgia Institute of Technology"}]
    found = link(("Michael Best", None, None, "Georgia Tech"), degrees=degrees)
    assert (found.person_id, found.evidence) == ("best", "former affiliation and name")


def test_a_homepage_may_be_a_record_elsewhere():
    records = [{"person_id": "wang-aston", "scheme": "github", "value": "wwang"}]
    assert link(("Wei Wang", "github.com/WWang"), person_identifiers=records).person_id == "wang-aston"


def test_verdicts_win_and_follow_merges():
    row, moved = ("Wei Wang", "example.edu/~ww"), [{"old_id": "old", "person_id": "smith"}]
    right = link(row, verdicts=[Verdict("0", "old", True)], person_redirects=moved)
    assert right == Link("0", "smith", 1, "correction")
    wrong = link(row, verdicts=[Verdict("0", "wang-aston", False)])
    assert (wrong.person_id, wrong.candidates) == (None, ["wang-calder"])
    assert link(row, verdicts=[Verdict("0", "gone", True), Verdict("9", "smith", True)]) == link(row)


def test_the_order_of_rows_and_people_decides_nothing():
    known = [Known(name, name) for name in ("Wei Wang", "Rita Varga", "R. Varga", "Hanna Lindqvist")]
    assert link_all(known, Rows(PEOPLE)) == link_all(known[::-1], Rows(PEOPLE[::-1]))[::-1]


def test_a_second_initial_makes_a_common_surname_worth_a_look():
    found = link(("Jason D Williams",))
    assert (found.candidates or [found.person_id], link(("Jason Williams",)).evidence) == (["williams"], "not found")
