import pytest

from namerec_core.errors import UsageError
from namerec_core.linking.known import read_known
from namerec_core.linking.matching import Entry, match
from namerec_core.names.person_name import typed_name
from tests.support.crawls import write

CLEAN = 'id,name,homepage,orcid\n007,"Müller, Jane",https://example.edu/~jm/,0000-0002-1825-0097\n'
PEOPLE = [
    Entry("p1", typed_name("Wei Wang"), None, ["example.edu/~ww"], ["University of Aston"]),
    Entry("p2", typed_name("Wei Wang"), "0000-0002-1825-0097", [], ["Calder University"]),
    Entry("p3", typed_name("Adaeze N. Okafor"), None, [], []),
    Entry("p4", typed_name("H. Lindqvist"), None, [], []),
    Entry("p5", typed_name("van Laar, Jan"), None, [], []),
    Entry("p6", typed_name("R. Varga"), None, [], []),
    Entry("p7", typed_name("Rita Varga"), None, [], []),
    Entry("p8", typed_name("K. Sorensen"), None, ["example.edu/~ks"], []),
]


def known(tmp_path, content):
    return read_known(write(tmp_path / "known.csv", content))


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("Wei Wang,http://www.example.edu/~ww/index.html,,", ("p1", "homepage and name")),
        ("Wang W,,https://orcid.org/0000-0002-1825-0097,", ("p2", "orcid")),
        ('Dr. Wei Wang,,,"Dept. of Physics, Calder University"', ("p2", "affiliation and name")),
        ("ADAEZE OKAFOR,,,", ("p3", "rare name")),
        ("Wei Wang,,,", (None, "ambiguous: several people have this common name")),
        ("Adaeze Okafor,,,\n2,Adaeze Okafor,,,", (None, "ambiguous: the file has this name more than once")),
        ("Henrik Lindqvist,,,", ("p4", "rare surname and initials")),
        ("Henrik Lindqvist,,,\n2,Hanna Lindqvist,,,", (None, "ambiguous: only the surname and initials agree")),
        ("Robert Varga,,,", (None, "ambiguous: only the surname and initials agree")),
        (
            "Karin Sorensen,example.org/~karin,,",
            (None, "ambiguous: a rare surname and initials, with another homepage or affiliation"),
        ),
        ("Karin Sorensen,,,", ("p8", "rare surname and initials")),
        ("W. Wang,,,", None),
        ("Jan Van Laar,,,", ("p5", "rare name")),
        ("Rob Roe,https://example.edu/~ww,,", None),
    ],
)
def test_a_match_gives_its_evidence_or_says_that_it_is_ambiguous(tmp_path, row, expected):
    entry, *_ = known(tmp_path, f"id,name,homepage,orcid,affiliation\n1,{row}")
    found = match(entry, [one for one in PEOPLE if set(one.keys()) & set(entry.keys())])
    assert (found and (found.person_id, found.evidence)) == expected


@pytest.mark.parametrize(
    "content",
    [
        "Our staff;;\r\n\r\nID;Full Name;Website;ORCID iD;Room\r\n;;;\r\n"
        "007;Jane Müller;example.edu/~jm;0000000218250097;4\r\n",
        "orcid\tname\tid\thomepage\n0000-0002-1825-0097\tJane  Müller \t007\texample.edu/~jm\n".encode("utf-16"),
        "\ufeffsep=,\n" + CLEAN,
    ],
)
def test_a_file_as_a_spreadsheet_saves_it_reads_like_a_clean_one(tmp_path, content):
    assert known(tmp_path, content) == known(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("who,what\n1,2", "no header row with the columns id, name"),
        ("id,name\n1,Doe, Jane", "line 2: more cells"),
        ("id,name\n1,\n", "line 2: name is empty"),
        ("id,name\n1,Jane Doe\n1,Rob Roe", "line 3: the id 1 is there twice"),
        ("id,name,orcid\n1,Jane Doe,2.18E+11", "is no ORCID"),
        (CLEAN.encode("cp1252"), "not UTF-8"),
    ],
)
def test_a_file_that_is_unclear_is_refused_with_the_cause(tmp_path, content, message):
    with pytest.raises(UsageError, match=message):
        known(tmp_path, content)


def test_a_mistyped_orcid_is_named_and_does_not_veto_a_link(tmp_path):
    content, named = "id,name,orcid,affiliation\n1,Wei Wang,0000-0002-1825-0098,Calder University", []
    [entry] = read_known(write(tmp_path / "known.csv", content), named.append)
    assert match(entry, PEOPLE).person_id == "p2"
    assert ["line 2: the ORCID 0000-0002-1825-0098 has a typing error" in problem for problem in named] == [True]


@pytest.mark.parametrize("later", ["Rob Roe", '"Roe, Rob"'])
@pytest.mark.parametrize("n_rows", [1000, 30_000])
def test_a_quote_that_is_not_closed_is_refused_with_its_line(tmp_path, later, n_rows):
    rows = ["id,name", "1,Ann Abel", "2,Bob Bell", '3,"Doe, Jane', *(f"{n},{later}" for n in range(4, n_rows))]
    with pytest.raises(UsageError, match="line 4: a quotation mark is not closed"):
        known(tmp_path, "\n".join(rows))


def test_a_quoted_cell_may_hold_a_line_break(tmp_path):
    first, second = known(tmp_path, 'id;name;affiliation\n1;Jane Doe;"Physics,\nAston"\n2;"Rob" Roe;\n')
    assert (first.affiliations, second.name) == (["Physics, Aston"], typed_name("Rob Roe"))
