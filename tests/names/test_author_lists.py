import pytest

from namerec_core.names.repairs import repaired
from tests.support.marked import unmarked


def people(marked):
    return [f"{name.first_name or ''}|{name.last_name or ''}" for name in repaired(*unmarked(marked))]


@pytest.mark.parametrize(
    "marked",
    [
        "{Doe,|Roe}, {Moe|} and {|Poe} (2017) Eggs.",
        "{Doe,|Roe}, {|Moe} and Poe (2017) Eggs.",
        "{|Doe}, Roe, {|Moe} & {|Poe}. Eggs.",
    ],
)
def test_words_that_do_not_pair_off_are_surnames(marked):
    assert people(marked) == ["|Doe", "|Roe", "|Moe", "|Poe"]


def test_a_pair_is_two_surnames_where_another_list_shows_it():
    assert people("{Doe,|Roe}, {|Moe} (2017) Eggs.\n{Poe,|Roe} (2018) Hens.")[3:] == ["|Poe", "|Roe"]


@pytest.mark.parametrize("between", [" and ", ", ", "; ", ", and "])
def test_inverted_names_stay_whole(between):
    assert people(f"{{Doe,|Jane}}{between}{{Roe,|Rob}} (2017) Eggs.") == ["Jane|Doe", "Rob|Roe"]


def test_a_list_with_a_conjunction_after_each_name_is_inverted_even_if_a_word_is_missed():
    assert people("author = de Moe, {Ann|} and {Doe,|Jane} and {Roe,|Rob}") == ["Ann|", "Jane|Doe", "Rob|Roe"]
    assert people("{Doe,|Jane} and {|Roe}, Rob. Eggs.") == ["Jane|Doe", "|Roe"]


def test_given_names_in_a_sentence_stay_given_names():
    assert people("{Ann|}, {Bo|}, and {Cy|} gave talks.") == ["Ann|", "Bo|", "Cy|"]


def test_a_one_word_name_is_parted_from_a_neighbour_whom_the_page_knows():
    marked = "{Jane Doe,|Wahyuni}, {Rob|Roe} and {Ann|Moe}. Peat.\nAsk {Jane|Doe}."
    assert people(marked)[:2] == ["Jane|Doe", "|Wahyuni"]


def test_a_one_word_author_is_found_in_the_other_lists():
    marked = "{Jane|Doe}, {Suryadi|}, and {Rob|Roe}. Peat.\nSuryadi, {Ann|Moe}. Rice."
    assert people(marked) == ["Jane|Doe", "|Suryadi", "Rob|Roe", "|Suryadi", "Ann|Moe"]


def test_a_town_between_two_people_is_no_author():
    assert people("{Jane|Doe}, Leeds, {Rob|Roe}, York.") == ["Jane|Doe", "Rob|Roe"]


@pytest.mark.parametrize("given", ["{Maite|}", "Maite"])
def test_a_double_surname_takes_its_given_name_where_other_lines_are_inverted(given):
    marked = "{Roe,|R.} 2001. Oil.\n{Moe,|A.} 2002. Figs.\n{Ortega|Villalba}, " + given + ", and {Jane|Doe}. 2015."
    assert people(marked)[2:] == ["Maite|Ortega Villalba", "Jane|Doe"]


def test_a_word_between_the_authors_and_the_year_is_one_more_only_if_the_page_has_it_as_a_surname():
    assert people("{Jane|Poe} teaches.\n{Doe,|Roe}, Poe (2017) Eggs.")[1:] == ["|Doe", "|Roe", "|Poe"]
    assert people("{Doe,|Jane}, Leeds (2017) Eggs.") == ["Jane|Doe"]


def test_a_one_word_author_has_the_same_part_in_a_sentence():
    assert people("Ask {Suryadi|} today.\n{Jane|Doe}, {Suryadi|}, and {Rob|Roe}. Peat.")[0] == "|Suryadi"
