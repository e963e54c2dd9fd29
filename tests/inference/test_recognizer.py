import json
import shutil

import pytest
import torch

from namerec_core import Recognizer
from namerec_core.errors import NamerecError, UsageError
from namerec_core.inference import panel
from namerec_core.inference.bundles import find_bundle
from namerec_core.models.isbert.model import IsBERT
from tests.support.crawls import publications, write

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


@pytest.fixture(scope="module")
def unscouted(tmp_path_factory):
    """`auto` with a user's IsBERT, which reads every word. So the size of its batches is known."""
    return Recognizer.load(shutil.copytree(find_bundle("ada-isbert").folder, tmp_path_factory.mktemp("own") / "mine"))


@pytest.mark.parametrize("model", ["ada-isbert", "isbert", "cognn", "multilingual"])
def test_each_model_gives_the_parts_of_names_and_says_who_it_is(model):
    [names] = Recognizer.load(model).recognize([CITATION])
    assert [(n.text, n.first_name, n.middle_name, n.last_name) for n in names] == [
        ("Doe J", "J", None, "Doe"),
        ("van Laar JM", "J", "M", "van Laar"),
    ]
    assert models_of(names) == {model}


@pytest.mark.parametrize("model", ["auto", "ada-isbert", "cognn"])
def test_names_do_not_depend_on_the_pages_batched_with_them(model):
    texts = [publications(seed, n_papers) for seed, n_papers in enumerate([1, 30, 4, 0, 120, 9])]
    recognizer = Recognizer.load(model, "cpu", precision="float32")
    alone = [recognizer.recognize([text])[0] for text in texts]
    for together in (recognizer.recognize(texts), recognizer.recognize(texts[::-1])[::-1]):
        assert list(map(spans, together)) == list(map(spans, alone))
        for ours, theirs in zip(together, alone, strict=True):
            assert [n.confidence for n in ours] == pytest.approx([n.confidence for n in theirs], abs=2e-4)


@pytest.mark.parametrize("model", ["ada-isbert", "cognn"])
@pytest.mark.parametrize("batch_tokens", [100, 50_000])
def test_half_precision_gives_the_names_of_float32(model, batch_tokens, monkeypatch):
    texts = [publications(seed, n_papers) for seed, n_papers in enumerate([1, 12, 4, 0, 9])]
    exact = Recognizer.load(model, "cpu", precision="float32").recognize(texts)
    monkeypatch.setattr("namerec_core.inference.devices.has_fast_bfloat16", lambda _: True)
    fast = Recognizer.load(model, "cpu", batch_tokens=batch_tokens).recognize(texts)
    assert list(map(spans, fast)) == list(map(spans, exact))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I brought Rose a rose and a jacket to Jack.", ["Rose", "Jack"]),
        ("Ronald O. Perelman Department of Emergency Medicine", []),
    ],
)
def test_the_papers_examples_come_out_right(recognizer, text, expected):
    assert [name.text for name in recognizer.recognize([text])[0]] == expected


def test_names_in_cyrillic_or_copied_from_a_pdf_are_whole(recognizer):
    cyrillic, copied = recognizer.recognize(
        ["Смирнова Анна Сергеевна, доцент", "J. Kwapie´n and H. -K. Hwang, Nature."]
    )
    assert [(name.first_name, name.last_name) for name in cyrillic] == [("Анна", "Смирнова")]
    assert [(name.text, name.name_key) for name in copied] == [
        ("J. Kwapie´n", "kwapien j"),
        ("H. -K. Hwang", "hwang h"),
    ]


def test_a_long_page_is_read_to_its_end(recognizer):
    text = publications(0, 400)
    [names] = recognizer.recognize([text])
    assert len(names) == 3 * 400
    assert all(text[name.start_char : name.end_char] == name.text for name in names)


def test_texts_without_words_have_no_names(recognizer):
    assert recognizer.recognize(["", " \n", "12 + 3", "\ud800"]) == [[], [], [], []]
    assert recognizer.recognize([]) == []


def test_auto_gives_isbert_only_what_cognn_is_unsure_of(recognizer, monkeypatch):
    forward, n_read = IsBERT.forward, []
    monkeypatch.setattr(
        IsBERT, "forward", lambda x, passages: n_read.extend(map(len, passages)) or forward(x, passages)
    )
    plain = "The seminar meets every week, and is open to all students of the department.\n" * 50
    text = f"Dr. Jane Miller teaches physics.\n{plain}I brought Rose a rose and a jacket to Jack."
    [[sure, less_sure, _]] = Recognizer.load("cognn", "cpu").recognize([text])
    between = (sure.confidence + less_sure.confidence) / 2
    monkeypatch.setattr(panel, "_OF_MAIN", panel._OF_MAIN._replace(sure_of_span=between))
    [names] = recognizer.recognize([text])
    assert [(name.text, name.model.partition("@")[0]) for name in names][:2] == [
        ("Jane Miller", "cognn"),
        ("Rose", "ada-isbert"),
    ]
    assert 0 < sum(n_read) < 50


