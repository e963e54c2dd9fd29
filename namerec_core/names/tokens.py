"""Text -> words, numbers, marks and line breaks, with their offsets in code points."""

import re
from dataclasses import dataclass
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from namerec_core.names.scripts import HAN, UNSPACED
from namerec_core.names.spelling import INVISIBLE, LOOSE_ACCENTS

# `\w` takes these for letters, but after a surname they are footnote marks.
_RAISED = "\u00aa\u00b2\u00b3\u00b9\u00ba\u00bc-\u00be\u1d2c-\u1d6a\u2070-\u209f\u2460-\u24ff"
# Combining accents, vowel signs, soft hyphens and joiners never end a word.
_COMBINING = (
    "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0dff\u1ab0-\u1aff\u1dc0-\u1dff"
    "\u00ad\u200c\u200d\u2060"
)
_LETTER = rf"[^\W\d_{UNSPACED}{_RAISED}{LOOSE_ACCENTS}]"
_LETTERS = rf"{_LETTER}++(?:[{_COMBINING}]++{_LETTER}*+)*+"
# "Joon-gi", "O'Keeffe" and "J.-P" are one word each; a possessive 's is no part of one.
_JOINT = rf"\.?[-\u2010\u2011]|['\u2019\u00b4](?![sS]\b)|[{INVISIBLE}]++"
# So are "Kwapie´n", "Mu~noz" and "H. -K", as they come out of a PDF.
_BROKEN_JOINT = (
    rf"[{LOOSE_ACCENTS}](?!s\b)(?: (?=[a-z]{{1,2}}\b))?|~ ?(?=[na]o|ne|na\b)|[`^](?=[aeiou][a-z])"
    r"|(?<=\b[A-Z])\.(?: -|- )(?=[A-Z]\b)"
)
_WORD = rf"{_LETTERS}(?:(?![ ,][^-])(?:{_JOINT}|{_BROKEN_JOINT}){_LETTERS})*+"
_LINE_ENDS = "\n\r\u2028\u2029"
_TOKEN = re.compile(rf"({_WORD}|\d++|[{_LINE_ENDS}](?:\s*[{_LINE_ENDS}])?|[^\s\u200b-\u200f\ufeff])")
_IS_WORD = re.compile(rf"{_LETTER}|[{UNSPACED}](?<=\w)").match
_IS_HAN = re.compile(f"[{HAN}]").match
_IS_UNSPACED = re.compile(f"[{UNSPACED}]").match

_SEPARATORS = frozenset(";:!?@|&=<>\u2022\u3001\u3002\uff1a\uff1b")
_MAX_MARKS_INSIDE_NAME = 3


class _Kinds(dict[int, str]):
    """A table for `str.translate`: a token's first character -> word, line end, separator, comma or other mark."""

    def __missing__(self, code: int) -> str:
        first = chr(code)
        mark = "l" if first in _LINE_ENDS else "s" if first in _SEPARATORS else "c" if first == "," else "m"
        self[code] = "w" if _IS_WORD(first) else mark
        return self[code]


_KINDS = _Kinds()


@dataclass(frozen=True)
class Tokens:
    """A text's tokens. Only words carry labels; the others are context."""

    text: str
    strings: list[str]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    words: NDArray[np.int64]
    """Which of the tokens are words."""
    joinable: NDArray[np.bool_]
    """For each word, whether it can be in one name with the word before it."""
    follows_comma: NDArray[np.bool_]
    """For each word, whether the token before it is a comma."""
    ends_line: NDArray[np.bool_]
    """For each token."""

    def near(self, is_chosen: NDArray[np.bool_], reach: int) -> NDArray[np.bool_]:
        """For each token, whether it is within `reach` of a chosen word on its line, or ends such a line."""
        chosen, line = self.words[is_chosen], self.ends_line.cumsum() - self.ends_line
        firsts = np.maximum(chosen - reach, line.searchsorted(line[chosen]))
        stops = np.minimum(chosen + reach + 1, line.searchsorted(line[chosen], "right"))
        depth = np.bincount(firsts, minlength=len(line) + 1) - np.bincount(stops, minlength=len(line) + 1)
        is_near: NDArray[np.bool_] = (depth.cumsum()[:-1] > 0) | (self.ends_line & np.isin(line, line[chosen]))
        return is_near


def tokenize(text: str) -> Tokens:
    gaps_and_tokens = _TOKEN.split(text)
    strings = gaps_and_tokens[1::2]
    edges = np.fromiter(map(len, gaps_and_tokens), np.int64, len(gaps_and_tokens)).cumsum()
    starts, ends = edges[:-1:2], edges[1::2]
    kinds = np.frombuffer("".join(map(itemgetter(0), strings)).translate(_KINDS).encode(), "S1")
    words = np.flatnonzero(kinds == b"w")
    ends_line = kinds == b"l"
    separators = (ends_line | (kinds == b"s")).cumsum()
    joinable = np.zeros(len(words), bool)
    joinable[1:] = (np.diff(separators[words]) == 0) & (np.diff(words) <= _MAX_MARKS_INSIDE_NAME + 1)
    return Tokens(text, strings, starts, ends, words, joinable, joinable & (kinds[words - 1] == b"c"), ends_line)


def is_han(token: str) -> bool:
    return _IS_HAN(token) is not None


def is_unspaced(token: str) -> bool:
    return _IS_UNSPACED(token) is not None


def is_line_break(token: str) -> bool:
    return token[0] in _LINE_ENDS
