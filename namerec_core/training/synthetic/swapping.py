"""Puts other people's names into a labelled text, so that a model learns contexts and not a cast."""

from collections import defaultdict
from collections.abc import Callable
from itertools import groupby
from random import Random

from namerec_core.names.labelling import LabelledText, word_offsets
from namerec_core.names.name import Name, fold
from namerec_core.names.tokens import is_han
from namerec_core.training.corpora.bibliographies import Person
from namerec_core.training.synthetic.writing import NameStyle, Piece, Writer, given_parts, make_name


def swap_names(
    page: LabelledText,
    draw_person: Callable[[Random], Person],
    rng: Random,
    is_swapped: Callable[[Name], bool] = lambda name: not is_han(name.text),
) -> LabelledText:
    """Each name keeps its form, and mentions of one surname get the same stand-in."""
    stand_ins: dict[str, Person] = defaultdict(lambda: draw_person(rng))
    writer, cursor = Writer(), 0
    for name in page.names:
        swapped = name
        if is_swapped(name):
            person = stand_ins[fold(name.last_name or name.text.split()[-1])]
            swapped = _in_form_of(name, person) if name.words else _in_prose(name, person, rng)
        writer.write(page.text[cursor : name.start_char], swapped)
        cursor = name.end_char
    writer.write(page.text[cursor:])
    return writer.finish()


def _in_form_of(name: Name, person: Person) -> Name:
    starts = word_offsets(name)
    ends = [0] + [start + len(word.text) for start, word in zip(starts, name.words, strict=True)]
    first_names = [word for word, part in zip(person.given, given_parts(person), strict=True) if part == "First"]
    replacements = {"First": first_names, "Last": person.family}

    pieces: list[Piece] = []
    for (part, size), group in groupby(enumerate(name.words), lambda item: (item[1].part, item[1].size)):
        kept: list[Piece] = [(name.text[ends[i] : starts[i]], word.text, part, size) for i, word in group]
        if size == "Full" and part in replacements:
            before, old = kept[0][:2]
            words = [word.upper() if old.isupper() else word for word in replacements[part]]
            kept = [(" " if i else before, word, part, size) for i, word in enumerate(words)]
        pieces += kept
    return make_name(pieces)


def _in_prose(name: Name, person: Person, rng: Random) -> Name:
    if " " in name.text:
        return NameStyle().write(person)
    text = " ".join(person.family) if rng.random() < 0.7 else person.given[0]
    return Name(text, 0, len(text), ())
