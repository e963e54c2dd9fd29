"""A nickname in brackets or quotation marks is a middle name: Oleksandra (Sasha) Lapiha is one person."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from namerec_core.names.editing import Placed, as_given, as_part, overlaid, placed_words, remade
from namerec_core.names.name import Name

_WORD = re.compile(r"[^\W\d_]+(?:[-'\u2019][^\W\d_]{2,})*")
_NICKNAME = re.compile(
    rf"[(\"'\u201c\u2018\u201e\u00ab](?<=[\w.][ \u00a0].)({_WORD.pattern}(?: {_WORD.pattern})?)"
    rf"[)\"'\u201d\u2019\u201c\u00bb][ \u00a0]({_WORD.pattern})"
)


def with_nicknames(text: str, names: Sequence[Name]) -> Sequence[Name]:
    starts = [name.start_char for name in names]
    whole: list[Name] = []
    for found in _NICKNAME.finditer(text):
        first, stop = bisect_right(starts, found.start() - 2) - 1, bisect_right(starts, found.start(2))
        if first < 0 or names[first].end_char < found.start() - 1 or not found[1].istitle():
            continue
        is_free = not whole or whole[-1].end_char <= starts[first]
        if is_free and (name := _around(text, found, names[first:stop])):
            whole.append(name)
    return overlaid(names, whole) if whole else names


def _around(text: str, found: re.Match[str], pieces: Sequence[Name]) -> Name | None:
    """`pieces` are what a model made of it, from the name that ends at the nickname or runs into it."""
    words = placed_words(*pieces)
    given = [word for word in words if word.end < found.start()]
    family = [word for word in words if word.start >= found.start(2)]
    runs_into_it = pieces[0].end_char > found.start()
    runs_out_of_it = bool(family) and pieces[-1].start_char < found.start(2)
    has_surname = len(given) > 1 and any(word.part == "Last" for word in given)
    if not family and runs_into_it and not has_surname and found[2][0].isupper():
        family = [Placed(*found.span(2), "Last")]
    if not given or not family or any("," in piece.text for piece in pieces):
        return None
    if not runs_out_of_it and (has_surname or any(word.part != "Last" for word in family)):
        return None  # "Jane Doe (Oxford) Rob Roe"
    if len(pieces) == 1 and given[0].part == "Last":
        return None  # "Doe (Roe) Jane"
    nickname = [Placed(*word.span(), "Middle") for word in _WORD.finditer(text, *found.span(1))]
    *middle, last = family
    family = [word if word.part == "Last" else word._replace(part="Middle") for word in middle] + as_part(
        "Last", [last]
    )
    if any(word.part == "Last" for word in given):
        given = as_given(given)
    return remade(text, given + nickname + family, *pieces)
