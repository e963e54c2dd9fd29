"""Pages that other tools get wrong. Nothing is trained or tuned on them."""

import io
import json
import unicodedata
from collections import Counter
from contextlib import redirect_stdout
from pathlib import Path

import pytest

from namerec_core import Recognizer
from namerec_core.cli.main import main
from tests.support.graph_crawl import STAFF_NAMES
from tests.support.marked import unmarked

FOLDER = Path(__file__).with_name("hard-cases")
COLUMNS = ("text", "first_name", "middle_name", "last_name")
EXPECTED = {page["source"]: page for page in map(json.loads, (FOLDER / "expected.jsonl").read_bytes().splitlines())}
WRONG_TODAY = {f"{name}.html" for name in "apostrophes ieee-list shift-jis soft-hyphen turkish vietnamese".split()}
"""A model that gets one right fails its test, until it is taken off this list."""


def letters(page):
    def of(text):
        return "".join(filter(str.isalpha, unicodedata.normalize("NFC", text or "")))

    return Counter(tuple(of(name.get(column)) for column in COLUMNS) for name in page["names"])


@pytest.fixture(scope="module")
def found():
    with redirect_stdout(io.StringIO()) as printed:
        assert main(["tag", "--json", "--precision", "float32", *(str(FOLDER / source) for source in EXPECTED)]) == 0
    return dict(zip(EXPECTED, map(json.loads, printed.getvalue().splitlines()), strict=True))


def wrong_today(case):
    return pytest.param(case, marks=pytest.mark.xfail(strict=True, raises=AssertionError, reason="the model is wrong"))


@pytest.mark.parametrize("source", [wrong_today(one) if one in WRONG_TODAY else one for one in EXPECTED])
def test_the_names_of_a_hard_case_are_wholly_right(found, source):
    assert letters(found[source]) == letters(EXPECTED[source])


@pytest.mark.parametrize("footer", ["", wrong_today("\n\nLast changed on Monday.")])
def test_an_inverted_name_alone_among_names_in_the_other_order_is_found(footer):
    names = [unmarked(name)[0] for name in STAFF_NAMES]
    text = "\n\n".join(f"{name}\nProfessor" for name in names) + footer
    [found] = Recognizer.load(precision="float32").recognize([text])
    assert [name.text for name in found if "García" in name.text] == ["García, Ana"]
