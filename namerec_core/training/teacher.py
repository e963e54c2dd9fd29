"""Distillation: a better model labels text that has no labels."""

from collections.abc import Iterable
from itertools import islice

from namerec_core.batching import batched
from namerec_core.inference.recognizer import Recognizer
from namerec_core.names.labelling import LabelledText

# A few huge pages hold most of the text; the start of each gives more variety for the time.
_CHARACTERS_PER_PART, _PARTS_PER_PAGE = 5_000, 8


def taught(teacher: Recognizer, pages: Iterable[str]) -> list[LabelledText]:
    """The first parts of each page, cut between lines, with the teacher's names."""
    parts = [
        "".join(lines)
        for page in pages
        for lines in islice(batched(page.splitlines(True), len, _CHARACTERS_PER_PART), _PARTS_PER_PAGE)
    ]
    return list(map(LabelledText, parts, teacher.recognize(parts)))
