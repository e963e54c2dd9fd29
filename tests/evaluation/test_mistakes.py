import pytest

from namerec_core.evaluation.mistakes import Comparison, compare, mistakes
from namerec_core.names.labelling import LabelledText
from namerec_core.names.name import Name, Word

TEXT = "Jane Doe, Roe K. and Ann Lee of Poe Hall"


def name(text, *parts):
    words = tuple(Word(word, "Begin", part, "Full") for word, part in zip(text.split(), parts, strict=False))
    return Name(text, TEXT.index(text), TEXT.index(text) + len(text), words)


PAGE = LabelledText(TEXT, [name("Jane Doe", "First", "Last"), name("Roe K.", "Last", "First"), name("Ann Lee")])


def test_each_mistake_is_listed_once_with_its_kind():
    found = [name("Jane", "First"), name("Doe", "Last"), name("Roe K", "First", "Last"), name("Poe", "Last")]
    assert [(one.kind, one.name.text) for _, one in mistakes([PAGE], [found])] == [
        ("words", "Jane Doe"),
        ("parts", "Roe K."),
        ("only first", "Ann Lee"),
        ("only second", "Poe"),
    ]


def test_a_final_dot_and_unknown_parts_are_no_mistakes():
    found = [PAGE.names[0], name("Roe K", "Last", "First"), name("Ann Lee", "Last", "First")]
    assert list(mistakes([PAGE], [found])) == []


def test_only_cases_that_one_model_gets_right_count_in_a_comparison():
    assert compare([PAGE], [[]], [[*PAGE.names[:2], name("Poe", "Last")]]) == (2, 1)


@pytest.mark.parametrize(
    ("counts", "p"), [((0, 0), 1), ((4, 4), 1), ((0, 6), 2 / 64), ((9, 1), 22 / 1024), ((5100, 4900), 0.0466)]
)
def test_mcnemars_p_is_the_two_sided_binomial_tail(counts, p):
    assert Comparison(*counts).p_value == pytest.approx(p, rel=1e-3)
