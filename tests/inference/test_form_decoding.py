import numpy as np
import pytest

from namerec_core.inference.form_decoding import FormDecoder

CLASS = {"F": 1, "M": 3, "L": 5}


def decode(*words):
    """Each word is the probabilities of First, Middle and Last."""
    scores = np.full((len(words), 7), -30.0)
    scores[:, list(CLASS.values())] = np.log(words)
    [forms] = FormDecoder(np.zeros((7, 7))).forms(scores, np.array([len(scores)]))
    return "".join("FML"[form // 2] for form in forms)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ([(0.9, 0.05, 0.05), (0.05, 0.05, 0.9), (0.6, 0.1, 0.3)], "FLL"),
        ([(0.05, 0.05, 0.9), (0.9, 0.05, 0.05), (0.1, 0.3, 0.6)], "LFM"),
        ([(0.05, 0.05, 0.9), (0.3, 0.6, 0.1)], "LF"),
        ([(0.3, 0.6, 0.1)], "F"),
    ],
)
def test_the_parts_of_a_name_are_not_interleaved(words, expected):
    assert decode(*words) == expected


def test_two_words_are_both_last_names_only_on_strong_evidence():
    assert decode((0.4, 0.01, 0.59), (0.1, 0.01, 0.89)) == "FL"
    assert decode((0.001, 0.001, 0.998), (0.001, 0.001, 0.998)) == "LL"
