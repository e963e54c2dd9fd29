import numpy as np
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.plain_lattice import plain_emissions
from namerec_core.inference.bundles import open_bundle
from namerec_core.inference.weights import load_model, save_model
from namerec_core.models.lattice.config import LatticeConfig
from namerec_core.models.lattice.lexicon import Lexicon
from namerec_core.models.lattice.model import Lattice
from namerec_core.models.name_model import NameModel
from namerec_core.names.entities import Entity, EntitySentence

CHARACTERS = "南京市长江大桥"
WORDS = ["南京", "南京市", "市长", "长江", "长江大桥", "大桥", "江大桥", "桥桥", "桥桥桥", "南京市长江大"]
SENTENCES = st.lists(
    st.lists(st.sampled_from([*WORDS, *CHARACTERS, "?"]), min_size=1, max_size=5).map("".join), min_size=1
)


def tiny_lattice(words=WORDS, **changes):
    torch.manual_seed(0)
    sizes = {"character_width": 6, "word_width": 4, "hidden_width": 5, "n_word_vectors": 4, "dropout": 0} | changes
    lexicon = Lexicon(CHARACTERS, {"長": "长", "橋": "桥"}, words, [len(word) for word in words])
    lattice = Lattice(LatticeConfig(entity_types=["LOC", "PER"], **sizes), lexicon)
    for weight in lattice.parameters():
        torch.nn.init.normal_(weight, std=0.5)
    return lattice.eval()


@given(SENTENCES)
def test_the_lexicon_finds_every_word_and_none_across_sentences(sentences):
    lexicon, text = tiny_lattice().lexicon, "".join(sentences)
    lengths = np.array(list(map(len, sentences)))
    found = lexicon.match(lexicon.encode(text.replace("长", "長")), lengths)
    expected = [
        (offset + start, len(word), number)
        for sentence, offset in zip(sentences, lengths.cumsum() - lengths, strict=True)
        for start in range(len(sentence))
        for number, word in enumerate(WORDS)
        if sentence.startswith(word, start)
    ]
    assert sorted(zip(*found, strict=True)) == sorted(expected)


@settings(max_examples=40)
@given(SENTENCES)
def test_a_batch_equals_a_plain_loop_over_the_posters_equations(sentences):
    lattice = tiny_lattice(n_bigram_buckets=11)
    plain = torch.cat([plain_emissions(lattice, sentence) for sentence in sentences])
    torch.testing.assert_close(lattice(sentences), plain)


def test_with_an_empty_lexicon_it_is_a_character_lstm_with_coupled_gates():
    lattice, sentence = tiny_lattice(words=[]), "南京市长江大桥"
    reference = torch.nn.LSTM(6, 5, bidirectional=True)

    def coupled(weight):
        i, o, candidate = weight[:15].chunk(3)
        return torch.cat([i, -i, candidate, o])  # 1 - sigmoid(i) is sigmoid(-i)

    for way, suffix in enumerate(("l0", "l0_reverse")):
        getattr(reference, f"weight_ih_{suffix}").data = coupled(lattice.lstm.characters[way].weight)
        getattr(reference, f"bias_ih_{suffix}").data = coupled(lattice.lstm.characters[way].bias)
        getattr(reference, f"weight_hh_{suffix}").data = coupled(lattice.lstm.recurrent[way].T)
        getattr(reference, f"bias_hh_{suffix}").data.zero_()
    torch.testing.assert_close(lattice([sentence]), lattice.output(reference(lattice.embed([sentence])[0])[0]))


def test_gradients_reach_every_weight():
    lattice = tiny_lattice(n_bigram_buckets=11, side_types=["JOB"]).train()
    entities = [Entity(0, 2, "LOC"), Entity(2, 4, "JOB"), Entity(4, 7, "PER")]
    lattice.loss([EntitySentence("南京市长江大桥", entities)]).backward()
    assert [name for name, weight in lattice.named_parameters() if not weight.grad.any()] == []


def test_a_sentence_without_side_types_teaches_nothing_about_them():
    lattice = tiny_lattice(side_types=["JOB"]).train()
    lattice.loss([EntitySentence("南京市长江大桥", [Entity(4, 7, "PER")])]).backward()
    assert not lattice.side_output.weight.grad.any()


def test_characters_are_hidden_in_training_only():
    lattice = tiny_lattice(character_dropout=1.0)
    assert lattice.embed(["南京"])[0].all()
    assert not lattice.train().embed(["南京"])[0].any()


def test_an_entitys_probability_is_what_training_maximises():
    lattice, truth = tiny_lattice(), EntitySentence("南京市", [Entity(0, 3, "LOC")])
    optimizer = torch.optim.Adam(lattice.parameters(), 0.05)
    while (likelihood := (-3 * lattice.loss([truth])).exp()) < 0.97:
        optimizer.zero_grad()
        (-likelihood.log()).backward()
        optimizer.step()
    [[found]] = lattice.entities([truth.text])
    assert found[:3] == (0, 3, "LOC")
    # Decoding leaves out the illegal paths, so the legal ones can only gain.
    assert likelihood.item() - 1e-5 <= found.probability <= 1


def test_a_reloaded_bundle_predicts_the_same(tmp_path):
    lattice = tiny_lattice()
    save_model(lattice, tmp_path)
    assert load_model(open_bundle(tmp_path), NameModel)(["南京市長江大橋"]).equal(lattice(["南京市长江大桥"]))
