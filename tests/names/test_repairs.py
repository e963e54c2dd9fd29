import pytest

from namerec_core.facts.finding import facts_of
from namerec_core.names.repairs import reread
from tests.support.marked import page, site_people


def parts(one):
    return [(mention.first_name, mention.last_name) for mention in reread(one)[0].mentions]


def surname_first(one):
    """As a model may read the name at the top."""
    top, *others = one.mentions
    return one._replace(mentions=[top._replace(first_name=top.last_name, last_name=top.first_name), *others])


@pytest.mark.parametrize("cited", ["{Okafor,|A.}", "{A.|Okafor}", "{Ada|Okafor}"])
def test_a_heading_takes_the_order_that_the_page_gives_the_name(cited):
    assert parts(surname_first(page(f"{{Ada|Okafor}}\nBy {cited}")))[0] == ("Ada", "Okafor")


def test_a_heading_with_the_surname_first_is_turned_too():
    assert parts(page("{Wang|Yan}\n{Y.|Wang}, {R.|Roe}\n{Y.|Wang}"))[0] == ("Yan", "Wang")


def test_without_a_sign_on_the_page_the_models_order_stays():
    assert parts(surname_first(page("{Wang|Yan}\n{R.|Roe}")))[0] == ("Yan", "Wang")


def test_a_colleagues_initial_does_not_turn_an_author():
    assert parts(page("{Rob|Roe}\n{Yang|Liu}, {L.|Yang}\n{L.|Yang}"))[1] == ("Yang", "Liu")


@pytest.mark.parametrize("sign", ["{Jan|van Laar}", "{Roe,|Rob}, and {Jane|Doe}"])
def test_a_name_cut_at_its_comma_is_one_author_with_both_mentions(sign):
    one = page(f"{sign}\n{{van|Laar}}, {{Jan|}}, and {{Jane|Doe}}. 2020. Heat flow in thin films. Nature 1(2), 3-4.")
    assert [author.text for author in facts_of(one).citations[-1].authors] == ["van Laar, Jan", "Jane Doe"]
    keys = dict(site_people(one).mentions)
    family, given = (keys[mention.mention_id] for mention in one.mentions[-3:-1])
    assert family == given


def test_two_lone_words_that_open_a_list_of_whole_names_are_one_name():
    assert parts(page("{|Roe}, {Rob|}, and {Jane|Doe}. 2020.")) == [("Rob", "Roe"), ("Jane", "Doe")]


def test_a_surname_takes_the_initials_that_the_model_missed():
    assert parts(page("{|Roe}, R.-P., and {J.|Doe}. 2020.")) == [("R.-P.", "Roe"), ("J.", "Doe")]
    assert parts(page("Ask {|Roe}, {J.|Doe} or me.")) == [(None, "Roe"), ("J.", "Doe")]


def test_a_list_of_surnames_is_no_cut_name():
    assert len(parts(page("{Roe,|Rob}\n{|Doe}, {|Moe} and {|Poe} (2020)"))) == 4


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
    one, _ = reread(page(marked))
    assert [one.text[mention.start_char : mention.end_char] for mention in one.mentions] == [name]
