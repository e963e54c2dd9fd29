"""The parts of a name in Chinese characters. Corpora do not label them, and a list of surnames settles most."""

import re
import tomllib
from pathlib import Path

from namerec_core.names.labels import Part, positions
from namerec_core.names.name import Name, Word

_LISTS = tomllib.loads(Path(__file__).with_name("chinese.toml").read_text("utf-8"))
SURNAMES = tuple(dict.fromkeys("".join(_LISTS["surnames"].split())))
DOUBLE_SURNAMES = tuple(_LISTS["double_surnames"].split())
_TRANSLITERATING, _FOREIGN = frozenset(_LISTS["transliterating"]), frozenset(_LISTS["foreign"])

_DOTS = "\u00b7\u2022\u2027\u2219\u30fb\uff0e\uff65"
_SPACES = " \u00a0\u2002\u2003\u3000"
JOINTS = re.compile(f"[{_DOTS}](?:[A-Z\uff21-\uff3a][.{_DOTS}]{{1,2}})?|[-\uff0d]|[{_SPACES}]+")
"""What may stand between the characters of one name."""
_BETWEEN_DOTS = re.compile(f"[^{_DOTS}.{_SPACES}]+")
_UNSPACED = re.compile(f"[^{_SPACES}]+")


def chinese_name(text: str, simplified: str, start: int, confidence: float = 1.0, model: str | None = None) -> Name:
    """`simplified` is `text` in simplified characters."""
    words: list[tuple[str, Part]]
    if any(dot in text for dot in _DOTS):
        first, *middle, last = _BETWEEN_DOTS.findall(text)
        words = [(first, "First"), *((word, "Middle") for word in middle), (last, "Last")]
    else:
        places = [place for place, character in enumerate(text) if character not in _SPACES]
        n_family = _surname_length("".join(simplified[place] for place in places))
        border = places[n_family] if n_family < len(places) else len(text)
        words = [(word, "Last") for word in _UNSPACED.findall(text[:border])]
        words += [(word, "First") for word in _UNSPACED.findall(text[border:])]
    labelled = (
        Word(word, position, part, "Initial" if word.isupper() else "Full")
        for (word, part), position in zip(words, positions(len(words)), strict=True)
    )
    return Name(text, start, start + len(text), tuple(labelled), confidence, model)


def _surname_length(name: str) -> int:
    """A foreign name without a dot is all surname; a given name alone has none."""
    if name[:2] in DOUBLE_SURNAMES and len(name) <= 4:
        return 2
    has_surname = name[0] in SURNAMES
    if _TRANSLITERATING.issuperset(name) and (
        not has_surname or len(name) > 3 or (len(name) == 3 and not _FOREIGN.isdisjoint(name[1:]))
    ):
        return len(name)
    if len(name) == 4 and has_surname and name[1] in SURNAMES:  # both parents' surnames, or a husband's too
        return 2
    if len(name) > 3:
        return len(name)
    return int(has_surname or len(name) == 3)
