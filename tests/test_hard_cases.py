"""Pages that other tools get wrong. No model is trained or tuned on them."""

import json
from pathlib import Path

import pytest

from namerec_core import Recognizer
from tests.support.graph_crawl import STAFF_NAMES
from tests.support.marked import unmarked
from tests.support.tagged_cases import letters, tagged, wrong_today

FOLDER = Path(__file__).with_name("hard-cases")
EXPECTED = {page["source"]: page for page in map(json.loads, (FOLDER / "expected.jsonl").read_bytes().splitlines())}
WRONG_TODAY = {f"{name}.html" for name in "common-word-names turkish".split()}
"""A model that gets one right fails its test, until it is taken off this list."""


@pytest.fixture(scope="module")
def found():
    return tagged(FOLDER, EXPECTED)


@pytest.mark.parametrize("source", [wrong_today(one) if one in WRONG_TODAY else one for one in EXPECTED])
def test_the_names_of_a_hard_case_are_wholly_right(found, source):
    assert letters(found[source]) == letters(EXPECTED[source])


@pytest.mark.parametrize("footer", ["", "\n\nLast changed on Monday."])
def test_an_inverted_name_alone_among_names_in_the_other_order_is_found(footer):
    names = [unmarked(name)[0] for name in STAFF_NAMES]
    text = "\n\n".join(f"{name}\nProfessor" for name in names) + footer
    [found] = Recognizer.load(precision="float32").recognize([text])
    assert [name.text for name in found if "García" in name.text] == ["García, Ana"]
