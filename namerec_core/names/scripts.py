"""Which parts of a text are Chinese, Japanese or Korean, which are left for an English model, and which none reads."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
CYRILLIC = "\u0400-\u04ff"
# Without the middle dot and the long-vowel mark, which Chinese borrows.
KANA = "\u3041-\u30fa\uff66-\uff9f"
HANGUL = "\u1100-\u11ff\u3130-\u318f\uac00-\ud7af"
_EAST_ASIAN = f"{HAN}{KANA}\u3005\u30fc{HANGUL}"
UNSPACED = f"{HAN}\u3005\u3040-\u30ff\uac00-\ud7af"
"""No space shows where a name ends in these: even Korean joins its particles to it."""

HAN_RUN = re.compile(f"[{HAN}]+")
EAST_ASIAN = re.compile(f"[{_EAST_ASIAN}]")
PASSAGE_LENGTH = 96

_NOT_CHINESE = re.compile(f"[{KANA}{HANGUL}]")
_OTHER_LETTER = re.compile(rf"[^\W\d_{_EAST_ASIAN}]")
_LINE = re.compile(r"[^\n\r]+")
_MARGIN = 8
_STRETCH = re.compile(f"[{HAN}]++(?:[^{HAN}]{{1,{3 * _MARGIN}}}+[{HAN}]++)*+")
_BREAKS = tuple(
    re.compile(f"(?s).*[{marks}]") for marks in ("\n\r\u3002\uff01\uff1f", "\t,;\u3001\uff0c\uff1b", f"^{HAN}\u00b7")
)
# Kana or Hangul are most of Japanese and Korean prose, and over a tenth even of a staff list.
_MAX_FOREIGN_SHARE = 0.1
_JAPANESE_LEAD, _PROOF_OF_CHINESE = 5, 2
_TWO_WORDS, _GAP = "[A-Z][A-Za-z]{1,15},? [A-Z][A-Za-z]{1,15}", r"[\s(\uff08/|]{1,3}"
_ROMANISED = re.compile(rf"[{HAN}]{_GAP}({_TWO_WORDS})\b|\b({_TWO_WORDS}){_GAP}(?=[{HAN}])")
_HEPBURN = re.compile(r"(?i)(?:(?:[kstp]?(?:[bgkmnprh]y?|[dfjstwyz]|sh|ch|ts))?[aeiou]|[nmh, ])++")
_VOWELS = re.compile("(?i)[aeiou]+")
_CYRILLIC_WORD = re.compile(f"[{CYRILLIC}]{{3}}")
# The alphabets and syllabaries of Unicode's first plane, but for Latin, Greek, Cyrillic, kana and Hangul.
_UNREAD = re.compile("[\u0531-\u10ff\u1200-\u1c7f\u2d30-\u2ddf\ua000-\ua4ff\ua500-\ua63f]+")
# A menu of languages, or one name in its own script, has fewer.
_REAL_AMOUNT = 30


def chinese_passages(text: str) -> Iterator[tuple[int, str]]:
    """The Chinese text with a little context, in pieces of at most `PASSAGE_LENGTH`, and where each starts."""
    if not has_east_asian(text):
        return
    is_chinese = _test_for_chinese(text)
    text = _LINE.sub(lambda line: line[0] if is_chinese(line[0]) else " " * len(line[0]), text)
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


def without_chinese_lines(text: str) -> str:
    """Blanks those that have no other letters. Offsets stay as they are."""
    if not has_east_asian(text):
        return text
    is_chinese = _test_for_chinese(text)
    return _lines(text, lambda line: not HAN_RUN.search(line) or _OTHER_LETTER.search(line) or not is_chinese(line))


def japanese_and_korean_lines(text: str) -> str:
    """Blanks the other lines; empty if the text has no East Asian character."""
    if not has_east_asian(text):
        return ""
    is_chinese = _test_for_chinese(text)
    return _lines(text, lambda line: EAST_ASIAN.search(line) and not is_chinese(line))


def with_cyrillic_lines(some_lines: str, text: str) -> str:
    """Puts them back into a text in which lines were blanked."""
    if text.isascii() or not _CYRILLIC_WORD.search(text):
        return some_lines
    return _LINE.sub(
        lambda line: (
            line[0]
            if _CYRILLIC_WORD.search(line[0]) or some_lines.startswith(line[0], line.start())
            else "\n" * len(line[0])
        ),
        text,
    )


def _lines(text: str, is_kept: Callable[[str], object]) -> str:
    return _LINE.sub(lambda line: line[0] if is_kept(line[0]) else "\n" * len(line[0]), text)


def _test_for_chinese(text: str) -> Callable[[str], bool]:
    """For the lines of this text. Among Japanese or Korean, a line must have characters that only China writes."""
    least_of_china = _PROOF_OF_CHINESE * _is_japanese_or_korean(text)

    def is_chinese(line: str) -> bool:
        if least_of_china and sum(_origin(one) == "China" for one in EAST_ASIAN.findall(line)) < least_of_china:
            return False
        return line.isascii() or not (_NOT_CHINESE.search(line) or _has_romanised_japanese(line))

    return is_chinese


def _is_japanese_or_korean(text: str) -> bool:
    """A list of names may have no kana, but Japan and China have simplified their characters in different ways."""
    counts = Counter(EAST_ASIAN.findall(text))
    by_origin: Counter[str] = Counter()
    for character, count in counts.items():
        by_origin[_origin(character)] += count
    if by_origin["syllable"] > _MAX_FOREIGN_SHARE * counts.total():
        return True
    if by_origin["syllable"] + by_origin["Japan"] > 1 + _JAPANESE_LEAD * by_origin["China"]:
        return True
    return not by_origin["China"] and _has_romanised_japanese(text)


@lru_cache(maxsize=2**14)
def _origin(character: str) -> str:
    """By the national character sets that have it."""
    if _NOT_CHINESE.match(character):
        return "syllable"
    if not character.encode("cp932", "ignore"):
        return "China"
    in_china = character.encode("gb2312", "ignore") or character.encode("big5", "ignore")
    return "Japan" if not in_china and character.encode("shift_jis", "ignore") else "both"


def _has_romanised_japanese(text: str) -> bool:
    """As in "山田 太郎 (Taro Yamada)". A Chinese name has three syllables at most."""
    spellings = (found[1] or found[2] for found in _ROMANISED.finditer(text))
    return any(_HEPBURN.fullmatch(one) and len(_VOWELS.findall(one)) > 3 for one in spellings)


def has_east_asian(text: str) -> bool:
    return not text.isascii() and EAST_ASIAN.search(text) is not None


def unread_scripts(text: str) -> list[str]:
    """The scripts that no model reads and that the text has a real amount of, such as ["Arabic", "Thai"]."""
    if text.isascii():
        return []
    amounts: Counter[str] = Counter()
    for character, count in Counter("".join(_UNREAD.findall(text))).items():
        if character.isalpha():
            amounts[_script(character)] += count
    return sorted(script for script, amount in amounts.items() if amount >= _REAL_AMOUNT)


@lru_cache(maxsize=2**14)
def _script(letter: str) -> str:
    return unicodedata.name(letter).partition(" ")[0].partition("-")[0].title()
