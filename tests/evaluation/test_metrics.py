import pytest

from namerec_core.evaluation.metrics import Tally, calibration, tally_pages
from namerec_core.names.labelling import LabelledText, name_at
from namerec_core.names.tokens import tokenize

FIRST, MIDDLE, LAST = 1, 3, 5


def test_token_name_and_parts_levels_count_different_mistakes():
    text = "Jane Doe met Li Yang and Ann Marie Roe in Paris"

    def name(first_word, *forms):
        return name_at(tokenize(text), first_word, forms, 1.0, None)

    expected = [name(0, FIRST, LAST), name(3, FIRST, LAST), name(6, FIRST, MIDDLE, LAST)]
    found = [name(0, FIRST, LAST), name(3, LAST, FIRST), name(7, FIRST, LAST), name(10, FIRST)]
    tallies = tally_pages([LabelledText(text, expected)], [found])
    assert tallies == {"token": Tally(6, 7, 7), "name": Tally(2, 4, 3), "parts": Tally(1, 4, 3)}
    names = tallies["name"]
    assert (names.precision, names.recall, names.f1) == pytest.approx((50, 66.67, 57.14), abs=0.01)


def test_calibration_error_is_the_gap_between_confidence_and_accuracy():
    text = "Doe Roe Poe Moe"
    found = [name_at(tokenize(text), word, [LAST], sure, None) for word, sure in enumerate([1.0, 0.9, 0.6, 0.6])]
    result = calibration([LabelledText(text, found[:3])], [found])
    assert result.error == pytest.approx((0.1 + 0.2) / 4)
    assert result.above == {0.5: Tally(3, 4, 3), 0.9: Tally(2, 2, 3), 0.99: Tally(1, 1, 3)}
