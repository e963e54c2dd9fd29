import pytest
import torch

from namerec_core import Recognizer
from namerec_core.errors import NamerecError, UsageError
from namerec_core.models.isbert.model import IsBERT
from tests.support.crawls import publications

CITATION = "Doe J, van Laar JM. A title."


def spans(names):
    return [(name.start_char, name.end_char, name.form) for name in names]


def models_of(names):
    return {name.model.partition("@")[0] for name in names}


@pytest.fixture
def memory_for(monkeypatch):
    """Makes IsBERT ask for more memory than there is when a batch has too many word pieces."""

    def limit(n_pieces):
        forward = IsBERT.forward

        def hungry(self, passages):
            torch.empty(1 << 55 if sum(map(len, passages)) > n_pieces else 0)
            return forward(self, passages)

        monkeypatch.setattr(IsBERT, "forward", hungry)

    return limit


@pytest.mark.parametrize("model", ["ada-isbert", "isbert", "cognn"])
def test_each_model_gives_the_parts_of_names_and_says_who_it_is(model):
    [names] = Recognizer.load(model).recognize([CITATION])
    assert [(n.text, n.first_name, n.middle_name, n.last_name) for n in names] == [
        ("Doe J", "J", None, "Doe"),
        ("van Laar JM", "J", "M", "van Laar"),
    ]
    assert models_of(names) == {model}


@pytest.mark.parametrize("model", ["ada-isbert", "cognn"])
def test_names_do_not_depend_on_the_pages_batched_with_them(model):
    texts = [publications(seed, n_papers) for seed, n_papers in enumerate([1, 30, 4, 0, 120, 9])]
    recognizer = Recognizer.load(model, "cpu")
    alone = [recognizer.recognize([text])[0] for text in texts]
    for together in (recognizer.recognize(texts), recognizer.recognize(texts[::-1])[::-1]):
        assert list(map(spans, together)) == list(map(spans, alone))
        for ours, theirs in zip(together, alone, strict=True):
            assert [n.confidence for n in ours] == pytest.approx([n.confidence for n in theirs], abs=2e-4)


def test_a_long_page_is_read_to_its_end(recognizer):
    text = publications(0, 400)
    [names] = recognizer.recognize([text])
    assert len(names) == 3 * 400
    assert all(text[name.start_char : name.end_char] == name.text for name in names)


def test_texts_without_words_have_no_names(recognizer):
    assert recognizer.recognize(["", " \n", "12 + 3", "\ud800"]) == [[], [], [], []]
    assert recognizer.recognize([]) == []


def test_a_batch_without_memory_is_halved_until_only_the_large_page_falls_back(recognizer, memory_for):
    memory_for(200)
    readings = list(recognizer.read([publications(seed, n) for seed, n in enumerate([5, 5, 20, 5])]))
    assert [reading.problem for reading in readings] == [None, None, "out_of_memory", None]
    assert [models_of(reading.names) for reading in readings] == [{"ada-isbert"}] * 2 + [{"cognn"}, {"ada-isbert"}]


def test_a_long_page_is_tried_in_smaller_batches_before_it_falls_back(recognizer, memory_for):
    memory_for(2100)
    assert models_of(recognizer.recognize([publications(0, 200)])[0]) == {"ada-isbert"}


def test_a_page_over_the_token_budget_goes_to_cognn():
    short, long = Recognizer.load(token_budget=100).read([CITATION, publications(0, 10)])
    assert (short.status, long.status, long.problem) == ("ok", "fallback", "too_long")
    assert models_of(long.names) == {"cognn"}


def test_a_model_asked_for_by_name_never_falls_back(memory_for):
    memory_for(0)
    with pytest.raises(NamerecError, match=r"text 0: .* out of memory"):
        Recognizer.load("ada-isbert").recognize([CITATION])


def test_mistakes_in_a_call_are_explained(recognizer):
    with pytest.raises(TypeError, match="list of texts"):
        recognizer.recognize(CITATION)
    with pytest.raises(UsageError, match="unknown model"):
        Recognizer.load("bert")
    with pytest.raises(UsageError, match="no such GPU"):
        Recognizer.load(device="cuda:99")
