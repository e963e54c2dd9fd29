"""Pages with a difficulty that users have reported. Nothing is trained on them."""

import json
from pathlib import Path

import pytest

from tests.support.tagged_cases import letters, tagged

FOLDER = Path(__file__).with_name("reported-cases")
CASES = map(json.loads, (FOLDER / "expected.jsonl").read_bytes().splitlines())
EXPECTED = {case["source"]: case for case in CASES if "names" in case}


@pytest.fixture(scope="module")
def found():
    return tagged(FOLDER, EXPECTED)


@pytest.mark.parametrize("source", EXPECTED)
def test_the_names_of_a_reported_case_are_wholly_right(found, source):
    assert letters(found[source]) == letters(EXPECTED[source])
