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


def test_all_but_a_few_hard_cases_are_wholly_right(capsys):
    pages = map(json.loads, (FOLDER / "expected.jsonl").read_text("utf-8").splitlines())
    expected = {
        page["source"]: page for page in pages if not any(word in page["source"] for word in ("chinese", "gbk", "shift-jis"))
    }
    assert main(["tag", "--json", *(str(FOLDER / source) for source in expected)]) == 0
    found = map(json.loads, capsys.readouterr().out.splitlines())
    wrong = [
        source for (source, page), ours in zip(expected.items(), found, strict=True) if letters(page) != letters(ours)
    ]
    assert len(wrong) <= 2, wrong
