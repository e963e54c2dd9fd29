"""Pages with a difficulty that users have reported. Nothing is trained on them."""

import json
from pathlib import Path

import pytest

from tests.support.tagged_cases import letters, tagged, wrong_today

FOLDER = Path(__file__).with_name("reported-cases")
CASES = map(json.loads, (FOLDER / "expected.jsonl").read_bytes().splitlines())
EXPECTED = {case["source"]: case for case in CASES if "names" in case}
WRONG_TODAY = {"cyrillic-names.html", "repeated-author-dash.html"}
"""In each, the model passes over one name that nothing else on the page vouches for."""


@pytest.fixture(scope="module")
def found():
    return tagged(FOLDER, EXPECTED)


@pytest.mark.parametrize("source", [wrong_today(one) if one in WRONG_TODAY else one for one in EXPECTED])
def test_the_names_of_a_reported_case_are_wholly_right(found, source):
    assert letters(found[source]) == letters(EXPECTED[source])


@pytest.mark.parametrize("source", sorted(WRONG_TODAY))
def test_a_case_that_is_not_yet_right_lacks_one_name_and_has_no_wrong_one(found, source):
    ours, theirs = letters(found[source]), letters(EXPECTED[source])
    assert ((ours - theirs).total(), (theirs - ours).total()) == (0, 1)
