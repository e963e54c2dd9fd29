# ruff: noqa: RUF001
import pytest

from namerec_core.names.repairs import repaired
from namerec_core.names.scripts import chinese_passages, japanese_and_korean_lines, unread_scripts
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
    ("text", "not_chinese"),
    [
        ("メンバー\n山田太郎\nContact", ["メンバー", "山田太郎"]),
        ("教員\n渡辺 恵子\n黒沢 健", ["教員", "渡辺 恵子", "黒沢 健"]),
        ("山田 太郎 (Taro Yamada)\n教授", ["山田 太郎 (Taro Yamada)", "教授"]),
        ("Members\n김민준", ["김민준"]),
        ("马超 (Chao Ma)\n高娜 Na Gao", []),
        ("導師是歐陽志強教授和陳美華博士。", []),
        (
            "欢迎访问我们实验室的网页，这里介绍研究方向与论文。\n访问学者：山田太郎 (Taro Yamada)",
            ["访问学者：山田太郎 (Taro Yamada)"],
        ),
    ],
)
def test_each_east_asian_line_is_either_chinese_or_japanese_or_korean(text, not_chinese):
    assert list(filter(None, japanese_and_korean_lines(text).splitlines())) == not_chinese
    chinese = "".join(passage for _, passage in chinese_passages(text))
    assert all((line in chinese) != (line in not_chinese) for line in text.splitlines() if not line.isascii())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("わたしはカタカナをよみます。" * 3 + "물리학을 연구합니다. " * 4, []),
        ("Research: " + "أستاذ الفيزياء في الجامعة " * 2, ["Arabic"]),
        ("ภาควิชาฟิสิกส์ มหาวิทยาลัย " * 3, ["Thai"]),
        ("English | 日本語のページ | 한국어 | עברית", []),
        ("Müller, Кафедра физики, Τμήμα Φυσικής, 物理学系 " * 20, []),
    ],
)
def test_a_script_that_no_model_reads_is_named_if_there_is_a_real_amount_of_it(text, expected):
    assert unread_scripts(text) == expected
