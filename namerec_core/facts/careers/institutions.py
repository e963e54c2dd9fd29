"""When two spellings are one institution."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path

from namerec_core.names.name import fold

_LINKS = frozenset("the of at in and for de del della di do da du des la le degli studi zu fur der van et y".split())
_SHORT_FORMS = {
    "u": "university",
    "inst": "institute",
    "natl": "national",
    "centre": "center",
    "lab": "laboratory",
    "labs": "laboratory",
    "laboratories": "laboratory",
    "saint": "st",
    "technische": "technical",
    "tu": "technical university",
    "uc": "university california",
    "iit": "indian institute technology",
    **dict.fromkeys(("inc", "ltd", "llc", "gmbh", "corp", "corporation", "pvt"), ""),
}
_UNIVERSITY = re.compile(r"uni(?:v(?:ersi\w+)?)?|uniwersytet")
_KINDS = frozenset(
    "university institute instituto institut college academy polytechnic politecnico laboratory hospital museum"
    " foundation fondazione".split()
)
_UNIT = re.compile(
    r"(?:the )?(?:department|dept|departamento|dipartimento|departement|faculty|division|chair|section"
    r"|(?:graduate )?school of|college of (?:engineering|arts|sciences?|medicine|computing|education|liberal))\b"
    r"|.*\b(?:department|dept|program|programme)$"
)


@lru_cache(maxsize=50_000)
def institution_key(name: str) -> str:
    """The same for "MIT" and "Massachusetts Institute of Technology", or "Leeds Univ." and "Universität Leeds"."""
    words = _words(name)
    return _known_keys().get(words) or " ".join(sorted(words)) or name


def same_institution(a: str, b: str) -> bool:
    """Among one person's or one page's few institutions, where initials and a name cut short are safe to match."""
    if institution_key(a) == institution_key(b):
        return True
    if _words(a) in _known_keys() and _words(b) in _known_keys():
        return False
    short, long = sorted((_words(a), _words(b)), key=len)
    if len(short) == 1 and short[0] in (_initials(a), _initials(b)):
        return True
    if len(short) == 2 and short == (long[0], "".join(word[0] for word in long[1:])):
        return True
    if not set(short) - _KINDS:
        return False
    return long[: len(short)] == short or set(long) ^ set(short) == {"university"}


def is_department(name: str) -> bool:
    return bool(_UNIT.match(fold(name))) and "university" not in _words(name)


def is_specific(name: str) -> bool:
    """Unlike "the University"."""
    return len(name) > 1 and not _KINDS.issuperset(_words(name))


def says_its_kind(name: str) -> bool:
    return not _KINDS.isdisjoint(_words(name))


def is_university(name: str) -> bool:
    return "university" in institution_key(name).lower()


def is_known(name: str) -> bool:
    return _words(name) in _known_keys()


@cache
def known_institutions() -> list[list[str]]:
    """The spellings of each."""
    lists = tomllib.loads(Path(__file__).with_name("institutions.toml").read_text("utf-8"))
    return [line.split("|") for line in (*lists["known"].splitlines(), *lists["others"].split())]


@cache
def _known_keys() -> dict[tuple[str, ...], str]:
    """These keys keep the order of their words, which is all that tells York University from the University of York."""
    keys = {_words(name): " ".join(_words(names[0])) for names in known_institutions() for name in names}
    for words, key in list(keys.items()):
        if len(words) == 2 and "university" in words:
            keys.setdefault(words[::-1], key)
    return {words: key.title() for words, key in keys.items()}


@lru_cache(maxsize=50_000)
def _words(name: str) -> tuple[str, ...]:
    plain = re.sub(r"\([A-Z]+\)|(?<=\b\w)\.(?=\w\b)|['’]", "", name)
    words = (word for word in re.findall(r"\w+", fold(plain).replace("ue", "u")) if word not in _LINKS)
    spelled_out = ("university" if _UNIVERSITY.fullmatch(word) else _SHORT_FORMS.get(word, word) for word in words)
    return tuple(" ".join(spelled_out).split())


@lru_cache(maxsize=50_000)
def _initials(name: str) -> str:
    return "".join(word[0] for word in re.findall(r"\w+", fold(name)) if word not in _LINKS)
