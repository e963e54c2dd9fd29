"""What the rest of a page says about a word. The weights are log-odds, chosen on the dev pages."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from namerec_core.models.crf import Floats, Spans
from namerec_core.models.inputs import Ints, ranges
from namerec_core.names.labels import FORMS, Span
from namerec_core.names.tokens import Tokens

_SURE = 0.9
_KNOWN_WORD, _KNOWN_PAIR = 4.0, 3.0
MAX_EVIDENCE = _KNOWN_WORD + _KNOWN_PAIR


class Words:
    """The words of all pages, end to end."""

    def __init__(self, pages: Sequence[Tokens]) -> None:
        self.pages = pages
        n_words = np.array([len(page.words) for page in pages])
        self.page = np.repeat(np.arange(len(pages)), n_words)
        self.number_in_page = ranges(np.zeros_like(n_words), n_words)
        self.token = np.concatenate([page.words for page in pages])
        self.starts = np.concatenate([page.starts[page.words] for page in pages])
        self.ends = np.concatenate([page.ends[page.words] for page in pages])
        self.joinable = np.concatenate([page.joinable for page in pages])
        self.follows_comma = np.concatenate([page.follows_comma for page in pages])

    @cached_property
    def strings(self) -> NDArray[np.object_]:
        return np.concatenate([np.array(page.strings, object)[page.words] for page in self.pages])

    def spellings(self, words: Ints) -> list[tuple[int, str]]:
        """With the number of the page."""
        return list(zip(self.page[words].tolist(), self.strings[words].tolist(), strict=True))


def with_known_words(words: Words, scores: Floats, spans: Spans, in_reach: Ints) -> Floats:
    """A word that is surely in a name in one place is more likely to be so in the others, and two in a row more so."""
    is_sure = (spans.probabilities >= _SURE) & (spans.lengths > 1)
    sure = ranges(spans.firsts[is_sure], spans.lengths[is_sure])
    # Initials and particles say nothing about other places, and no word vouches for itself.
    known = Counter(
        (page, word.casefold()) for page, word in words.spellings(sure) if len(word) > 2 and not word.islower()
    )
    in_reach = in_reach[~np.fromiter(map(str.islower, words.strings[in_reach]), bool)]
    counts = [known.get((page, word.casefold()), 0) for page, word in words.spellings(in_reach)]
    found = in_reach[np.array(counts) > np.isin(in_reach, sure)]
    seconds = found[1:][(np.diff(found) == 1) & (np.diff(words.token[found]) == 1)]
    raised = scores.copy()
    raised[found, Span.OUTSIDE] -= _KNOWN_WORD
    raised[np.union1d(seconds - 1, seconds), Span.OUTSIDE] -= _KNOWN_PAIR
    return raised


def pooled(words: Words, scores: Floats, spans: Spans) -> Floats:
    """The form scores of the names' words. One spelling is split one way on a page: its mentions share a mean."""
    starts, ends = words.starts[spans.firsts].tolist(), words.ends[spans.firsts + spans.lengths - 1].tolist()
    first_mention: dict[tuple[int, str, int], int] = {}
    places = zip(words.page[spans.firsts].tolist(), starts, ends, spans.lengths.tolist(), strict=True)
    like = [
        first_mention.setdefault((page, words.pages[page].text[start:end], length), number)
        for number, (page, start, end, length) in enumerate(places)
    ]
    slots = ranges((spans.lengths.cumsum() - spans.lengths)[like], spans.lengths)
    sums = np.zeros((len(slots), scores.shape[1]))
    np.add.at(sums, slots, scores[ranges(spans.firsts, spans.lengths)])
    means: Floats = sums[slots] / np.bincount(slots)[slots, None]
    return means


def with_lone_words_as_in_whole_names(words: Words, forms: list[list[int]], spans: Spans) -> list[list[int]]:
    """Beside "Kim Lee", a "Kim" alone is a first name."""
    is_whole = spans.lengths > 1
    if is_whole.all():
        return forms
    in_whole = words.spellings(ranges(spans.firsts[is_whole], spans.lengths[is_whole]))
    counts = Counter(zip(in_whole, (form for name in forms if len(name) > 1 for form in name), strict=True))
    usual = dict(pair for pair, _ in reversed(counts.most_common()) if FORMS[pair[1] - 1][0] != "Middle")
    return [
        name if len(name) > 1 else [usual.get(spelling, name[0])]
        for name, spelling in zip(forms, words.spellings(spans.firsts), strict=True)
    ]
