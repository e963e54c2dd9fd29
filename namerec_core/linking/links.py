"""The rows of `person_links`, and the user's word on them."""

from collections.abc import Sequence
from typing import NamedTuple


class Link(NamedTuple):
    external_id: str
    person_id: str | None
    score: float
    evidence: str
    candidates: Sequence[str] | None = None


class Verdict(NamedTuple):
    """A `right_link` or `wrong_link` of the corrections."""

    external_id: str
    person_id: str
    is_right: bool


CORRECTION, NOT_FOUND = "correction", "not found"
