# ruff: noqa: RUF001
import shutil

import pytest

from namerec_core import Recognizer
from namerec_core.inference.bundles import find_bundle


def parts(recognizer, text):
    [names] = recognizer.recognize([text])
    assert all(text[name.start_char : name.end_char] == name.text and 0 < name.confidence <= 1 for name in names)
    return ["|".join(part or "" for part in name.parts) for name in names]


def models(recognizer, text):
    return [name.model.partition("@")[0] for name in recognizer.recognize([text])[0]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("山田 太郎 (Taro Yamada)", ["太郎||山田", "Taro||Yamada"]),
        ("Hanako Sato\t佐藤 花子", ["Hanako||Sato", "花子||佐藤"]),
        ("メンバー\n教授 森 一郎\n佐々木 ゆい、高橋 健 助教", ["一郎||森", "ゆい||佐々木", "健||高橋"]),
        ("メンバー\n研究 内容\n修士 二年\n特任 教授\n前期 月曜", []),
        ("😀 先週、長谷川真由美さんと林健太君が学会で発表しました。", ["真由美||長谷川", "健太||林"]),
        ("김민준 (Minjun Kim)\n김민준은 물리학을 연구합니다.", ["민준||김", "Minjun||Kim", "민준||김"]),
        ("박서연 교수", ["서연||박"]),
        ("구성원\n정하늘\n오세진\n윤도현", ["하늘||정", "세진||오", "도현||윤"]),
        ("공학과 교수, 정치학 박사, 연구실 석사", []),
        ("Семинар ведёт Ольга Лыкова, а лекции читает Пётр Ильич Громов.", ["Ольга||Лыкова", "Пётр|Ильич|Громов"]),
        ("El grupo está dirigido por Lucía Ortega Ramos, profesora de la facultad.", ["Lucía||Ortega Ramos"]),
    ],
)
def test_auto_reads_other_languages_with_their_parts(recognizer, text, expected):
    assert parts(recognizer, text) == expected


def test_each_line_of_a_mixed_page_goes_to_the_model_for_its_script(recognizer):
    text = (
        "The members of our group work on the physics of thin films, and are led by Professor Jane Miller.\n"
        "实验室的研究方向是凝聚态物理，欢迎各位同学报考，负责人是王小明教授。\n"
        "박서연 교수"
    )
    assert models(recognizer, text) == ["cognn", "lattice", "multilingual"]


def test_a_page_gives_the_same_names_beside_pages_in_other_languages(recognizer):
    texts = ["Jane Miller teaches physics.", "박서연 교수", "", "山田 太郎 (Taro Yamada)", "Ask Peter Brown."]
    together = [[(name.text, name.form) for name in names] for names in recognizer.recognize(texts)]
    assert together == [[(name.text, name.form) for name in recognizer.recognize([text])[0]] for text in texts]


def test_a_title_without_kana_is_japanese_if_its_page_is(recognizer):
    names = recognizer.recognize(["山田太郎のホームページへようこそ。"])
    [[name]] = recognizer.title_names(["山田太郎"], names)
    assert (name.last_name, name.first_name) == ("山田", "太郎")


def test_a_users_bundle_leaves_only_japanese_and_korean_to_the_multilingual_model(tmp_path):
    mine = Recognizer.load(shutil.copytree(find_bundle("cognn").folder, tmp_path / "mine"))
    text = "Die Arbeitsgruppe wird seit vielen Jahren von Prof. Dr. Anna Schneider geleitet.\n박서연 교수"
    assert models(mine, text) == ["cognn", "multilingual"]
