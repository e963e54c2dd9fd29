import pytest

from namerec_core.facts.page import Mention
from namerec_core.identity.display import describe
from namerec_core.identity.fit import may_be
from tests.support.marked import page, site_people, spellings


def people(marked):
    """Names in other scripts are marked family name first."""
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
        "Visitors: {山田|太郎} ({Taro|Yamada})",
        "Visitors: {ヤマダ|タロウ} came.\nLater, {Taro|Yamada} left.",
        "Visitors: {박|지영} came.\nLater, {Ji-Young|Park} left.",
        "Visitors: {이|민수} ({Mason|Lee})",
        "Visitors: {Щербаков|Алексей} came.\nLater, {Alexei|Shcherbakov} left.",
        "Visitors: {Хохлова|Юлия} came.\nLater, {Julia|Khokhlova} left.",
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
        ("Visitors: {박|지영}, {Ji-Young|Kim}", 2),
        ("Visitors: {Иванов|Пётр}, {Petra|Ivanova}", 2),
    ],
)
def test_neighbours_in_a_list_and_homophones_stay_apart(marked, n_people):
    assert len(people(marked)) == n_people


def test_a_person_with_both_names_is_compared_in_each_script():
    [both] = people("Visitors: {张|伟} ({Wei|Zhang}), or {W.|Zhang}")
    assert spellings([both]) == [["W. Zhang", "Wei Zhang", "张 伟"]]
    others = ("{Wei|Zhang}", "{张|伟}", "{Wen|Zhang}", "{张|薇} ({Wei|Zhang})")
    assert [may_be(both, people(f"Visitors: {one}")[0]) for one in others] == [True, True, False, False]


@pytest.mark.parametrize("marked", ["{Yubo Chen|陈玉博}", "{Chen|Yubo 陈玉博}"])
def test_both_scripts_read_as_one_name_give_one_person_with_a_clean_name(marked):
    [person] = site_people(page(f"{marked}\nProfessor")).profiles()
    assert (describe(person)["display_name"], describe(person)["variants"][1:]) == ("Yubo Chen", ["陈玉博"])
