import pytest

from namerec_core.names.labelling import word_offsets
from namerec_core.names.repairs import repaired, repaired_title
from tests.support.marked import facts_of, named_page, surname_first, unmarked


def parts(marked, *, top_is_turned=False):
    text, [top, *others] = unmarked(marked)
    names = repaired(text, [surname_first(top) if top_is_turned else top, *others])
    assert all(text[name.start_char : name.end_char] == name.text and word_offsets(name) for name in names)
    return [(name.first_name, name.last_name) for name in names]


@pytest.mark.parametrize("cited", ["{Okafor,|A.}", "{A.|Okafor}", "{Ada|Okafor}"])
def test_a_heading_takes_the_order_that_the_page_gives_the_name(cited):
    assert parts(f"{{Ada|Okafor}}\nBy {cited}", top_is_turned=True)[0] == ("Ada", "Okafor")


def test_a_heading_with_the_surname_first_is_turned_too():
    assert parts("{Wang|Yan}\n{Y.|Wang}, {R.|Roe}\n{Y.|Wang}")[0] == ("Yan", "Wang")


def test_without_a_sign_on_the_page_the_models_order_stays():
    assert parts("{Wang|Yan}\n{R.|Roe}", top_is_turned=True)[0] == ("Yan", "Wang")


def test_a_colleagues_initial_does_not_turn_an_author():
    assert parts("{Rob|Roe}\n{Yang|Liu}, {L.|Yang}\n{L.|Yang}")[1] == ("Yang", "Liu")


@pytest.mark.parametrize("sign", ["{Jan|van Laar}", "{Roe,|Rob}, and {Jane|Doe}"])
def test_a_name_cut_at_its_comma_is_one_mention_and_one_author(sign):
    marked = f"{sign}\n{{van|Laar}}, {{Jan|}}, and {{Jane|Doe}}. 2020. Heat flow in thin films. Nature 1(2), 3-4."
    text, names = unmarked(marked)
    one = named_page(text, repaired(text, names))
    assert [author.text for author in facts_of(one).citations[-1].authors] == ["van Laar, Jan", "Jane Doe"]
    assert (len(one.mentions), one.mentions[-2].first_name, one.mentions[-2].last_name) == (
        len(names) - 1,
        "Jan",
        "van Laar",
    )


def test_two_lone_words_that_open_a_list_of_whole_names_are_one_name():
    assert parts("{|Roe}, {Rob|}, and {Jane|Doe}. 2020.") == [("Rob", "Roe"), ("Jane", "Doe")]


def test_a_surname_takes_the_initials_that_the_model_missed():
    assert parts("{|Roe}, R.-P., and {J.|Doe}. 2020.") == [("R.-P.", "Roe"), ("J.", "Doe")]
    assert parts("Ask {|Roe}, {J.|Doe} or me.") == [(None, "Roe"), ("J.", "Doe")]


def test_a_list_of_surnames_is_no_cut_name():
    assert len(parts("{Roe,|Rob}\n{|Doe}, {|Moe} and {|Poe} (2020)")) == 4


@pytest.mark.parametrize(
    ("marked", "name"),
    [
        ("{Doe,|J. A} Study of Heat", "Doe, J."),
        ("{Doe,|J. R. HEAT}: A Study", "Doe, J. R."),
        ("{Doe,|J. A Short} Study of Heat", "Doe, J."),
        ("{Doe,|J. H}2O: A Study", "Doe, J."),
        ("{Doe,|J. HEAT}\u2019s Films", "Doe, J."),
        ("{Doe,|J. R} Heat in films", "Doe, J. R"),
        ("{Doe,|J. A} (2020)", "Doe, J. A"),
        ("{Doe,|J. A} and", "Doe, J. A"),
        ("{Doe,|J. Robert}: A Study", "Doe, J. Robert"),
    ],
)
def test_a_name_gives_back_the_first_word_of_a_title(marked, name):
    text, names = unmarked(marked)
    assert [text[one.start_char : one.end_char] for one in repaired(text, names)] == [name]


def test_a_title_takes_the_pages_order_and_two_names_side_by_side_in_it_are_one():
    title, [name] = unmarked("{Ada|Okafor}")
    [turned] = repaired_title(title, [surname_first(name)], unmarked("By {A.|Okafor}")[1])
    [joined] = repaired_title(*unmarked("{Ana|Maria} {Garcia|Lopez}"), [])
    assert (turned.parts, joined.parts) == (("Ada", None, "Okafor"), ("Ana", "Maria Garcia", "Lopez"))


def test_a_name_joined_in_a_title_keeps_the_whole_surname_of_its_second_half():
    [joined] = repaired_title(*unmarked("{Anna|Maria} {Louise|van Laar}"), [])
    assert joined.parts == ("Anna", "Maria Louise", "van Laar")
