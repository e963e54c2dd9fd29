"""The three-dimensional annotation scheme of section 3.1, and the classes that models predict."""

from enum import IntEnum
from typing import Literal, get_args

Position = Literal["Begin", "Inside", "End"]
Part = Literal["First", "Middle", "Last"]
Size = Literal["Full", "Initial"]

POSITIONS: tuple[Position, ...] = get_args(Position)
PARTS: tuple[Part, ...] = get_args(Part)
SIZES: tuple[Size, ...] = get_args(Size)
NAME_ORDERS: tuple[tuple[Part, ...], ...] = (("First", "Middle", "Last"), ("Last", "First", "Middle"))


class Span(IntEnum):
    """Where a word stands in a name.

    The paper labels a one-word name Begin. Models call it SINGLE, so that every name has a
    predicted end.
    """

    OUTSIDE = 0
    BEGIN = 1
    INSIDE = 2
    END = 3
    SINGLE = 4


# Form class 0 is "outside a name"; class i is FORMS[i - 1].
FORMS: tuple[tuple[Part, Size], ...] = tuple((part, size) for part in PARTS for size in SIZES)
N_SPAN_CLASSES = len(Span)
N_FORM_CLASSES = 1 + len(FORMS)
UNKNOWN_FORM = -1


def positions(n_words: int) -> list[Position]:
    """The BIE labels of a name of that many words."""
    return ["Begin" if i == 0 else "End" if i == n_words - 1 else "Inside" for i in range(n_words)]


def span_classes(n_words: int) -> list[Span]:
    if n_words == 1:
        return [Span.SINGLE]
    return [Span.BEGIN, *[Span.INSIDE] * (n_words - 2), Span.END]


def span_may_follow(previous: int, following: int) -> bool:
    """An open name must go on, and only an open name can."""
    return (previous in (Span.BEGIN, Span.INSIDE)) == (following in (Span.INSIDE, Span.END))


def part_may_follow(order: tuple[Part, ...], previous: Part | None, following: Part | None) -> bool:
    """Whether a name in this order can have these two parts in a row. None is outside the name."""
    if previous is None or following is None:
        return following in (order[0], None)
    # A middle name needs a first name before it.
    return order.index(previous) <= order.index(following) and (previous, following) != ("Last", "Middle")
