"""Marked pages -> the network's inputs, with the answers that it should give."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from namerec_core.facts.citations.citation import WORK_KINDS
from namerec_core.facts.citations.features import inputs_of
from namerec_core.facts.citations.tokens import tokenize
from namerec_core.models.citations.scheme import Field, Floats, Inputs, Place
from namerec_core.models.inputs import Ints
from namerec_core.training.citations.marked import ENTRIES, FIELDS, MarkedPage

NO_KIND = -100


class Example(NamedTuple):
    inputs: Inputs
    places: Ints
    fields: Floats
    kinds: Ints

    @classmethod
    def joined(cls, examples: Sequence[Self]) -> Self:
        inputs, *answers = zip(*examples, strict=True)
        return cls(Inputs._make(map(np.concatenate, zip(*inputs, strict=True))), *map(np.concatenate, answers))


def example_of(one: MarkedPage, vocabulary: Mapping[str, int]) -> Example:
    tokens = tokenize(one.page)
    places, kinds = np.full(len(tokens), Place.OUTSIDE), np.full(len(tokens), NO_KIND)
    entries = one.labelled(*ENTRIES)
    for entry, first, end in zip(entries, *tokens.bounds(entries), strict=True):
        places[first:end], places[first] = Place.INSIDE, Place.BEGIN
        kinds[first:end] = WORK_KINDS.index(entry.label) if entry.label in WORK_KINDS else NO_KIND
    fields = np.zeros((len(tokens), len(Field)), np.float32)
    for label in FIELDS:
        field, edges = Field[label.upper()], tokens.edges(one.labelled(label))
        for offset, count in enumerate(edges if field in (Field.TITLE, Field.VENUE) else edges[:1]):
            fields[:, field + offset] = count > 0
    return Example(inputs_of(tokens, vocabulary), places, fields, kinds)
