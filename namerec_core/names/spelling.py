"""A word in the letters that an English vocabulary knows."""

import re
import unicodedata

LOOSE_ACCENTS = "\u00a8\u00b4\u00b8\u02c6\u02c7\u02d8\u02d9\u02da\u02db\u02dc\u02dd"
"""Text copied from a PDF has these beside their letters: "Szemer´edi"."""

INVISIBLE = "\u00ad\u200b\u200e\u200f\u2060\ufeff"
"""Soft hyphens, spaces without width and direction marks. A word with one inside is still one word."""

_INSIDE_WORD = re.compile(f"[{LOOSE_ACCENTS}{INVISIBLE}`^~ ]")
_ROMANISATIONS = (
    (
        "абвгдеёжзийклмнопрстуфхцчшщъыьэюя",
        "a b v g d e e zh z i y k l m n o p r s t u f kh ts ch sh shch - y - e yu ya",
    ),
    ("іїєґўјљњћђџ", "i yi ye g u j lj nj c dj dz"),
    ("αβγδεζηθικλμνξοπρσςτυφχψωάέήίόύώϊϋ", "a v g d e z i th i k l m n x o p r s s t u f ch ps o a e i i o u o i y"),
)
_SMALL = {
    letter: latin.strip("-")
    for letters, row in _ROMANISATIONS
    for letter, latin in zip(letters, row.split(), strict=True)
}
_TO_LATIN = str.maketrans(_SMALL | {letter.upper(): latin.title() for letter, latin in _SMALL.items()})


def composed(token: str) -> str:
    """Accents on their letters, or gone if they stand loose."""
    if token[0].isalpha():
        token = _INSIDE_WORD.sub("", token) or token
    return unicodedata.normalize("NFC", token)


def romanised(token: str) -> str:
    """Cyrillic and Greek in Latin letters, in which the models have seen such names."""
    return token.translate(_TO_LATIN)
