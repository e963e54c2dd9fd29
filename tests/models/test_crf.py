from itertools import pairwise, product

import numpy as np
import pytest

from namerec_core.inference.decoding import Decoder
from namerec_core.models.crf import best_path, constrain, forward_backward
from namerec_core.names.labels import Span, span_may_follow
from namerec_core.names.tokens import tokenize

DECODER = Decoder(np.zeros((5, 5)), np.zeros((7, 7)))


def all_paths(emissions, transitions):
    """The probability of every path, by enumeration."""
    weights = {
        path: np.exp(
            emissions[range(len(path)), path].sum() + sum(transitions[step] for step in pairwise((0, *path, 0)))
        )
        for path in product(range(len(transitions)), repeat=len(emissions))
    }
    total = sum(weights.values())
    return {path: weight / total for path, weight in weights.items()}


@pytest.mark.parametrize("seed", range(5))
def test_best_path_and_marginals_equal_those_of_enumeration(seed):
    rng, lengths = np.random.default_rng(seed), np.array([3, 1, 4, 2])
    emissions, transitions = rng.normal(size=(10, 5)) * 2, constrain(rng.normal(size=(5, 5)), span_may_follow)
    runs = [all_paths(run, transitions) for run in np.split(emissions, lengths.cumsum()[:-1])]

    assert best_path(emissions, lengths, transitions).tolist() == [c for run in runs for c in max(run, key=run.get)]
    into, out = forward_backward(emissions, lengths, transitions)
    marginals = [
        [sum(p for path, p in run.items() if path[word] == c) for c in range(5)]
        for run, length in zip(runs, lengths, strict=True)
        for word in range(length)
    ]
    assert np.exp(into + emissions + out) == pytest.approx(np.array(marginals))


def test_confidence_is_the_probability_of_the_whole_name():
    rng = np.random.default_rng(0)
    scores, transitions = rng.normal(size=(4, 5)), rng.normal(size=(5, 5)) / 2
    scores[range(4), [Span.OUTSIDE, Span.BEGIN, Span.INSIDE, Span.END]] += 3
    [[name]] = Decoder(transitions, np.zeros((7, 7))).names([tokenize("by Jo An Doe")], scores, np.zeros((4, 7)))
    paths = all_paths(scores, constrain(transitions, span_may_follow))
    assert name.text == "Jo An Doe"
    assert name.confidence == pytest.approx(sum(p for path, p in paths.items() if path[1:] == (1, 2, 3)), abs=1e-4)


def test_one_spelling_is_split_one_way_on_a_page():
    spans = np.eye(5)[[Span.BEGIN, Span.END] * 2] * 9
    first, last = np.eye(7)[[1, 5]]
    forms = np.array([5 * first, 5 * last, last, first])
    [names] = DECODER.names([tokenize("Li Yang\nLi Yang")], spans, forms)
    assert [(name.first_name, name.last_name) for name in names] == [("Li", "Yang")] * 2
    [[here], [elsewhere]] = DECODER.names([tokenize("Li Yang")] * 2, spans, 3 * forms)
    assert (here.last_name, elsewhere.last_name) == ("Yang", "Li")


def test_a_name_that_is_sure_in_one_place_counts_where_it_stands_alone():
    doubtful = np.log([0.8, 0.01, 0.01, 0.01, 0.17])
    spans = np.array([*np.eye(5)[[Span.BEGIN, Span.END]] * 9, *[doubtful] * 4])
    names, other_page = DECODER.names(
        [tokenize("Ann Rose\nRose\nrose\nLily"), tokenize("Rose")], spans, np.zeros((6, 7))
    )
    assert [name.text for name in names] == ["Ann Rose", "Rose"]
    assert other_page == []


def test_two_words_of_a_sure_name_count_for_more_than_one():
    unlikely = np.array([[5.5, 0, -9, -9, 0], [5.5, -9, -9, 0, 0]])
    spans = np.array([*np.eye(5)[[Span.BEGIN, Span.END]] * 9, *unlikely, *unlikely])
    [names] = DECODER.names([tokenize("Ann Rose\nAnn Rose\nRose Lane")], spans, np.zeros((6, 7)))
    assert [name.start_char for name in names] == [0, 9]


def test_a_word_alone_has_the_part_that_it_has_in_a_whole_name():
    spans, forms = np.eye(5)[[Span.BEGIN, Span.END, Span.SINGLE]] * 9, np.eye(7)[[1, 5, 5]] * 9
    [[_, alone]] = DECODER.names([tokenize("Kim Lee\nKim")], spans, forms)
    assert (alone.first_name, alone.last_name) == ("Kim", None)


@pytest.mark.parametrize(
    ("form_classes", "expected"),
    [([1, 5, 1, 5], [("Ori", "Bar"), ("Noa", "Lev")]), ([5, 5, 1, 3], [("Noa", "Ori Bar")])],
)
def test_the_forms_decide_whether_a_name_goes_on_past_a_comma(form_classes, expected):
    spans = np.array([[0, 9, 0, 0, 0], [0, 0, 9, 7, 0], [0, 7, 9, 0, 0], [0, 0, 0, 9, 0]], float)
    forms = np.eye(7)[form_classes] * 6
    [names] = DECODER.names([tokenize("Ori Bar, Noa Lev")], spans, forms)
    assert [(name.first_name, name.last_name) for name in names] == expected
