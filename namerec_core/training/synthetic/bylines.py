"""Lines whose words carry a part of a name -> a labelled text, in this project's label scheme."""

import re
from collections.abc import Iterable, Sequence

from namerec_core.names.labelling import LabelledText
from namerec_core.names.labels import Part, Size
from namerec_core.names.tokens import tokenize
from namerec_core.training.synthetic.writing import Piece, Writer, make_name

Byline = Sequence[tuple[str, Part | None]]

_INSIDE_NAME = re.compile(r"[\s.]*,?\s*")


def byline_page(bylines: Iterable[Byline]) -> LabelledText:
    writer = Writer()
    for byline in bylines:
        _write(byline, writer)
    return writer.finish()


def _write(byline: Byline, writer: Writer) -> None:
    name: list[Piece] = []
    gap = ""
    for before, word, part, size in _words(byline):
        gap = re.sub(" +", " ", gap + before)
        if part is None:
            gap += word
            continue
        if name and not _goes_on(name, gap, part):
            writer.write(name[0][0], make_name(name))
            name = []
        if part == "First" and name and name[-1][2] != "Last" and size == "Initial":
            part = "Middle"
        name.append((gap, word, part, size))
        gap = ""
    writer.write(*((name[0][0], make_name(name)) if name else ()), gap + "\n")


def _words(byline: Byline) -> Iterable[tuple[str, str, Part | None, Size]]:
    for text, part in byline:
        cursor = 0
        tokens = tokenize(text)
        for token in tokens.words:
            word = tokens.strings[token]
            is_initial = word.isupper() and len(re.sub(r"\W", "", word)) <= (1 if part == "Last" else 2)
            yield text[cursor : tokens.starts[token]], word, part, "Initial" if is_initial else "Full"
            cursor = tokens.ends[token]
        yield text[cursor:], "", None, "Full"


def _goes_on(name: Sequence[Piece], gap: str, part: Part) -> bool:
    """Not all sets mark where a person ends: a name is over once it has its first and its last name."""
    parts = [piece[2] for piece in name]
    is_whole = {"First", "Last"} <= set(parts)
    return bool(_INSIDE_NAME.fullmatch(gap)) and not (is_whole and ("," in gap or part == parts[0]))
