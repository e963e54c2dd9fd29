"""Where a model is wrong, and whether one model is wrong less often than another."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from namerec_core.names.labelling import LabelledText
from namerec_core.names.matching import Difference, differences
from namerec_core.names.name import Name


class Comparison(NamedTuple):
    only_first_wrong: int
    only_second_wrong: int

    @property
    def p_value(self) -> float:
        """McNemar's exact test, two-sided."""
        n = sum(self)
        log_ways = (math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1) for k in range(min(self) + 1))
        return min(1, 2 * sum(math.exp(ways - n * math.log(2)) for ways in log_ways))


def mistakes(pages: Sequence[LabelledText], found: Sequence[Sequence[Name]]) -> Iterator[tuple[int, Difference]]:
    """Each with the number of its page. A difference's first name is the labelled one."""
    for number, (page, names) in enumerate(zip(pages, found, strict=True)):
        yield from ((number, difference) for difference in differences(page.text, page.names, names))


def compare(
    pages: Sequence[LabelledText], first: Sequence[Sequence[Name]], second: Sequence[Sequence[Name]]
) -> Comparison:
    """A case is a labelled name, or a place without one where either model finds one."""
    a, b = ({(page, one.name.start_char) for page, one in mistakes(pages, found)} for found in (first, second))
    return Comparison(len(a - b), len(b - a))
