"""Which parts of a text are Chinese, which are left for an English model, and which no model reads."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
CYRILLIC = "\u0400-\u04ff"
# Without the middle dot and the long-vowel mark, which Chinese borrows.
KANA = "\u3041-\u30fa\uff66-\uff9f"
_HANGUL = "\u1100-\u11ff\u3130-\u318f\uac00-\ud7af"
_EAST_ASIAN = f"{HAN}{KANA}\u3005\u30fc{_HANGUL}"

HAN_RUN = re.compile(f"[{HAN}]+")
EAST_ASIAN = re.compile(f"[{_EAST_ASIAN}]")
PASSAGE_LENGTH = 96

_NOT_CHINESE = re.compile(f"[{KANA}{_HANGUL}]")
_OTHER_LETTER = re.compile(rf"[^\W\d_{_EAST_ASIAN}]")
_LINE = re.compile(r"[^\n\r]+")
_MARGIN = 8
_STRETCH = re.compile(f"[{HAN}]++(?:[^{HAN}]{{1,{3 * _MARGIN}}}+[{HAN}]++)*+")
_BREAKS = tuple(
    re.compile(f"(?s).*[{marks}]") for marks in ("\n\r\u3002\uff01\uff1f", "\t,;\u3001\uff0c\uff1b", f"^{HAN}\u00b7")
)
# Kana or Hangul are most of Japanese and Korean prose, and over a tenth even of a staff list.
_MAX_FOREIGN_SHARE = 0.1
# The alphabets and syllabaries of Unicode's first plane, but for Latin, Greek and Cyrillic.
_UNREAD = re.compile(f"[\u0531-\u1c7f\u2d30-\u2ddf\ua000-\ua4ff\ua500-\ua63f{KANA}{_HANGUL}]+")
_LANGUAGES = {"Hiragana": "Japanese", "Katakana": "Japanese", "Hangul": "Korean"}
# A menu of languages, or one name in its own script, has fewer.
_REAL_AMOUNT = 30


def chinese_passages(text: str) -> Iterator[tuple[int, str]]:
    """The Chinese text with a little context, in pieces of at most `PASSAGE_LENGTH`, and where each starts."""
    if text.isascii():
        return
    if n_foreign := len(_NOT_CHINESE.findall(text)):
        if n_foreign > _MAX_FOREIGN_SHARE * len(EAST_ASIAN.findall(text)):
            return
        text = _LINE.sub(lambda line: " " * len(line[0]) if _NOT_CHINESE.search(line[0]) else line[0], text)
    for stretch in _STRETCH.finditer(text):
        pieces = cut(text, max(0, stretch.start() - _MARGIN), min(len(text), stretch.end() + _MARGIN))
        yield from ((start, text[start:end]) for start, end in pieces)


def cut(text: str, start: int, end: int, length: int = PASSAGE_LENGTH) -> Iterator[tuple[int, int]]:
    """After a sentence or a line if there is one, else after a clause."""
    while end - start > length:
        limit = start + length
        breaks = filter(None, (pattern.match(text, start + _MARGIN, limit) for pattern in _BREAKS))
        stop = next((found.end() for found in breaks), limit)
        yield start, stop
        start = stop
    yield start, end


def without_east_asian_lines(text: str) -> str:
    """Blanks the lines that have no other letters. Offsets stay as they are."""

    def kept(line: re.Match[str]) -> str:
        return "\n" * len(line[0]) if EAST_ASIAN.search(line[0]) and not _OTHER_LETTER.search(line[0]) else line[0]

    return _LINE.sub(kept, text) if has_east_asian(text) else text


def has_east_asian(text: str) -> bool:
    return not text.isascii() and EAST_ASIAN.search(text) is not None


def unread_scripts(text: str) -> list[str]:
    """The scripts that no model reads and that the text has a real amount of, such as ["Arabic", "Korean"]."""
    if text.isascii():
        return []
    amounts: Counter[str] = Counter()
    for character, count in Counter("".join(_UNREAD.findall(text))).items():
        if character.isalpha():
            amounts[_script(character)] += count
    return sorted(script for script, amount in amounts.items() if amount >= _REAL_AMOUNT)


@lru_cache(maxsize=2**14)
def _script(letter: str) -> str:
    script = unicodedata.name(letter).removeprefix("HALFWIDTH ").partition(" ")[0].partition("-")[0].title()
    return _LANGUAGES.get(script, script)
