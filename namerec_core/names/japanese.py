"""No model reads Japanese. But it has no spaces, save the one that lists put between family and given name."""

import re
from collections.abc import Iterator, Sequence

from namerec_core.names.editing import Neighbours, Placed, name_of, overlaid
from namerec_core.names.name import Name, fold
from namerec_core.names.scripts import HAN, KANA

_CONFIDENCE = 0.97
_KANJI, _SPACE = f"[{HAN}\u3005\u30f6]", "[ \u00a0\u3000]"
_POSTS = r"教授|講師|助教|助手|研究|課程|修士|博士|大学|学部|学科|専攻|秘書|先生|さん|[年月日曜][度前後期]|[一二三四]年"
_POST = re.compile(_POSTS)
# Two runs of characters, with no third beside them but the person's post.
_SPACED = re.compile(
    rf"(?<!\w)(?:(?<![{HAN}{KANA}]{_SPACE})|(?<=[授師教手員生]{_SPACE}))(?!\w{{0,3}}(?:{_POSTS}))"
    rf"({_KANJI}{{1,3}}){_SPACE}([{HAN}\u3005\u3041-\u3096]{{1,4}})(?!\w)"
    rf"(?!{_SPACE}(?!\w{{0,3}}(?:{_POSTS}))[{HAN}{KANA}])"
)
_ROMANISED = re.compile(r"[ \u00a0\u3000]?[(\uff08]([A-Z][A-Za-z]{1,15})(,?) ([A-Z][A-Za-z]{1,15})[)\uff09]")
_HEPBURN = re.compile(r"(?:(?:[kstp]?(?:[bgkmnprh]y?|[dfjstwyz]|sh|ch|ts))?[aeiou]h?|[nm])+")
_KANA = re.compile(f"[{KANA}]")
_FEWEST_IN_LIST = 3


def with_japanese_names(text: str, names: Sequence[Name]) -> Sequence[Name]:
    """Those of a list on a page with kana, and any that stands beside its romanisation: 山田 太郎 (Taro Yamada)."""
    spaced = [found for found in _SPACED.finditer(text) if not _POST.search(found[0])]
    if not spaced:
        return names
    taken = {place for name in names if name.text.isascii() for place in range(name.start_char, name.end_char)}
    names = overlaid(names, [name for name in _in_brackets(text, spaced) if name.start_char not in taken])
    if len(spaced) < _FEWEST_IN_LIST or len(_KANA.findall(text)) < _FEWEST_IN_LIST:
        neighbours = Neighbours(text, names)
        spaced = [found for found in spaced if any(map(_is_romanised, neighbours.of(*found.span())))]
    found = [
        name_of(text, [Placed(*one.span(1), "Last"), Placed(*one.span(2), "First")], _CONFIDENCE) for one in spaced
    ]
    return overlaid(names, found)


def _in_brackets(text: str, spaced: Sequence[re.Match[str]]) -> Iterator[Name]:
    """The English model has seen few names after Japanese ones, and passes over some."""
    for one in spaced:
        found = _ROMANISED.match(text, one.end())
        if found and _is_hepburn(found[1], found[3]):
            is_family_first = found[2] or (found[1].isupper() and not found[3].isupper())
            family, given = (1, 3) if is_family_first else (3, 1)
            words = sorted([Placed(*found.span(family), "Last"), Placed(*found.span(given), "First")])
            yield name_of(text, words, _CONFIDENCE)


def _is_romanised(name: Name) -> bool:
    return len(name.words) == 2 and _is_hepburn(*(word.text for word in name.words))


def _is_hepburn(*words: str) -> bool:
    return all(len(word) <= 16 and _HEPBURN.fullmatch(fold(word)) for word in words)
