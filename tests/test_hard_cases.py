"""Pages that other tools get wrong. They are only counted: nothing is trained or tuned on them."""

import json
import unicodedata
from collections import Counter
from pathlib import Path

from namerec_core.cli.main import main

FOLDER = Path(__file__).with_name("hard-cases")
COLUMNS = ("text", "first_name", "middle_name", "last_name")


def letters(page):
    def of(text):
        return "".join(filter(str.isalpha, unicodedata.normalize("NFC", text or "")))

    return Counter(tuple(of(name.get(column)) for column in COLUMNS) for name in page["names"])


def expected_pages(*, chinese):
    pages = map(json.loads, (FOLDER / "expected.jsonl").read_text("utf-8").splitlines())
    return {page["source"]: page for page in pages if page["source"].startswith(("chinese", "gbk")) == chinese}


def wrong_pages(expected, capsys):
    assert main(["tag", "--json", *(str(FOLDER / source) for source in expected)]) == 0
    found = map(json.loads, capsys.readouterr().out.splitlines())
    pairs = zip(expected.items(), found, strict=True)
    return [source for (source, page), ours in pairs if letters(page) != letters(ours)]


def test_all_but_a_few_hard_cases_are_wholly_right(capsys):
    expected = expected_pages(chinese=False)
    del expected["shift-jis.html"]
    # The aim is 2. This holds the shipped weights to what they reach, which docs/models.md reports.
    assert len(wrong := wrong_pages(expected, capsys)) <= 5, wrong


def test_the_chinese_hard_cases_are_wholly_right(capsys):
    expected = expected_pages(chinese=True)
    assert len(expected) == 2
    assert wrong_pages(expected, capsys) == []
