"""Pairs the Chinese and the romanised name of one person on a page."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from pathlib import Path

from namerec_core.facts.page import Mention
from namerec_core.names.person_name import PersonName

Twins = tuple[Mention, Mention]

_MAX_CHARACTERS = 4
_GLOSS_GAP = re.compile(r"[ \u00a0\u3000]{0,3}[(\[/|\uff08\uff5c]?[ \u00a0]?")
_OTHER_SPELLINGS = tomllib.loads(Path(__file__).with_name("romanisations.toml").read_text("utf-8"))


def twins_of(text: str, mentions: Sequence[Mention], owner: Mention | None) -> list[Twins]:
    """`owner` may stand in the title only."""
    whole = [mention for mention in mentions if mention.name.is_whole]
    named = [*whole, owner] if owner and owner.name.is_whole else whole
    chinese = {mention.name: mention for mention in named if mention.name.is_chinese}
    latin = {mention.name: mention for mention in named if not mention.name.is_chinese}
    if not (chinese and latin):
        return []
    return [*_side_by_side(text, whole), *((chinese[a], latin[b]) for a, b in _sounding_alike([*chinese], [*latin]))]


def _side_by_side(text: str, mentions: Sequence[Mention]) -> Iterator[Twins]:
    """In "陳大文 (David Chan)" only the surnames agree."""
    for a, b in pairwise(mentions):
        if a.name.is_chinese != b.name.is_chinese and _GLOSS_GAP.fullmatch(text, a.end_char, b.start_char):
            chinese, latin = (a, b) if a.name.is_chinese else (b, a)
            readings = _readings(chinese.name.family)
            spellings = readings.union(*(_OTHER_SPELLINGS.get(reading, ()) for reading in readings))
            if not spellings.isdisjoint(latin.name.family + latin.name.given[:1]):
                yield chinese, latin


def _sounding_alike(chinese: list[PersonName], latin: list[PersonName]) -> Iterator[tuple[PersonName, PersonName]]:
    """Where the page has two Chinese names with the same pinyin, neither is paired."""
    bearers = defaultdict(set)
    for name in chinese:
        for family, given in product(_readings(name.family), _readings(name.given)):
            bearers[frozenset((family, given))].add(name)
    for name in latin:
        if len(fitting := bearers[frozenset(("".join(name.family), "".join(name.given)))]) == 1:
            yield next(iter(fitting)), name


def _readings(words: tuple[str, ...]) -> set[str]:
    from pypinyin import Style, pinyin  # slow to load, and most crawls never need it

    if len(characters := "".join(words)) > _MAX_CHARACTERS:
        return set()
    readings = map("".join, product(*pinyin(list(characters), Style.NORMAL, heteronym=True)))
    return {reading.replace("v", u_umlaut) for reading in readings for u_umlaut in ("v", "u", "yu")}
