"""One mention of a person, and the parts that its labelled words make."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from namerec_core.names.labels import Part, Position, Size
from namerec_core.names.spelling import INVISIBLE, LOOSE_ACCENTS
from namerec_core.names.tokens import is_han

_INVISIBLE = dict.fromkeys(map(ord, INVISIBLE))
# Letters that Unicode does not decompose into a base letter and an accent.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
    | {"\u2019": "'", "\u2010": "-"}
)
_ACCENTS = re.compile("[\u0300-\u036f]")
_LOOSE_ACCENT = re.compile(f"[{LOOSE_ACCENTS}] ?")
_LINE_BREAK = re.compile(r"\s*\n\s*")
_ONE_INITIAL = re.compile(r"\w(?:\.? ?[-\u2010\u2011] ?\w)*")


@dataclass(frozen=True, slots=True)
class Word:
    """A word of a name, with its three labels."""

    text: str
    position: Position
    part: Part
    size: Size

    @property
    def label(self) -> str:
        return f"{self.position}_{self.part}_{self.size}"


@dataclass(frozen=True, slots=True)
class Name:
    """A name as it stands in a text: `text == source[start_char:end_char]`."""

    text: str
    start_char: int
    end_char: int
    words: tuple[Word, ...]
    confidence: float = 1.0
    model: str | None = None

    @property
    def first_name(self) -> str | None:
        return self.parts[0]

    @property
    def middle_name(self) -> str | None:
        return self.parts[1]

    @property
    def last_name(self) -> str | None:
        return self.parts[2]

    @property
    def parts(self) -> tuple[str | None, str | None, str | None]:
        """First, middle and last name."""
        return _parts(self.words, "" if is_han(self.text) else " ")

    @property
    def form(self) -> str:
        return " ".join([word.label for word in self.words])

    @property
    def name_key(self) -> str:
        """The folded last name and first initial. It groups mentions; it is no identity."""
        first, _, last = self.parts
        return f"{fold(last or '')} {fold(first or '')[:1]}".strip()

    def as_dict(self) -> dict[str, Any]:
        """The columns of `mentions` that need no page."""
        first, middle, last = self.parts
        return {
            "start_char": self.start_char,
            "end_char": self.end_char,
            "text": self.text,
            "first_name": first,
            "middle_name": middle,
            "last_name": last,
            "form": self.form,
            "words": [
                {"text": word.text, "position": word.position, "part": word.part, "size": word.size}
                for word in self.words
            ],
            "name_key": self.name_key,
            "confidence": self.confidence,
            "model": self.model,
        }


@lru_cache(maxsize=2**14)
def _parts(words: tuple[Word, ...], joint: str) -> tuple[str | None, str | None, str | None]:
    found: dict[Part, list[str]] = {"First": [], "Middle": [], "Last": []}
    for word in words:
        text = word.text
        if not text.isascii() or "\n" in text:  # a margin may break "Jean-Pierre" at its hyphen
            text = unicodedata.normalize("NFC", _LINE_BREAK.sub("", text).translate(_INVISIBLE))
        if (word.part, word.size) == ("First", "Initial") and text.isupper():
            initial, *others = _ONE_INITIAL.findall(text)
            if others:  # initials run together, as in "JM"
                text = initial
                found["Middle"] += others
        found[word.part].append(text)
    first, middle, last = (joint.join(texts) or None for texts in found.values())
    return first, middle, last


def fold(text: str) -> str:
    """Lower case and no accents."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", _LOOSE_ACCENT.sub("", text.casefold())))
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)


def context(text: str, name: Name, width: int = 60) -> str:
    """The name with the text around it, on one line."""
    return " ".join(text[max(0, name.start_char - width) : name.end_char + width].split())