def test_a_batch_without_memory_is_halved_until_only_the_large_page_falls_back(unscouted, memory_for):
    memory_for(200)
    recognitions = list(unscouted.attempt([publications(seed, n) for seed, n in enumerate([5, 5, 20, 5])]))
    assert [recognition.problem for recognition in recognitions] == [None, None, "out_of_memory", None]
    assert [models_of(recognition.names) for recognition in recognitions] == [{"ada-isbert"}] * 2 + [
        {"cognn"},
        {"ada-isbert"},
    ]


def test_a_long_page_is_tried_in_smaller_batches_before_it_falls_back(unscouted, memory_for):
    memory_for(2100)
    assert models_of(unscouted.recognize([publications(0, 200)])[0]) == {"ada-isbert"}


def test_a_page_over_the_token_budget_goes_to_cognn():
    short, long = Recognizer.load(token_budget=100).attempt([CITATION, publications(0, 10)])
    assert (short.status, long.status, long.problem) == ("ok", "fallback", "too_long")
    assert models_of(long.names) == {"cognn"}


@pytest.fixture
def short_stretches(monkeypatch):
    monkeypatch.setattr("namerec_core.inference.stream._STRETCH_CHARACTERS", 1000)


def test_a_page_read_in_stretches_gives_the_names_of_the_whole(unscouted, request, memory_for):
    texts = [CITATION, publications(0, 60), publications(1, 40), CITATION]
    whole = unscouted.recognize(texts)
    request.getfixturevalue("short_stretches")
    memory_for(1000)  # too little for a whole page
    in_stretches = unscouted.recognize(texts)
    assert list(map(spans, in_stretches)) == list(map(spans, whole))
    assert [models_of(names) for names in in_stretches] == [{"ada-isbert"}] * 4


def test_the_token_budget_counts_all_stretches_of_a_page(short_stretches):
    [recognition] = Recognizer.load(token_budget=1000).attempt([publications(0, 60)])
    assert (recognition.problem, models_of(recognition.names), len(recognition.names)) == (
        "too_long",
        {"cognn"},
        3 * 60,
    )


def test_a_page_falls_back_as_a_whole_when_one_stretch_has_no_memory(unscouted, short_stretches, memory_for):
    memory_for(200)
    [recognition] = unscouted.attempt([f"{CITATION}\n{' ' * 990}{publications(0, 30)}"])
    assert (recognition.problem, models_of(recognition.names), len(recognition.names)) == (
        "out_of_memory",
        {"cognn"},
        2 + 3 * 30,
    )


def test_a_model_asked_for_by_name_never_falls_back(memory_for):
    memory_for(0)
    with pytest.raises(NamerecError, match=r"text 0: .* out of memory"):
        Recognizer.load("ada-isbert").recognize([CITATION])


def test_mistakes_in_a_call_are_explained(recognizer):
    with pytest.raises(TypeError, match="list of texts"):
        recognizer.recognize(CITATION)
    with pytest.raises(UsageError, match="unknown model"):
        Recognizer.load("bert")
    with pytest.raises(UsageError, match="unknown precision"):
        Recognizer.load(precision="int4")
    with pytest.raises(UsageError, match="no such GPU"):
        Recognizer.load(device="cuda:99")


@pytest.mark.parametrize("invisible", ["\u200b", "\u00ad", "\u2060", "\ufeff", "\u200e"])
def test_a_character_without_width_does_not_part_a_surname(recognizer, invisible):
    [[name]] = recognizer.recognize([f"The group is led by Professor François Lef{invisible}èvre."])
    assert (name.last_name, name.name_key) == ("Lefèvre", "lefevre f")


@pytest.mark.parametrize(("copied", "other"), [("cognn", "lattice"), ("lattice", "cognn")])
def test_a_users_bundle_takes_the_place_of_one_model_and_the_rest_of_auto_stays(tmp_path, copied, other):
    mine = tmp_path / "mine"
    shutil.copytree(find_bundle(copied).folder, mine)
    write(mine / "config.json", (mine / "config.json").read_text() + "\n")  # which gives it another version
    [names] = Recognizer.load(mine).recognize(["张伟 (Wei Zhang)"])
    assert {name.model for name in names} == {find_bundle(mine).label, find_bundle(other).label}


def test_a_users_bundle_keeps_the_fallback(tmp_path):
    mine = shutil.copytree(find_bundle("ada-isbert").folder, tmp_path / "mine")
    [long] = Recognizer.load(mine, token_budget=100).attempt([publications(0, 10)])
    assert (long.status, models_of(long.names)) == ("fallback", {"cognn"})


def test_a_bundle_that_the_release_fine_tuned_gives_the_names_that_it_gave(released):
    then = json.loads((released / "bundle-names.json").read_text())
    [names] = Recognizer.load(released / "bundle", precision="float32").recognize([then["text"]])
    assert [name.as_dict() for name in names] == [
        name | {"confidence": pytest.approx(name["confidence"], abs=2e-4)} for name in then["names"]
    ]
    assert [name.text for name in names] == ["Jane Doe", "Jane Roe"]
