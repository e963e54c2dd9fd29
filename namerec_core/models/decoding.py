"""The word scores of a batch of pages -> their names."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from namerec_core.models.crf import Floats, Spans, best_spans, constrain
from namerec_core.models.form_decoding import FormDecoder
from namerec_core.models.inputs import Ints, ranges
from namerec_core.names.labelling import name_at
from namerec_core.names.labels import Span, span_may_follow
from namerec_core.names.name import Name
from namerec_core.names.tokens import Tokens

# A word whose OUTSIDE score leads by this much is settled, which leaves only short runs to decode.
_SETTLED_LEAD = 9.0
_SURE = 0.9
# What page evidence adds to a word's log-odds. Chosen on the dev pages.
_EVIDENCE = 3.0


class _Words:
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

    def spellings(self, words: Ints) -> list[tuple[int, str]]:
        """With the number of the page."""
        places = zip(self.page[words].tolist(), self.token[words].tolist(), strict=True)
        return [(page, self.pages[page].strings[token]) for page, token in places]


class Decoder:
    """The span classes decide which words are a name; the form classes then give its parts."""

    def __init__(self, span_transitions: Floats, form_transitions: Floats, *, model: str | None) -> None:
        self._transitions = constrain(span_transitions, span_may_follow)
        self._form_decoder = FormDecoder(form_transitions)
        self._model = model

    def names(self, pages: Sequence[Tokens], span_scores: Floats, form_scores: Floats) -> list[list[Name]]:
        """The scores are (words, classes), for the words of all pages end to end."""
        names: list[list[Name]] = [[] for _ in pages]
        if not len(span_scores):
            return names
        words = _Words(pages)
        spans = self._spans(span_scores, words.joinable)
        spans = self._spans(_with_page_evidence(words, span_scores, spans), words.joinable)
        forms = self._form_decoder.forms(_pooled(words, form_scores, spans), spans.lengths)
        for page, first_word, form, confidence in zip(
            words.page[spans.firsts].tolist(),
            words.number_in_page[spans.firsts].tolist(),
            forms,
            spans.probabilities.clip(max=1).round(4).tolist(),
            strict=True,
        ):
            names[page].append(name_at(pages[page], first_word, form, confidence, self._model))
        return names

    def _spans(self, scores: Floats, joinable: NDArray[np.bool_]) -> Spans:
        words = np.flatnonzero(_lead(scores) < _SETTLED_LEAD)
        opens_run = (np.diff(words, prepend=-2) > 1) | ~joinable[words]
        lengths = np.diff(np.flatnonzero(opens_run), append=len(words))
        spans = best_spans(scores[words], lengths, self._transitions, np.array(list(Span)))
        return spans._replace(firsts=words[spans.firsts])


def _lead(scores: Floats) -> Floats:
    lead: Floats = scores[:, Span.OUTSIDE] - np.maximum.reduce(scores.T[1:])
    return lead


def _with_page_evidence(words: _Words, scores: Floats, spans: Spans) -> Floats:
    """A word that is surely part of a name in one place is more likely to be so in the others."""
    is_sure = (spans.probabilities >= _SURE) & (spans.lengths > 1)
    sure = set(words.spellings(ranges(spans.firsts[is_sure], spans.lengths[is_sure])))
    # Initials and particles say nothing about other places.
    known = {(page, word.casefold()) for page, word in sure if len(word) > 2 and not word.islower()}
    in_reach = np.flatnonzero(_lead(scores) < _SETTLED_LEAD + _EVIDENCE)
    is_known = [not word.islower() and (page, word.casefold()) in known for page, word in words.spellings(in_reach)]
    raised = scores.copy()
    raised[in_reach[np.array(is_known, bool)], Span.OUTSIDE] -= _EVIDENCE
    return raised


def _pooled(words: _Words, scores: Floats, spans: Spans) -> Floats:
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
