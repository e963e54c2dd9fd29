import pytest

from namerec_core.names.labelling import name_at, word_classes
from namerec_core.names.labels import UNKNOWN_FORM, Span
from namerec_core.names.name import Name
from namerec_core.names.tokens import tokenize

FIRST, FIRST_INITIAL, MIDDLE, MIDDLE_INITIAL, LAST = 1, 2, 3, 4, 5


def name(text, *forms):
    return name_at(tokenize(text), 0, forms, 1.0, None)


@pytest.mark.parametrize(
    ("text", "forms", "expected"),
    [
        ("Jane Ann Doe.", (FIRST, MIDDLE, LAST), ("Jane Ann Doe", "Jane", "Ann", "Doe", "doe j")),
        ("van Laar JM. A title", (LAST, LAST, FIRST_INITIAL), ("van Laar JM", "J", "M", "van Laar", "van laar j")),
        ("Doe, J. A. (2020)", (LAST, FIRST_INITIAL, MIDDLE_INITIAL), ("Doe, J. A.", "J.", "A.", "Doe", "doe j")),
        ("Doe J., Roe K.", (LAST, FIRST_INITIAL), ("Doe J.", "J.", None, "Doe", "doe j")),
        ("J.-P. Serre", (FIRST_INITIAL, LAST), ("J.-P. Serre", "J.-P.", None, "Serre", "serre j")),
        ("Yu. Manin", (FIRST_INITIAL, LAST), ("Yu. Manin", "Yu.", None, "Manin", "manin y")),
        ("Łukasz MØLLER", (FIRST, LAST), ("Łukasz MØLLER", "Łukasz", None, "MØLLER", "moller l")),
        ("E\u0301va Lo\u00adke", (FIRST, LAST), ("E\u0301va Lo\u00adke", "Éva", None, "Loke", "loke e")),
        ("Doe", (LAST,), ("Doe", None, None, "Doe", "doe")),
        ("王小明", (LAST, FIRST, FIRST), ("王小明", "小明", None, "王", "王 小")),
    ],
)
def test_labelled_words_give_text_parts_and_key(text, forms, expected):
    found = name(text, *forms)
    assert (found.text, found.first_name, found.middle_name, found.last_name, found.name_key) == expected
    assert word_classes(tokenize(text), [found]).form.tolist()[: len(forms)] == list(forms)


def test_form_is_the_papers_label_string():
    assert name("van Laar J", LAST, LAST, FIRST_INITIAL).form == "Begin_Last_Full Inside_Last_Full End_First_Initial"
    assert name("Doe", LAST).form == "Begin_Last_Full"


def test_a_name_without_words_has_a_span_but_no_form():
    classes = word_classes(tokenize("by Jane Doe"), [Name("Jane Doe", 3, 11, ())])
    assert classes.span.tolist() == [Span.OUTSIDE, Span.BEGIN, Span.END]
    assert classes.form.tolist() == [0, UNKNOWN_FORM, UNKNOWN_FORM]
