"""Headings come in capitals and some pages have none, so a model must not lean on letter case alone."""

from dataclasses import replace
from random import Random

from namerec_core.names.labelling import LabelledText, word_offsets
from namerec_core.names.name import Name


def recase(page: LabelledText, rate: float, rng: Random) -> LabelledText:
    """Puts that share of the lines into capitals, or less often into small letters."""
    lines = []
    for line in page.text.splitlines(keepends=True):
        if rng.random() < rate:
            # A whole paragraph in capitals is rare, and "ß" has no capital of its own length.
            changed = line.upper() if len(line) < 150 and rng.random() < 0.7 else line.lower()
            line = changed if len(changed) == len(line) else line
        lines.append(line)
    text = "".join(lines)
    return LabelledText(text, [_as_in(text, name) for name in page.names])


def _as_in(text: str, name: Name) -> Name:
    spelling = text[name.start_char : name.end_char]
    if spelling == name.text:
        return name
    words = (
        replace(word, text=spelling[start : start + len(word.text)])
        for word, start in zip(name.words, word_offsets(name), strict=True)
    )
    return replace(name, text=spelling, words=tuple(words))
