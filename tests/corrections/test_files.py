import pytest

from namerec_core.corrections.correction import Correction
from namerec_core.corrections.files import read_corrections
from namerec_core.errors import UsageError
from tests.support.crawls import write

HEADER = "Relation,URL A,Name A,URL B,Name B,ID A,ID B,Value\n"


def read(tmp_path, content):
    return read_corrections(write(tmp_path / "fixes.csv", content))


def test_a_file_needs_only_the_columns_that_its_lines_use(tmp_path):
    assert read(tmp_path, "relation,url_a,name_a,url_b,name_b\nsame,a,Doe,b,Roe") == [
        Correction("same", "a", "Doe", "b", "Roe")
    ]
    assert read(tmp_path, "My fixes\n\nRELATION;id_a\nNot a person;p1") == [Correction("not_a_person", id_a="p1")]


@pytest.mark.parametrize(("cell", "title"), [("'=SUM(A1) in cells", "=SUM(A1) in cells"), ("'Tis so", "'Tis so")])
def test_only_a_guard_against_spreadsheets_is_taken_off(tmp_path, cell, title):
    assert read(tmp_path, f"{HEADER}title,,,,,w1,,{cell}")[0].value == title


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("alike,a,Doe,b,Doe", "line 2: the relation is 'alike'"),
        ("Same,a,Doe,b,Doe\nsame,b,Doe,c,Doe\nDIFFERENT,a,doe,c,Doe", "both the same and different"),
        ("same,a,Doe,b,", "line 2: same needs id_b, or url_b and name_b, to name the person"),
        ("not_a_work,a,A title", "needs id_a to name the work"),
        ("same_site,a", "needs url_b to name the page"),
        ("right_link,,,,,p1", "needs id_b to name the row of the linked list"),
        ("year,,,,,w1,,soon", "the year is 'soon'"),
        ("title,,,,,w1", "needs the right title"),
        ("year,,,,,w1,,2020\nyear,,,,,w1,,2021", "the lines 2 and 3 contradict"),
        ("right_link,,,,,p1,7\nwrong_link,,,,,p1,7", "the lines 2 and 3 contradict"),
        ("owner,a,,,Jane Doe\nowner,a", "the lines 2 and 3 contradict"),
    ],
)
def test_lines_that_make_no_sense_are_refused(tmp_path, lines, message):
    with pytest.raises(UsageError, match=message):
        read(tmp_path, HEADER + lines)


def test_a_year_may_be_written_as_a_float(tmp_path):
    assert read(tmp_path, "relation,id_a,value\nyear,w1,2019.0") == [Correction("year", id_a="w1", value="2019")]
