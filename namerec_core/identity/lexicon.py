"""How common names are and what the words of titles are about, as counted and learned from bibliographies."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from functools import lru_cache

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

from namerec_core.names.person_name import PersonName

Vector = NDArray[np.float32]

UNSEEN = 13.0
"""The rarity of a word that was not counted. A rarity is minus the logarithm of the share of people with that name."""
_COMMON_SURNAME, _CROWDED_SURNAME, _RARE_NAME = 8.0, 6.3, 14.5
_COMMON_GIVEN_NAME, _LEAST_LIFT, _REMEMBERED = 6.5, 0.1, 100_000
_SYLLABLE = re.compile("(?:[zcs]h|[bpmfdtnlgkhjqxrzcsyw])[aeiou]{1,3}(?:ng?)?")
_SHORTEST_FORM, _SHORTEST_MISSPELT, _ALIKE = 3, 6, 0.85


class Lexicon:
    def __init__(
        self,
        surnames: Mapping[str, float],
        given_names: Mapping[str, float],
        nicknames: Sequence[str],
        words: Sequence[str],
        vectors: NDArray[np.int8],
        origins: NDArray[np.float16],
    ) -> None:
        """`given_names` include initials. `nicknames` are pairs such as "michael mike".

        A word's vector is the longer the rarer the word is. `origins` has a row for each surname and then each given
        name; the product of two is how much more often than by chance they go together.
        """
        self.surnames, self.given_names, self.nicknames = surnames, given_names, frozenset(nicknames)
        self.words, self.vectors = {word: row for row, word in enumerate(words)}, vectors
        self.origins = origins
        self._surname_rows = {word: row for row, word in enumerate(surnames)}
        self._given_rows = {word: row for row, word in enumerate(given_names, len(surnames))}
        self.surname_rarity = lru_cache(_REMEMBERED)(self._surname_rarity)
        self.given_rarity = lru_cache(_REMEMBERED)(self._given_rarity)
        self.word_rarity = lru_cache(_REMEMBERED)(self._word_rarity)

    def _surname_rarity(self, family: Sequence[str]) -> float:
        return max((self.surnames.get(spelled_plainly(word), UNSEEN) for word in family), default=0.0)

    def _given_rarity(self, given: Sequence[str], family: Sequence[str]) -> float:
        """Of the first name or initial, among those with that surname: Wei is common for a Wang, not for a Smith."""
        if not any(given):
            return 0.0
        word = first_name_of(given)
        if (
            word not in self.given_names
            and self.given_names.get(spelled_plainly(given[0]), UNSEEN) < _COMMON_GIVEN_NAME
        ):
            word = spelled_plainly(given[0])
        if (row := self._given_rows.get(word)) is None:
            return UNSEEN
        if (surname := self._surname_rows.get(spelled_plainly("".join(family[-1:])))) is None:
            return self.given_names[word]
        lift = self.origins[row].astype(np.float64) @ self.origins[surname]
        return round(self.given_names[word] - math.log(max(lift, _LEAST_LIFT)), 3)

    def rarity(self, name: PersonName) -> float:
        return self.surname_rarity(name.family) + self.given_rarity(*name)

    def has_common_surname(self, name: PersonName) -> bool:
        """Whether one list of publications may well have two such authors with one initial."""
        return self.surname_rarity(name.family) < _COMMON_SURNAME

    def is_rare(self, name: PersonName) -> bool:
        """Whether two people are unlikely to share this name."""
        is_full = name.is_whole and len(spelled_plainly(name.given[0])) > 1
        return is_full and self.surname_rarity(name.family) > _CROWDED_SURNAME and self.rarity(name) > _RARE_NAME

    def n_known_words(self, name: PersonName) -> int:
        words = (spelled_plainly(word) for word in (*name.given, *name.family))
        return sum(len(word) == 1 or word in self.surnames or word in self.given_names for word in words)

    def are_variants(self, a: PersonName, b: PersonName) -> bool:
        """Tim and Timothy Doe, or a slip of the pen. In pinyin, Xiao and Xiaoming are simply two names."""
        if a.family != b.family or not (a.given and b.given) or self.surname_rarity(a.family) < _CROWDED_SURNAME:
            return False
        if len(a.given) > 1 and len(b.given) > 1 and a.given[1][0] != b.given[1][0]:
            return False
        short, long = sorted((a.given[0], b.given[0]), key=lambda word: (len(word), word))
        if " ".join(sorted((short, long))) in self.nicknames:
            return True
        if long.startswith(short):
            is_short_for = len(short) >= _SHORTEST_FORM and len(long) > len(short) + 1  # Daniel is not Daniela
            return is_short_for and not (_SYLLABLE.fullmatch(short) and _SYLLABLE.fullmatch(long, len(short)))
        is_unusual = short not in self.given_names or long not in self.given_names
        return is_unusual and len(short) >= _SHORTEST_MISSPELT and SequenceMatcher(None, short, long).ratio() >= _ALIKE

    def _word_rarity(self, word: str) -> float:
        """The words are in the order of their frequency, which falls as Zipf's law says."""
        return math.log(10 + self.words.get(word, 2 * len(self.words)))

    def subject(self, words: Iterable[str]) -> Vector | None:
        """A unit vector; None if no word is known."""
        if not (rows := [self.words[word] for word in words if word in self.words]):
            return None
        total: Vector = self.vectors[rows].sum(0).astype(np.float32)
        return total / (math.sqrt(total @ total) or 1.0)


def first_name_of(given: Sequence[str]) -> str:
    """As it is counted: "Xiao Ming" is "xiaoming"."""
    is_in_syllables = len(given) == 2 and all(1 < len(word) < 6 for word in given)
    return spelled_plainly("".join(given) if is_in_syllables else given[0])


@lru_cache(maxsize=100_000)
def spelled_plainly(word: str) -> str:
    """In Latin letters, and Mueller as Müller is folded."""
    latin = word if word.isascii() else anyascii(word).lower()
    return latin.replace("ae", "a").replace("oe", "o").replace("ue", "u")
