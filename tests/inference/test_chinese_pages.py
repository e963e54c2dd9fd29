import pytest

from namerec_core import Recognizer


def parts(recognizer, text):
    [names] = recognizer.recognize([text])
    assert all(text[name.start_char : name.end_char] == name.text and 0 < name.confidence <= 1 for name in names)
    return [(name.last_name, name.first_name) for name in names]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("张伟 (Wei Zhang)", [("张", "伟"), ("Zhang", "Wei")]),
        ("陈静 Jing Chen", [("陈", "静"), ("Chen", "Jing")]),
        ("Xiaoming Wang 王小明", [("Wang", "Xiaoming"), ("王", "小明")]),
        ("😀 王小明教授主持了会议。", [("王", "小明")]),
        ("導師是歐陽志強教授和陳美華博士。", [("歐陽", "志強"), ("陳", "美華")]),
        ("王\u3000明\t教授\n李建国\t讲师", [("王", "明"), ("李", "建国")]),
        ("约翰·史密斯教授访问了北京大学。", [("史密斯", "约翰")]),
        ("首页\n研究方向\n高等数学\n联系方式", []),
    ],
)
def test_auto_reads_chinese_names_with_their_parts(recognizer, text, expected):
    assert parts(recognizer, text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "私は東京大学の大学院で物理学を研究しています。\n研究分野\n高温超伝導\n論文一覧",
        "저는 서울대학교에서 물리학을 연구하고 있습니다.\n연구 분야\n高麗大學校",
    ],
)
def test_japanese_and_korean_give_only_their_latin_names(recognizer, text):
    assert parts(recognizer, f"{text}\nContact: Professor Taro Yamada") == [("Yamada", "Taro")]


def test_each_name_says_which_model_found_it(recognizer):
    [names] = recognizer.recognize(["张伟 (Wei Zhang)"])
    assert [name.model.partition("@")[0] for name in names] == ["lattice", "cognn"]


def test_the_lattice_model_alone_reads_only_chinese():
    assert parts(Recognizer.load("lattice", "cpu"), "张伟 (Wei Zhang)") == [("张", "伟")]
