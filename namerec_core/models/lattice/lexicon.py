"""The characters and words that a lattice model knows, and where a text has them."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namerec_core.models.inputs import Ints, ranges

MAX_WORD_LENGTH = 6
UNKNOWN = 0
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Matches(NamedTuple):
    """The lexicon's words in some sentences, whose characters are numbered end to end."""

    firsts: Ints
    lengths: Ints
    words: Ints


class Lexicon:
    def __init__(
        self, characters: str, variants: Mapping[str, str], words: Sequence[str], kinds: Sequence[int]
    ) -> None:
        """`variants` are read as other characters: traditional ones as simplified.

        `words` come commonest first. A word's kind is a number for its part of speech and its frequency.
        """
        self.characters, self.variants, self.words = characters, variants, words
        self.kinds: Ints = np.array(kinds, np.int64)
        self._ids = np.zeros(0x110000, np.int32)
        self._ids[_codes(characters)] = np.arange(1, len(characters) + 1)
        self._ids[_codes("".join(variants))] = self._ids[_codes("".join(variants.values()))]

        spelled = self._ids[np.array(words, f"U{MAX_WORD_LENGTH}").view(np.uint32).reshape(-1, MAX_WORD_LENGTH)]
        keys = np.zeros(len(words), np.uint64)
        for column in spelled.T.astype(np.uint64):
            keys = np.where(column != UNKNOWN, keys * _MULTIPLIER + column, keys)
        self._keys, self._word_of_key = np.unique(keys, return_index=True)

    @classmethod
    def load(cls, file: Path) -> "Lexicon":
        stored = json.loads(file.read_bytes())
        return cls(stored["characters"], stored["variants"], stored["words"].split(), stored["kinds"])

    def save(self, file: Path) -> None:
        stored = {"characters": self.characters, "variants": self.variants, "words": " ".join(self.words)}
        file.write_bytes(
            json.dumps(stored | {"kinds": self.kinds.tolist()}, ensure_ascii=False, separators=(",", ":")).encode()
        )

    def encode(self, text: str) -> Ints:
        return self._ids[_codes(text)].astype(np.int64)

    def simplified(self, text: str) -> str:
        return "".join(self.variants.get(character, character) for character in text)

    def match(self, ids: Ints, lengths: Ints) -> Matches:
        """Every word of two or more characters that lies inside one sentence."""
        room = np.repeat(lengths, lengths) - ranges(np.zeros_like(lengths), lengths)
        firsts = np.flatnonzero(ids != UNKNOWN) if self.words else ids[:0]
        keys, found = ids[firsts].astype(np.uint64), []
        for length in range(2, MAX_WORD_LENGTH + 1):
            goes_on = room[firsts] >= length
            goes_on[goes_on] = ids[firsts[goes_on] + length - 1] != UNKNOWN
            firsts = firsts[goes_on]
            keys = keys[goes_on] * _MULTIPLIER + ids[firsts + length - 1].astype(np.uint64)
            places = self._keys.searchsorted(keys).clip(max=len(self._keys) - 1)
            hits = np.flatnonzero(self._keys[places] == keys)
            found.append((firsts[hits], np.full(len(hits), length), self._word_of_key[places[hits]]))
        return Matches(*map(np.concatenate, zip(*found, strict=True)))


def _codes(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
