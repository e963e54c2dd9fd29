import pytest

from namerec_core.facts.page import Mention
from namerec_core.identity.profile import Profile
from tests.support.marked import page, site_people, spellings


def people(marked):
    """Chinese names are marked family name first."""
    read = page(marked)
    mentions = [
        Mention(*one[:4], one.last_name, None, one.first_name) if not one.text.isascii() else one
        for one in read.mentions
    ]
    return site_people(read._replace(mentions=mentions)).profiles()


@pytest.mark.parametrize(
    "marked",
    [
        "Visitors: {张|伟} ({Wei|Zhang})",
        "Visitors: {David|Chan}（{陳|大文}）",
        "Visitors: {曾|小明} came.\nLater, {Xiao-Ming|Zeng} left.",
        "Visitors: {吕|欣} came.\nLater, {Lyu|Xin} left.",
    ],
)
def test_a_name_in_both_scripts_is_one_person(marked):
    [person] = people(marked)
    assert "both_scripts" in {reason.kind for reason in person.members.values()}


@pytest.mark.parametrize(
    ("marked", "n_people"),
    [
        ("Visitors: {张|伟}, {David|Zhang}", 2),
        ("Visitors: {张|伟} ({Anna|Keller})", 2),
        ("Visitors: {张|伟}, {张|薇}, {Wei|Zhang}", 3),
    ],
)
def test_neighbours_in_a_list_and_homophones_stay_apart(marked, n_people):
    assert len(people(marked)) == n_people


def test_a_person_with_both_names_is_compared_in_each_script():
    [both] = people("Visitors: {张|伟} ({Wei|Zhang}), or {W.|Zhang}")
    assert spellings([both]) == [["W. Zhang", "Wei Zhang", "张 伟"]]
    others = ("{Wei|Zhang}", "{张|伟}", "{Wen|Zhang}", "{张|薇} ({Wei|Zhang})")
    assert [Profile.may_be(both, people(f"Visitors: {one}")[0]) for one in others] == [True, True, False, False]
