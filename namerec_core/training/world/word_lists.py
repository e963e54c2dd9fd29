"""Names and other words from two packages: Mimesis, and Janome's copy of the IPA dictionary of Japanese."""

import json
from collections import defaultdict
from functools import cache
from importlib.resources import files
from typing import Any

_LOCALES = {"de": ("de", "de-at", "de-ch"), "es": ("es", "es-mx"), "pt": ("pt", "pt-br")}
_IPA_KINDS = {
    "名詞,固有名詞,人名,姓": "family",
    "名詞,固有名詞,人名,名": "given",
    "名詞,固有名詞,地域,一般": "town",
    "名詞,一般,*,*": "word",
    "名詞,サ変接続,*,*": "word",
}
# The dictionary's cost of a word, which is higher for a rare one.
_MAX_COST = {"word": 5_600, "town": 8_000}


@cache
def mimesis_words(language: str, file: str, *keys: str) -> list[str]:
    """All that are under these keys, in any of the language's locales."""
    words: list[str] = []
    for locale in _LOCALES.get(language, (language,)):
        content = json.loads(files("mimesis").joinpath("datasets", locale, f"{file}.json").read_bytes())
        for key in keys:
            content = content.get(key, {})
        words += _flattened(content)
    return [word.strip().rstrip("'") for word in words if word.strip()]


def _flattened(content: Any) -> list[str]:
    return [word for some in content.values() for word in _flattened(some)] if isinstance(content, dict) else content


@cache
def japanese_words() -> dict[str, list[tuple[str, str]]]:
    """By kind, each word with its reading in katakana."""
    from janome.sysdic import entries

    words = defaultdict(list)
    for word, _, _, cost, part_of_speech, *_, reading, _ in entries().values():
        if (kind := _IPA_KINDS.get(part_of_speech)) and cost <= _MAX_COST.get(kind, cost):
            words[kind].append((word, reading))
    return dict(words)
