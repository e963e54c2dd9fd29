"""A page's word scores -> its names."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from namerec_core.models.crf import Floats, best_path, constrain, forward_backward
from namerec_core.models.form_decoding import FormDecoder
from namerec_core.names.labelling import name_at
from namerec_core.names.labels import Span, span_may_follow
from namerec_core.names.name import Name
from namerec_core.names.tokens import Tokens

# A word whose OUTSIDE score leads by this much is settled, which leaves only short runs to decode.
_SETTLED_LEAD = 9.0
_SURE = 0.9
# What page evidence adds to a word's log-odds. Chosen on the dev pages.
_EVIDENCE = 3.0


class _Found(NamedTuple):
    first_word: int
    n_words: int
    probability: float

    @property
    def words(self) -> slice:
        return slice(self.first_word, self.first_word + self.n_words)


class Decoder:
    """The span classes decide which words are a name; the form classes then give its parts."""

    def __init__(self, span_transitions: Floats, form_transitions: Floats, *, model: str | None) -> None:
        self._transitions = constrain(span_transitions, span_may_follow)
        self._form_decoder = FormDecoder(form_transitions)
        self._model = model

    def names(self, tokens: Tokens, span_scores: Floats, form_scores: Floats) -> list[Name]:
        spans = self._spans(tokens, span_scores)
        spans = self._spans(tokens, _with_page_evidence(tokens, span_scores, spans))

        # One spelling is split one way on a page: its mentions pool their form scores.
        alike = defaultdict(list)
        for span in spans:
            words = tokens.words[span.words]
            alike[tokens.text[tokens.starts[words[0]] : tokens.ends[words[-1]]], span.n_words].append(span)
        pooled = [np.sum([form_scores[span.words] for span in group], 0) / len(group) for group in alike.values()]
        names = (
            name_at(tokens, span.first_word, forms, round(min(1.0, span.probability), 4), self._model)
            for group, forms in zip(alike.values(), self._form_decoder.forms(pooled), strict=True)
            for span in group
        )
        return sorted(names, key=lambda name: name.start_char)

    def _spans(self, tokens: Tokens, scores: Floats) -> list[_Found]:
        words = np.flatnonzero(scores[:, 0] - scores[:, 1:].max(1) < _SETTLED_LEAD)
        opens_run = (np.diff(words, prepend=-2) > 1) | ~tokens.joinable[words]
        lengths = np.diff(np.flatnonzero(opens_run), append=len(words))
        scores, transitions = scores[words], self._transitions

        path = best_path(scores, lengths, transitions)
        firsts = np.flatnonzero((path == Span.BEGIN) | (path == Span.SINGLE))
        lasts = np.flatnonzero((path == Span.END) | (path == Span.SINGLE))

        # The probability of a name is the weight of all paths that give its words these classes.
        into, out = forward_backward(scores, lengths, transitions)
        own = scores[np.arange(len(path)), path]
        along = (own + np.where(opens_run, 0, transitions[np.roll(path, 1), path])).cumsum()
        weights = into[firsts, path[firsts]] + own[firsts] + along[lasts] - along[firsts] + out[lasts, path[lasts]]
        return list(map(_Found, words[firsts].tolist(), (lasts - firsts + 1).tolist(), np.exp(weights).tolist()))


def _with_page_evidence(tokens: Tokens, scores: Floats, spans: list[_Found]) -> Floats:
    """A word that is surely part of a name in one place is more likely to be so in the others."""
    words = [tokens.strings[token] for token in tokens.words.tolist()]
    sure = (span for span in spans if span.probability >= _SURE and span.n_words > 1)
    # Initials and particles say nothing about other places.
    known = {word.casefold() for span in sure for word in words[span.words] if len(word) > 2 and not word.islower()}
    raised = scores.copy()
    raised[[not word.islower() and word.casefold() in known for word in words], Span.OUTSIDE] -= _EVIDENCE
    return raised
