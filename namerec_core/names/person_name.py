"""A name folded for comparison, and whether two such names can be one person's."""

import re
import tomllib
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from namerec_core.names.name import fold
from namerec_core.names.tokens import is_han

_LISTS = tomllib.loads(Path(__file__).with_name("common_names.toml").read_text("utf-8"))
_CROWDED, _GIVEN = frozenset(_LISTS["crowded"].split()), frozenset(_LISTS["given"].split())
PARTICLES = frozenset("al bin da das de del della den der di dos du e el i la le ten ter van von y zu".split())
LONE_INITIAL = re.compile(r"[A-Z]\.?")
_LETTERS = re.compile(r"[^\W\d_]+")
_HONORIFIC = re.compile(r"(?i)\b(?:dr|prof|professor|mrs?|ms|sir|jr|sr|iii|ph\.?d|m\.d)\b\.?")
# At a word's end, and in pinyin's xue, yue and que, the e is a sound of its own.
_UMLAUT = re.compile(r"(?<=[aou])(?<![xyq]u)e\B")


class PersonName(NamedTuple):
    given: tuple[str, ...]
    """First and middle names. An initial is one letter, and a hyphenated name has its halves apart."""
    family: tuple[str, ...]
    """Without particles."""

    @property
    def is_whole(self) -> bool:
        return bool(self.given and self.family)

    @property
    def is_chinese(self) -> bool:
        return bool(self.family) and is_han(self.family[0])

    @property
    def has_full_given(self) -> bool:
        return _has_full_word(self.given)

    @property
    def fullness(self) -> tuple[bool, int, "PersonName"]:
        """Sorts by how much a name tells."""
        return self.is_whole, sum(map(len, self.given + self.family)), self

    def block(self, way: int) -> str:
        """Compatible names share a block in at least one of `N_BLOCKINGS` ways, but for rare mixtures of them."""
        return _blocks(self)[way]


N_BLOCKINGS, ANY_ORDER = 3, 2


@lru_cache(maxsize=50_000)
def _blocks(name: PersonName) -> tuple[str, str, str]:
    given, family = "".join(name.given), name.family or ("",)
    in_any_order = " ".join(sorted((without_umlauts(given), without_umlauts("".join(family)))))
    return f"{without_umlauts(family[-1])} {given[:1]}", f"{without_umlauts(family[0])} {given[:1]}", in_any_order


@lru_cache(maxsize=50_000)
def _has_full_word(words: tuple[str, ...]) -> bool:
    return any(len(word) > 1 or is_han(word) for word in words)


@lru_cache(maxsize=100_000)
def person_name(first: str | None, middle: str | None, last: str | None) -> PersonName:
    given = [word for part in (first, middle) for word in _words(part, split_capitals=True)]
    family = _words(last)
    # A particle with a capital is easily taken for a middle name, but in "Xiao Bin Wang" that is no particle.
    while len(given) > 1 and len(given[-1]) > 1 and given[-1] in PARTICLES and not _CROWDED.issuperset(family):
        given.pop()
    return PersonName(tuple(given), tuple([word for word in family if word not in PARTICLES] or family[-1:]))


def typed_name(text: str) -> PersonName:
    """A name as someone typed it into a list, in either order."""
    text = _HONORIFIC.sub("", text).strip(" ,")
    family, comma, given = text.partition(",")
    if comma:
        return person_name(given.strip(), None, family)
    if text and is_han(text) and " " not in text:
        return person_name(text[1:], None, text[0])
    given, _, family = text.rpartition(" ")
    if is_han(text or " ") or (re.fullmatch(r"(?:[A-Z]\.?){1,2}", family) and not given.isupper()):
        given, family = family, given
    return person_name(re.sub(r" [a-z]+\b", "", given) if not text.islower() else given, None, family)


def _words(text: str | None, *, split_capitals: bool = False) -> list[str]:
    if text and split_capitals and text.isupper() and len(text) == 2 and text.isalpha():
        text = " ".join(text)
    return _LETTERS.findall(fold(text or "").replace("'", ""))


def without_umlauts(word: str) -> str:
    """Müller, Muller and Mueller."""
    return _UMLAUT.sub("", word) if "e" in word else word


@lru_cache(maxsize=200_000)
def compatible(a: PersonName, b: PersonName) -> bool:
    """Whether nothing in two whole names tells them apart. This is not transitive: J. Doe fits Jane and John."""
    if (a.family == b.family or _same_family(a.family, b.family)) and _same_given(a.given, b.given):
        return True
    if a.has_full_given and b.has_full_given and a.block(ANY_ORDER) == b.block(ANY_ORDER):
        return True
    # The first half of a double surname is easily taken for a middle name.
    return any(
        len(x.given) > 1 and len(x.given[-1]) > 2 and x.given[-1] == y.family[0] and _same_given(x.given[:-1], y.given)
        for x, y in ((a, b), (b, a))
    )


def all_compatible(some: Collection[PersonName], others: Collection[PersonName]) -> bool:
    """Names are compared within their script, and the two sides need a script in common."""
    return all(
        compatible(a, b)
        or (share_a_script(some, others) if a.is_chinese != b.is_chinese else _halves_of_one(a, b, [*some, *others]))
        for a in some
        for b in others
    )


def share_a_script(some: Collection[PersonName], others: Collection[PersonName]) -> bool:
    return not {name.is_chinese for name in some}.isdisjoint(name.is_chinese for name in others)


def _halves_of_one(a: PersonName, b: PersonName, names: list[PersonName]) -> bool:
    """ "Ana García" and "Ana López" are one person where "Ana García López" is known too."""
    return _same_given(a.given, b.given) and any(set(a.family + b.family) <= set(x.given + x.family) for x in names)


def _same_family(a: tuple[str, ...], b: tuple[str, ...]) -> bool:
    short, long = sorted((tuple(map(without_umlauts, a)), tuple(map(without_umlauts, b))), key=len)
    return "".join(short) == "".join(long) or short in (long[: len(short)], long[-len(short) :])


def _same_given(a: tuple[str, ...], b: tuple[str, ...]) -> bool:
    if "".join(a) == "".join(b):
        return True
    short, long = sorted((a, b), key=len)
    # "Xiao Wang" is not "Xiao Ming Wang", though "John Doe" may be "John Paul Doe".
    if len(short) < len(long) and all(1 < len(word) < 6 and word not in _GIVEN for word in long[:2] + short):
        return False
    return all(x == y or (x[0] == y[0] and 1 in (len(x), len(y)) and not is_han(x)) for x, y in zip(a, b, strict=False))
