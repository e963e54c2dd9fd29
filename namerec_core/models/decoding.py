"""A page's word scores -> its names."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from namerec_core.models.crf import Floats, best_path, constrain, forward_backward
from namerec_core.models.inputs import Ints
from namerec_core.names.labelling import name_at
from namerec_core.names.labels import Span, form_may_follow, span_may_follow
from namerec_core.names.name import Name
from namerec_core.names.tokens import Tokens

# A word whose OUTSIDE score leads by this much is settled, which leaves only short runs to decode.
_SETTLED_LEAD = 12.0


@dataclass(frozen=True)
class _Spans:
    firsts: Ints
    lengths: Ints
    probabilities: Floats


class Decoder:
    """The span classes decide which words are a name; the form classes then give its parts."""

    def __init__(self, span_transitions: Floats, form_transitions: Floats, *, model: str | None) -> None:
        self._span_transitions = constrain(span_transitions, span_may_follow)
        self._form_transitions = constrain(form_transitions, form_may_follow)
        self._model = model

    def names(self, tokens: Tokens, span_scores: Floats, form_scores: Floats) -> list[Name]:
        spans = self._spans(tokens, span_scores)
        forms = self._forms(tokens, spans, form_scores)
        return [
            name_at(tokens, first, name_forms, round(min(1.0, probability), 4), self._model)
            for first, name_forms, probability in zip(
                spans.firsts.tolist(), forms, spans.probabilities.tolist(), strict=True
            )
        ]

    def _spans(self, tokens: Tokens, scores: Floats) -> _Spans:
        words = np.flatnonzero(scores[:, 0] - scores[:, 1:].max(1) < _SETTLED_LEAD)
        opens_run = (np.diff(words, prepend=-2) > 1) | ~tokens.joinable[words]
        lengths = np.diff(np.flatnonzero(opens_run), append=len(words))
        scores, transitions = scores[words], self._span_transitions

        path = best_path(scores, lengths, transitions)
        firsts = np.flatnonzero((path == Span.BEGIN) | (path == Span.SINGLE))
        lasts = np.flatnonzero((path == Span.END) | (path == Span.SINGLE))

        # The probability of a name is the weight of all paths that give its words these classes.
        into, out = forward_backward(scores, lengths, transitions)
        own = scores[np.arange(len(path)), path]
        along = (own + np.where(opens_run, 0, transitions[np.roll(path, 1), path])).cumsum()
        weights = into[firsts, path[firsts]] + own[firsts] + along[lasts] - along[firsts] + out[lasts, path[lasts]]
        return _Spans(words[firsts], lasts - firsts + 1, np.exp(weights))

    def _forms(self, tokens: Tokens, spans: _Spans, scores: Floats) -> list[list[int]]:
        """One spelling is split one way on a page: its mentions pool their scores."""
        alike = defaultdict(list)
        spellings = []
        for first, length in zip(spans.firsts.tolist(), spans.lengths.tolist(), strict=True):
            start, end = tokens.starts[tokens.words[first]], tokens.ends[tokens.words[first + length - 1]]
            spellings.append(tokens.text[start:end])
            alike[spellings[-1], length].append(first)
        if not alike:
            return []
        lengths = np.array([length for _, length in alike])
        pooled = np.concatenate(
            [scores[np.add.outer(firsts, np.arange(length))].mean(0) for (_, length), firsts in alike.items()]
        )
        pooled[:, 0] = -np.inf
        path = best_path(pooled, lengths, self._form_transitions)
        forms = dict(zip(alike, np.split(path, lengths.cumsum()[:-1]), strict=True))
        return [forms[key].tolist() for key in zip(spellings, spans.lengths.tolist(), strict=True)]
