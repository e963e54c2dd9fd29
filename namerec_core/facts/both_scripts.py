"""One name in its own script and in Latin letters."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, product
from pathlib import Path

from anyascii import anyascii

from namerec_core.facts.page import Mention
from namerec_core.names.chinese import chinese_name
from namerec_core.names.person_name import PersonName

Twins = tuple[Mention, Mention]
"""The name in its own script, and in Latin letters."""

_MAX_CHARACTERS = 4
_GLOSS_GAP = re.compile(r"[ \u00a0\u3000]{0,3}[(\[/|\uff08\uff5c]?[ \u00a0]?")
_OTHER_SPELLINGS = tomllib.loads(Path(__file__).with_name("romanisations.toml").read_text("utf-8"))
_LATIN = "A-Za-z\u00c0-\u024f\u1e00-\u1eff"
_NOT_LATIN = re.compile(rf"[^\W\d_{_LATIN}\u02b0-\u02ff]")
_HANGUL = re.compile("[\uac00-\ud7af]")
_EAST_ASIAN = "\u3041-\u30ff\u3400-\u9fff\uac00-\ud7af"
_EAST_ASIAN_NAME = re.compile(f"[{_EAST_ASIAN}]+(?: [{_EAST_ASIAN}]+)*")
_LATIN_WORD = re.compile(rf"[{_LATIN}][{_LATIN}.'-]*")
_JAPANESE_WORD = re.compile(r"(?:(?:[kstp]?(?:[kgszjtdnhfbpmrw]y?|y|sh|ch|ts))?[aiueo][nmh]??){2,8}")
# Each is a sound that the systems of romanisation write differently.
_EUROPEAN_SOUNDS = [
    (re.compile(written), sound)
    for written, sound in (
        ("x", "ks"),
        ("s[hc]+|sz|t?ch|cz|zh", "S"),
        ("ph|ff|w", "v"),
        ("[kt]?h", ""),
        ("t[sz]|c", "s"),
        ("[yji]+(?=[aeou])|(?<=[aeou])[yji]+", ""),
        ("[yj]", "i"),
        ("o[uo]?", "o"),
        (r"(.)\1+", r"\1"),
    )
]
_KOREAN_SOUNDS = [
    (re.compile(written), sound)
    for written, sound in (
        ("ch", "j"),
        ("k", "g"),
        ("p", "b"),
        ("t", "d"),
        ("r", "l"),
        ("sh", "s"),
        ("ee", "i"),
        ("w?(?:eo|oo|ou|eu|u|o)", "o"),
        ("ae", "e"),
        (r"(.)\1+", r"\1"),
    )
]


@lru_cache(maxsize=50_000)
def is_latin(name: PersonName) -> bool:
    return not _NOT_LATIN.search("".join(name.family or name.given))


def parted(mention: Mention) -> list[Mention]:
    """ "Yubo Chen 陈玉博", read as one name, is two. The one in Latin letters comes first."""
    if mention.text.isascii() or not (native := _EAST_ASIAN_NAME.search(mention.text)):
        return [mention]
    latin, characters = _LATIN_WORD.findall(mention.text), native[0].replace(" ", "")
    if len(latin) < 2 or len(characters) < 2:
        return [mention]
    given, family = characters[1:], characters[0]
    if not _HANGUL.match(characters):
        given, _, family = (part or "" for part in chinese_name(native[0], native[0], 0).parts)
    surnames = _surname_spellings((family,))
    if latin[0].lower() in surnames and latin[-1].lower() not in surnames:
        first, last = latin[1:], latin[0]
    else:
        first, last = latin[:-1], latin[-1]
    return [
        mention._replace(text=" ".join(latin), first_name=" ".join(first), middle_name=None, last_name=last),
        mention._replace(text=native[0], first_name=given or None, middle_name=None, last_name=family or None),
    ]


def twins_of(text: str, mentions: Sequence[Mention]) -> list[Twins]:
    """Those that stand side by side."""
    twins = []
    for a, b in pairwise(mention for mention in mentions if mention.name.is_whole or not is_latin(mention.name)):
        if is_latin(a.name) != is_latin(b.name) and _GLOSS_GAP.fullmatch(text, a.end_char, b.start_char):
            native, latin = (b, a) if is_latin(a.name) else (a, b)
            if may_translate(native.name, latin.name):
                twins.append((native, latin))
    return twins


def may_translate(native: PersonName, latin: PersonName) -> bool:
    """In "陳大文 (David Chan)" only the surnames agree, and Japanese characters do not say how they are read."""
    words = latin.family + latin.given[:1]
    if _EAST_ASIAN_NAME.fullmatch("".join(native.family + native.given)) and _is_japanese(words):
        return True
    return not _surname_spellings(native.family or native.given).isdisjoint(words)


def is_read_backwards(native: PersonName, latin: PersonName) -> bool:
    """Whether "Li Na" has been given the surname Na, which 李娜 shows to be wrong."""
    surnames = _surname_spellings(native.family) if _EAST_ASIAN_NAME.match("".join(native.family)) else set()
    return surnames.isdisjoint(latin.family) and not surnames.isdisjoint(latin.given[:1])


def _is_japanese(words: Sequence[str]) -> bool:
    return bool(words) and all(len(word) < 20 and _JAPANESE_WORD.fullmatch(word) for word in words)


def sounding_alike(names: Iterable[PersonName]) -> Iterator[tuple[PersonName, PersonName]]:
    """Pairs as in `Twins`. Where two names in their own script sound the same, neither is paired."""
    whole = sorted({name for name in names if name.is_whole})
    bearers = defaultdict(set)
    for name in whole:
        for sound in () if is_latin(name) else _sounds(name):
            bearers[sound].add(name)
    for name in whole if bearers else ():
        if is_latin(name) and len(fitting := set().union(*(bearers[sound] for sound in _sounds(name)))) == 1:
            yield fitting.pop(), name


def _sounds(name: PersonName) -> set[tuple[str, ...]]:
    """Each is a language's key for the name, with its two parts in any order."""
    family, given = "".join(name.family), "".join(name.given)
    if name.is_chinese:
        return {("zh", *sorted(parts)) for parts in product(_readings(family), _readings(given))}
    if _HANGUL.match(family):
        return {("ko", surname, _respelt(given, _KOREAN_SOUNDS)) for surname in _surname_spellings(name.family)}
    european = ("", *sorted(_respelt(part, _EUROPEAN_SOUNDS) for part in (family, name.given[0])))
    if not is_latin(name):
        return {european}
    korean = {("ko", a, _respelt(b, _KOREAN_SOUNDS)) for a, b in ((family, given), (given, family))}
    return {("zh", *sorted((family, given))), european, *korean}


def _respelt(word: str, sounds: Sequence[tuple[re.Pattern[str], str]]) -> str:
    word = re.sub("[^a-z]", "", anyascii(word).lower())
    for written, sound in sounds:
        word = written.sub(sound, word)
    return word


def _surname_spellings(words: tuple[str, ...]) -> set[str]:
    surname = "".join(words)
    if PersonName((), (surname,)).is_chinese:
        readings, others = _readings(surname), _OTHER_SPELLINGS["chinese"]
    else:
        readings, others = {anyascii(surname).lower()}, _OTHER_SPELLINGS["korean"]
    return readings.union(*(others.get(reading, ()) for reading in readings))


def _readings(characters: str) -> set[str]:
    from pypinyin import Style, pinyin  # slow to load, and most crawls never need it

    if len(characters) > _MAX_CHARACTERS:
        return set()
    readings = map("".join, product(*pinyin(list(characters), Style.NORMAL, heteronym=True)))
    return {reading.replace("v", u_umlaut) for reading in readings for u_umlaut in ("v", "u", "yu")}
