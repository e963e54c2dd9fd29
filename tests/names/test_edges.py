import pytest

from namerec_core.names.name import Name, Word
from namerec_core.names.repairs import repaired, repaired_title
from tests.support.marked import unmarked


def texts(marked):
    return [name.text for name in repaired(*unmarked(marked))]


@pytest.mark.parametrize(
    "marked",
    ["{Ana|} (Nita) {|Roe}", "{Ana|} ({Nita|}) {|Roe}", '{Ana|} "{Nita|}" {|Roe}', "{Ana|} \u201c{Nita|}\u201d {|Roe}"],
)
def test_a_nickname_is_a_middle_name(marked):
    text, names = unmarked(marked)
    assert [(name.text, *name.parts) for name in repaired(text, names)] == [(text, "Ana", "Nita", "Roe")]


@pytest.mark.parametrize("marked", ["{Jane|Doe} (Oxford) {Rob|Roe}", "{Ann|} (Leeds) {Rob|}", "{Ann|} (PhD) {|Roe}"])
def test_a_remark_between_two_people_is_no_nickname(marked):
    assert len(texts(marked)) == 2


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("{Mira Kovac|LAB}", ["Mira Kovac"]),
        ("{Kovac|Lab}", []),
        ("{Steven P.|Lab}", ["Steven P. Lab"]),
        ("{Roe,|Rob Dr}", ["Roe, Rob"]),
        ("Closed on {|Tuesday}.", []),
        ("{Monday|Okoro} and Dr {|Friday}", ["Monday Okoro", "Friday"]),
        ("{Lise|Meitner} Fellowship", []),
        ("She is a {Lise|Meitner} Fellow.", []),
        ("{Jane|Doe} Fellow of the Royal Society", ["Jane Doe"]),
    ],
)
def test_what_is_certainly_no_person_is_left_out(marked, expected):
    assert texts(marked) == expected


def test_a_title_loses_its_lab_too():
    [name] = repaired_title(*unmarked("{Mira Kovac|LAB}"), [])
    assert name.parts == ("Mira", None, "Kovac")


def test_a_first_and_a_middle_name_alone_are_first_and_last():
    assert repaired(*unmarked("{Jane Doe|}"))[0].parts == ("Jane", None, "Doe")


def test_initials_that_run_together_stand_apart_and_may_spell_lab():
    name = Name("Doe LAB", 0, 7, (Word("Doe", "Begin", "Last", "Full"), Word("LAB", "End", "First", "Initial")))
    assert repaired("Doe LAB, et al.", [name]) == [name]
    assert name.parts == ("L", "A B", "Doe")


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Write to {Jane|}.{|Doe}@example.edu", []),
        ("See https://example.edu/~{|Doe}/cv", []),
        ("{Jane|Doe}jd@example.edu", ["Jane Doe"]),
        ("www.example.edu, says {|Doe}", ["Doe"]),
        ("{|Doe} @ Leeds", ["Doe"]),
    ],
)
def test_a_part_of_an_address_is_no_name(marked, expected):
    assert texts(marked) == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("{Joost van der|Meer}", ("Joost", None, "van der Meer")),
        ("{Asha|Devi R}", ("Asha", "Devi", "R")),
        ("{Xiao Bin|Wang}", ("Xiao", "Bin", "Wang")),
        ("{Trần Quốc|Bảo}", ("Bảo", "Quốc", "Trần")),
        ("{Pham Thi Mai|Lan}", ("Lan", "Thi Mai", "Pham")),
        ("{Hoàng Minh|Nguyễn}", ("Hoàng", "Minh", "Nguyễn")),
        ("{Le Roy|Smith}", ("Le", "Roy", "Smith")),
    ],
)
def test_which_words_are_the_last_name_follows_from_particles_initials_and_language(marked, expected):
    assert [name.parts for name in repaired(*unmarked(marked))] == [expected]


@pytest.mark.parametrize(("title", "n_names"), [("Ada Mei Lin Chow | Home", 1), ("Our people", 2)])
def test_two_names_that_the_title_runs_together_are_one(title, n_names):
    assert len(repaired(*unmarked("{Ada|Mei} {Lin|Chow}"), title)) == n_names
