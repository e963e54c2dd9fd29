"""Small pages with their expected names, read as `namerec tag` reads them."""

import io
import json
import unicodedata
from collections import Counter
from contextlib import redirect_stdout

import pytest

from namerec_core.cli.main import main

COLUMNS = ("text", "first_name", "middle_name", "last_name")


def letters(page):
    def of(text):
        return "".join(filter(str.isalpha, unicodedata.normalize("NFC", text or "")))

    return Counter(tuple(of(name.get(column)) for column in COLUMNS) for name in page["names"])


def tagged(folder, sources):
    with redirect_stdout(io.StringIO()) as printed:
        assert main(["tag", "--json", "--precision", "float32", *(str(folder / source) for source in sources)]) == 0
    return dict(zip(sources, map(json.loads, printed.getvalue().splitlines()), strict=True))


def wrong_today(case):
    return pytest.param(case, marks=pytest.mark.xfail(strict=True, raises=AssertionError, reason="the model is wrong"))
