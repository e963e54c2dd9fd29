"""The word scores of a batch of pages -> their names."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from namerec_core.inference import page_evidence
from namerec_core.inference.form_decoding import FormDecoder
from namerec_core.inference.page_evidence import Words
from namerec_core.models.crf import Floats, Spans, best_spans, constrain, marginals
from namerec_core.models.inputs import Ints, ranges
from namerec_core.names.labelling import name_at
from namerec_core.names.labels import FORMS, PARTS, Span, span_may_follow
from namerec_core.names.name import Name
from namerec_core.names.tokens import Tokens

# A word is settled if OUTSIDE leads every name through it by this much, which leaves only short runs to decode.
_SETTLED_LEAD = 8.0
# Log-odds, chosen on the dev pages: against a comma in a name, and for the parts that one there implies.
_COMMA_COST, _BORDER = 1.0, 5.0
_IS_FIRST, _IS_MIDDLE, _IS_LAST = (np.array([False, *(part == wanted for part, _ in FORMS)]) for wanted in PARTS)


class Decoder:
    """The span classes decide which words are a name; the form classes then give its parts."""

    def __init__(self, span_transitions: Floats, form_transitions: Floats) -> None:
        self._transitions = constrain(span_transitions, span_may_follow)
        self._form_decoder = FormDecoder(form_transitions)

    def names(
        self,
        pages: Sequence[Tokens],
        span_scores: Floats,
        form_scores: Floats,
        models: NDArray[np.object_] | None = None,
    ) -> list[list[Name]]:
        """The scores are (words, classes), for the words of all pages end to end. `models` says who read each."""
        names: list[list[Name]] = [[] for _ in pages]
        if not len(span_scores):
            return names
        words = Words(pages)
        span_scores = _with_comma_evidence(words, span_scores, form_scores)
        spans = self._spans(span_scores, words.joinable)
        in_reach = np.flatnonzero(_leads(span_scores).min(0) < _SETTLED_LEAD + page_evidence.MAX_EVIDENCE)
        spans = self._spans(page_evidence.with_known_words(words, span_scores, spans, in_reach), words.joinable)
        form_scores = page_evidence.pooled(words, _with_inverted_names(words, form_scores, spans), spans)
        forms = self._form_decoder.forms(form_scores, spans.lengths)
        forms = page_evidence.with_lone_words_as_in_whole_names(words, forms, spans)
        for page, first_word, form, confidence, model in zip(
            words.page[spans.firsts].tolist(),
            words.number_in_page[spans.firsts].tolist(),
            forms,
            spans.probabilities.clip(max=1).round(4).tolist(),
            [None] * len(forms) if models is None else models[spans.firsts].tolist(),
            strict=True,
        ):
            names[page].append(name_at(pages[page], first_word, form, confidence, model))
        return names

    def sureness(self, pages: Sequence[Tokens], span_scores: Floats, form_scores: Floats) -> tuple[Floats, Floats]:
        """For each word the probability of its likeliest span class, and of its likeliest form if it is in a name."""
        of_span, of_form = np.ones(len(span_scores)), np.ones(len(span_scores))
        if len(span_scores):
            all_words = Words(pages)
            span_scores = _with_comma_evidence(all_words, span_scores, form_scores)
            words, lengths = _unsettled_runs(span_scores, all_words.joinable)
            probabilities = marginals(span_scores[words], lengths, self._transitions)
            of_span[words], classes = probabilities.max(1), probabilities.argmax(1)
            named, classes = words[classes != Span.OUTSIDE], classes[classes != Span.OUTSIDE]
            opens = (np.diff(named, prepend=-2) > 1) | np.isin(classes, (Span.BEGIN, Span.SINGLE))
            of_form[named] = self._form_decoder.sureness(form_scores[named], _lengths(opens))
        return of_span, of_form

    def _spans(self, scores: Floats, joinable: NDArray[np.bool_]) -> Spans:
        words, lengths = _unsettled_runs(scores, joinable)
        spans = best_spans(scores[words], lengths, self._transitions, np.array(list(Span)))
        return spans._replace(firsts=words[spans.firsts])


def _unsettled_runs(scores: Floats, joinable: NDArray[np.bool_]) -> tuple[Ints, Ints]:
    """The words that may be in a name, and the length of each run of them."""
    words = np.flatnonzero(_lead_with_neighbours(scores) < _SETTLED_LEAD)
    return words, _lengths((np.diff(words, prepend=-2) > 1) | ~joinable[words])


def _lengths(opens_run: NDArray[np.bool_]) -> Ints:
    return np.diff(np.flatnonzero(opens_run), append=len(opens_run))


def _leads(scores: Floats) -> Floats:
    """(4, words): how far OUTSIDE is ahead of each other span class."""
    by_class = np.ascontiguousarray(scores.T)
    leads: Floats = by_class[Span.OUTSIDE] - by_class[1:]
    return leads


def _lead_with_neighbours(scores: Floats) -> Floats:
    """A CRF leaves INSIDE likely for any word, and relies on the words around it to rule a name out."""
    begin, inside, end, single = _leads(scores)
    before, after = np.roll(np.minimum(begin, inside), 1).clip(0), np.roll(np.minimum(inside, end), -1).clip(0)
    lead: Floats = np.minimum.reduce([single, begin + after, before + end, before + inside + after])
    return lead


def _with_comma_evidence(words: Words, scores: Floats, form_scores: Floats) -> Floats:
    """A name with a comma has only last names before it, and none after it. So the forms have a say in its span."""

    def log_share(part: NDArray[np.bool_], at: Ints) -> Floats:
        rows = form_scores.take(at, 0, mode="clip")
        share: Floats = np.logaddexp.reduce(rows[:, part], 1) - np.logaddexp.reduce(rows[:, 1:], 1)
        return share

    after, weighed = np.flatnonzero(words.follows_comma), scores.copy()
    is_border = log_share(_IS_LAST, after - 1) + log_share(_IS_FIRST, after) - _COMMA_COST
    weighed[after[:, None], [Span.INSIDE, Span.END]] += is_border[:, None]
    weighed[after - 1, Span.INSIDE] += log_share(_IS_LAST, after - 2)
    weighed[after, Span.INSIDE] += log_share(_IS_FIRST | _IS_MIDDLE, after + 1)
    return weighed


def _with_inverted_names(words: Words, scores: Floats, spans: Spans) -> Floats:
    """Where a name does have a comma, that is the border between those two parts."""
    inside = ranges(spans.firsts + 1, spans.lengths - 1)
    after = inside[words.follows_comma[inside]]
    raised = scores.copy()
    raised[after - 1] += _BORDER * _IS_LAST
    raised[after] += _BORDER * _IS_FIRST
    return raised
