"""Fills the slots of a template."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from random import Random

from namerec_core.names.name import Name

_SLOT = re.compile(r"\{([a-z_]+)(\d?)\}")


def filled(
    template: str, phrases: Mapping[str, Sequence[str]], other: Callable[[str, str], Iterable[str | Name]], rng: Random
) -> Iterator[str | Name]:
    """A slot that is a key of `phrases` draws one of those. `other` gets any other slot, and the digit after it."""
    literals_and_slots = _SLOT.split(template)
    yield literals_and_slots[0]
    for i in range(1, len(literals_and_slots), 3):
        slot, who, literal = literals_and_slots[i : i + 3]
        yield from filled(rng.choice(phrases[slot]), phrases, other, rng) if slot in phrases else other(slot, who)
        yield literal
