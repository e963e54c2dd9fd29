"""What the citation network is told of a page, and what it says of each token."""

from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namerec_core.models.inputs import Ints

Floats = NDArray[np.float32]


class Place(IntEnum):
    OUTSIDE = 0
    BEGIN = auto()
    INSIDE = auto()


class Field(IntEnum):
    """Each is a question of its own: the year of "ACL 2020 Workshop" is in the venue too."""

    TITLE = 0
    TITLE_START = auto()
    TITLE_END = auto()
    VENUE = auto()
    VENUE_START = auto()
    VENUE_END = auto()
    YEAR = auto()
    HEADING_YEAR = auto()
    AUTHOR = auto()
    COAUTHOR = auto()
    EDITOR = auto()
    GROUP = auto()


class Inputs(NamedTuple):
    """Every array has one row for each token."""

    words: Ints
    spellings: Ints
    """Hashes of its shape, its start and its end."""
    layout: Floats
    starts_line: NDArray[np.bool_]
    forms: Ints
    """Equal for the lines of a page that are marked up alike."""
    headings: NDArray[np.int32]
    """(tokens, kinds of heading, words): the headings that it stands under, padded with 0."""

    def cut(self, start: int, end: int) -> "Inputs":
        return Inputs._make(array[start:end] for array in self)
