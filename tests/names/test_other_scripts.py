# ruff: noqa: RUF001
import pytest

from namerec_core.names.repairs import repaired
from namerec_core.names.scripts import unread_scripts
from tests.support.marked import unmarked


def parts(marked):
    text, by_models = unmarked(marked)
    names = repaired(text, by_models)
    assert all(text[name.start_char : name.end_char] == name.text for name in names)
    return ["|".join(part or "" for part in name.parts) for name in names]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Директор Соколова Мария Ивановна", ["Мария|Ивановна|Соколова"]),
        ("Профессор Пётр Ильич Громов", ["Пётр|Ильич|Громов"]),
        ("{|РАБИНОВИЧ ИЛЬЯ ЛЬВОВИЧ}", ["ИЛЬЯ|ЛЬВОВИЧ|РАБИНОВИЧ"]),
        ("Ковальчук Оксана Петрівна, доцент", ["Оксана|Петрівна|Ковальчук"]),
        ("Гусь\u00a0Д.\u00a0Л., Лыкова Ю.Б. Мерзлота // Вестник. Т. 5", ["Д.|Л.|Гусь", "Ю.|Б.|Лыкова"]),
        ("Лыков, Д. Л. Основы геологии", ["Д.|Л.|Лыков"]),
        ("Группа Д.Л. Лыкова", ["Д.|Л.|Лыкова"]),
        ("очолює Віктор Д. Шевченко", ["Віктор|Д.|Шевченко"]),
        ("{Лыкова|Юлия}", ["Юлия||Лыкова"]),
        ("Гусь Дмитрий Петрович", ["Дмитрий|Петрович|Гусь"]),
        ("Композитор {Дмитрий|Шостакович}", ["Дмитрий||Шостакович"]),
        ("институт им. {П. Н.|Лебедева}", []),
        ("{Наша|рассылка}", []),
    ],
)
def test_grammar_gives_the_parts_of_a_name_in_cyrillic(marked, expected):
    assert parts(marked) == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("山田 太郎 (Taro Yamada)", ["太郎||山田", "Taro||Yamada"]),
        ("{Hanako|Sato}\t佐藤 花子", ["Hanako||Sato", "花子||佐藤"]),
        ("メンバー\n教授 森 一郎\n佐々木 ゆい、高橋 健 助教", ["一郎||森", "ゆい||佐々木", "健||高橋"]),
        ("メンバー\n研究 内容\n修士 二年\n特任 教授\n前期 月曜", []),
        ("首页 新闻\n联系 我们\n招生 信息", []),
    ],
)
def test_a_space_parts_a_japanese_name_in_a_list_or_beside_its_romanisation(marked, expected):
    assert parts(marked) == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("김민준 ({Minjun|Kim})\n김민준은 물리학을 연구합니다.", ["민준||김", "Minjun||Kim", "민준||김"]),
        ("박서연 교수", ["서연||박"]),
        ("공학과 교수, 정치학 박사, 연구실 석사", []),
        ("구성원\n{Jane|Doe}", ["Jane||Doe"]),
    ],
)
def test_a_korean_name_needs_its_romanisation_or_a_title(marked, expected):
    assert parts(marked) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("わたしはカタカナをよみます。" * 3 + "물리학을 연구합니다. " * 4, ["Japanese", "Korean"]),
        ("Research: " + "أستاذ الفيزياء في الجامعة " * 2, ["Arabic"]),
        ("ภาควิชาฟิสิกส์ มหาวิทยาลัย " * 3, ["Thai"]),
        ("English | 日本語のページ | 한국어 | עברית", []),
        ("Müller, Кафедра физики, Τμήμα Φυσικής, 物理学系 " * 20, []),
    ],
)
def test_a_script_that_no_model_reads_is_named_if_there_is_a_real_amount_of_it(text, expected):
    assert unread_scripts(text) == expected
