import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from namerec_core.names.tokens import tokenize


def words(text):
    tokens = tokenize(text)
    return [tokens.strings[i] for i in tokens.words]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Joon-gi O'Keeffe", ["Joon-gi", "O'Keeffe"]),
        ("B.B. Bloggs", ["B", "B", "Bloggs"]),
        ("J.-P. Serre", ["J.-P", "Serre"]),
        ("Doe’s", ["Doe", "s"]),
        ("Doe1, Roe²", ["Doe", "Roe"]),
        ("Jose\u0301 Nun\u0303ez", ["Jose\u0301", "Nun\u0303ez"]),
        ("Linde\u00admann", ["Linde\u00admann"]),
        ("王小明Wang", ["王", "小", "明", "Wang"]),
    ],
)
def test_words_are_cut_as_the_annotation_scheme_says(text, expected):
    assert words(text) == expected


def test_a_name_can_cross_a_comma_or_a_tab_but_not_a_line_or_a_semicolon():
    assert tokenize("Doe, Jane\tRoe\nPoe; Moe").joinable.tolist() == [False, True, True, False, False]


@given(st.text() | st.text("aÉ\u0301 .-'\n\r\t1王😀"))
def test_offsets_lead_back_to_the_text_and_miss_no_letter(text):
    tokens = tokenize(text)
    assert [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)] == tokens.strings
    assert (tokens.starts[1:] >= tokens.ends[:-1]).all()
    assert list(filter(str.isalnum, "".join(tokens.strings))) == list(filter(str.isalnum, text))


def test_the_context_of_a_word_stays_on_its_line_and_has_that_lines_end():
    tokens = tokenize("a b\nc d, e f g h\ni j\nk")
    is_near = tokens.near(np.isin(np.array(tokens.strings)[tokens.words], ["d", "k"]), 2)
    assert np.array(tokens.strings)[is_near].tolist() == ["c", "d", ",", "e", "\n", "k"]
