import pytest
from hypothesis import given
from hypothesis import strategies as st

from namerec_core.names.chinese import chinese_name
from namerec_core.names.scripts import HAN_RUN, PASSAGE_LENGTH, chinese_passages, without_chinese_lines


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("王小明", ("小明", None, "王")),
        ("欧阳娜", ("娜", None, "欧阳")),
        ("司马相如", ("相如", None, "司马")),
        ("王\u3000明", ("明", None, "王")),
        ("王 小 明", ("小明", None, "王")),
        ("王", (None, None, "王")),
        ("小明", ("小明", None, None)),
        ("爱因斯坦", (None, None, "爱因斯坦")),
        ("约翰·冯·诺依曼", ("约翰", "冯", "诺依曼")),
        ("约翰·F·肯尼迪", ("约翰", "F", "肯尼迪")),
    ],
)
def test_a_chinese_name_gets_its_parts(text, parts):
    name = chinese_name(text, text, 0)
    assert (name.first_name, name.middle_name, name.last_name) == parts


@given(st.lists(st.sampled_from(["王", "研究" * 30, "。", "，", "\n", " ", "word " * 7, "😀"])).map("".join))
def test_passages_hold_each_chinese_character_once(text):
    passages = list(chinese_passages(text))
    assert all(text.startswith(one, start) and 0 < len(one) <= PASSAGE_LENGTH for start, one in passages)
    assert "".join(HAN_RUN.findall("".join(one for _, one in passages))) == "".join(HAN_RUN.findall(text))


def test_the_english_model_is_spared_lines_without_its_letters():
    assert without_chinese_lines("王明，2020\n王明 (Ming Wang)\n2020") == "\n" * 8 + "王明 (Ming Wang)\n2020"
