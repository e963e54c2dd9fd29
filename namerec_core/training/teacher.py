"""Distillation. A teacher is slow, so it reads only where its student is unsure: there is most to learn there."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, islice

import numpy as np

from namerec_core.batching import batched
from namerec_core.inference.consulting import Advice, consulted, unsure
from namerec_core.inference.word_finder import EncodedPage, WordFinder
from namerec_core.models.tagger import Tagger
from namerec_core.names.labelling import LabelledText
from namerec_core.names.name import Name
from namerec_core.names.repairs import repaired
from namerec_core.training.synthetic.writing import Writer

# A few huge pages hold most of the text; the start of each gives more variety for the time.
_CHARACTERS_PER_PART, _PARTS_PER_PAGE = 5_000, 4
_PARTS_AT_ONCE, _BATCH_TOKENS = 50, 4096
_OF_TEACHER = Advice(sure_of_span=0.95, sure_of_form=0.8, tokens_around=14, share=0.6)


def taught(teacher: Tagger, student: Tagger, pages: Iterable[str]) -> list[LabelledText]:
    """The lines that the teacher was asked about, with the names that the two find together."""
    parts = (
        "".join(lines)
        for page in pages
        for lines in islice(batched(page.splitlines(True), len, _CHARACTERS_PER_PART), _PARTS_PER_PAGE)
    )
    alone, together = WordFinder(student), WordFinder(student, weight=1 - _OF_TEACHER.share)
    asked = WordFinder(teacher)
    lessons: list[LabelledText] = []
    for batch in batched(map(alone.encode, parts), lambda _: 1, _PARTS_AT_ONCE):
        scores = alone.score(batch, _BATCH_TOKENS)
        excerpts = unsure(alone, batch, scores, _OF_TEACHER)
        consulted(asked, excerpts, scores, _OF_TEACHER, _BATCH_TOKENS)
        lessons += map(_lines_read, excerpts, together.decode(batch, scores))
    return [lesson for lesson in lessons if lesson.text]


def _lines_read(excerpt: EncodedPage, names: Sequence[Name]) -> LabelledText:
    tokens, writer = excerpt.tokens, Writer()
    names, read = repaired(tokens.text, names), tokens.starts[tokens.words[excerpt.read_words]]
    ends = list(accumulate(map(len, tokens.text.splitlines(True))))
    for line in np.unique(np.searchsorted(ends, read, "right")):
        writer.write(*_between(tokens.text, names, ends[line - 1] if line else 0, ends[line]))
    return writer.finish()


def _between(text: str, names: Sequence[Name], start: int, end: int) -> Iterator[str | Name]:
    for name in names:
        if start <= name.start_char < end:
            yield from (text[start : name.start_char], name)
            start = name.end_char
    yield text[start:end]
