"""A second tagger reads around the words that a first is unsure of, and their log-scores are averaged."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from namerec_core.inference.word_finder import EncodedPage, WordFinder
from namerec_core.models.crf import Floats

T = TypeVar("T", bound=np.generic)


class Advice(NamedTuple):
    """When the second tagger is asked, and how much it counts."""

    sure_of_span: float
    sure_of_form: float
    tokens_around: int
    share: float


def unsure(
    finder: WordFinder,
    pages: Sequence[EncodedPage],
    scores: Floats,
    advice: Advice,
    among: NDArray[np.bool_] | bool = True,
) -> list[EncodedPage]:
    """The pages, to be read only around the words whose labels are in doubt."""
    of_span, of_form = finder.sureness(pages, scores)
    doubts = by_page(pages, among & ((of_span < advice.sure_of_span) | (of_form < advice.sure_of_form)))
    return [
        replace(page, is_read=page.tokens.near(is_doubtful, advice.tokens_around))
        for page, is_doubtful in zip(pages, doubts, strict=True)
    ]


def consulted(
    finder: WordFinder, excerpts: Sequence[EncodedPage], scores: Floats, advice: Advice, batch_tokens: int
) -> NDArray[np.bool_]:
    """Averages the finder's log-scores into `scores`. Returns which words it read."""
    rows = np.concatenate([excerpt.read_words for excerpt in excerpts])
    encode = finder.tagger.vocabulary.encode
    own = [replace(one, passage=encode(one.tokens)) for one in excerpts if one.read_words.any()]
    scores[rows] = (1 - advice.share) * scores[rows] + advice.share * finder.score(own, batch_tokens)
    return rows


def by_page(pages: Sequence[EncodedPage], of_words: NDArray[T]) -> list[NDArray[T]]:
    return np.split(of_words, np.cumsum([len(page.tokens.words) for page in pages])[:-1])
