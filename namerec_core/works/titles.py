"""When two titles are one."""

import re
from functools import lru_cache

from rapidfuzz.distance import OSA

from namerec_core.names.name import fold

_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{1,2}|[^\W_]+")
_SMALL_WORDS = frozenset("an and as at by for from in into is its of on the to via with".split())
_SPELLINGS = re.compile(r"(?<=\w{3}[iy])s(?=e|ing|ation)|(?<=\w{2}o)u(?=r)|(?<=\w{3}[^s])s$")
# Elsewhere, a capital A may tell a vitamin or a part.
_ARTICLE = re.compile(r"(?:^|[:.?] )A | a ")
_MOST_STOCK_WORDS = 3
_SHORTEST_MISTYPED = 7


def title_key(title: str) -> str:
    """Its letters and digits."""
    return re.sub(r"[\W_]+", "", fold(title).replace("&", "and"))


@lru_cache(maxsize=10_000)
def title_words(title: str) -> tuple[str, ...]:
    """Those that carry its meaning, in the singular and in one of the English spellings."""
    words = _WORD.findall(fold(_ARTICLE.sub(" ", title)))
    return tuple(_SPELLINGS.sub(_respelled, word) for word in words if word not in _SMALL_WORDS)


def _respelled(found: re.Match[str]) -> str:
    return "z" if found[0] == "s" and found.end() < len(found.string) else ""


def is_stock(title: str) -> bool:
    """Whether unrelated works may well have it, like "Introduction to the special issue"."""
    return len(title_words(title)) <= _MOST_STOCK_WORDS


def are_alike(title: str, other: str) -> bool:
    """They differ in small words and spelling, or by one slip in a long word. "Part I" is not "Part II"."""
    words, others = title_words(title), title_words(other)
    if is_stock(title) or is_stock(other):
        return title_key(title) == title_key(other)
    if "".join(words) == "".join(others):
        return True
    if len(words) != len(others) or len(changed := [(a, b) for a, b in zip(words, others, strict=True) if a != b]) > 1:
        return False
    [(a, b)] = changed
    return (a + b).isalpha() and a[:2] == b[:2] and min(len(a), len(b)) >= _SHORTEST_MISTYPED and OSA.distance(a, b) < 2
