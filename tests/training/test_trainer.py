from random import Random

import pytest
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

from namerec_core import Recognizer
from namerec_core.cli.main import main
from namerec_core.inference.bundles import find_bundle
from namerec_core.inference.weights import load_model
from namerec_core.models.tagger import Tagger
from namerec_core.names.finegrained import format_annotation
from namerec_core.training.corpora.bibliographies import Person
from namerec_core.training.synthetic.writing import NameStyle, Writer
from namerec_core.training.trainer import Trainer
from tests.support.crawls import write
from tests.support.tiny_models import tiny_vocabulary

MODELS = {"isbert": "chunk_size = 17\ndropout = 0.1", "cognn": "piece_width = 16\nhidden_width = 16"}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder, rng, vocabulary = tmp_path_factory.mktemp("data"), Random(0), tiny_vocabulary()
    config = BertConfig(
        vocab_size=vocabulary.size, hidden_size=32, intermediate_size=64, num_attention_heads=2, num_hidden_layers=2
    )
    BertModel(config).save_pretrained(folder / "bert")
    PreTrainedTokenizerFast(tokenizer_object=vocabulary.tokenizer).save_pretrained(folder / "bert")
    for number in range(12):
        writer = Writer()
        for _ in range(8):
            writer.write(NameStyle().write(Person(("Jane",), (rng.choice(["Doe", "Roe"]),))), " wrote a b.\n")
        write(folder / f"pages/{number}.txt", writer.finish().text)
        write(folder / f"pages/{number}.json", format_annotation(writer.finish(), filename=str(number)))
    return folder


def train(data, out, architecture="isbert", stage="epochs = 3"):
    recipe = (
        f'architecture = "{architecture}"\npretrained = "{data / "bert"}"\ntrain = "pages"\ndev = "pages"\n'
        f"[model]\n{MODELS[architecture]}\n"
        f"[[stages]]\nlearning_rate = 0.01\npassage_tokens = 40\nbatch_tokens = 80\n{stage}"
    )
    return main(["train", str(write(out.with_suffix(".toml"), recipe)), "--data", str(data), "--out", str(out)])


def interrupt_after(n_steps, monkeypatch):
    step, steps = Trainer._step, iter(range(n_steps))

    def counted(*arguments):
        if next(steps, None) is None:
            raise KeyboardInterrupt
        return step(*arguments)

    monkeypatch.setattr(Trainer, "_step", counted)
    monkeypatch.setattr("namerec_core.training.trainer._CHECKPOINT_SECONDS", 0)


@pytest.mark.parametrize("architecture", MODELS)
def test_training_gives_a_bundle_that_has_learned_the_pages(data, tmp_path, capsys, architecture):
    assert train(data, tmp_path / "bundle", architecture) == 0
    [[name]] = Recognizer.load(tmp_path / "bundle").recognize(["Jane Roe wrote a b.\n"])
    assert (name.first_name, name.last_name) == ("Jane", "Roe")
    assert name.model in (tmp_path / "bundle/README.md").read_text()

    capsys.readouterr()
    assert main(["evaluate", str(data / "pages"), "--model", str(tmp_path / "bundle")]) == 0
    assert ["parts", "100.00", "100.00", "100.00"] in map(str.split, capsys.readouterr().out.splitlines())


def test_an_interrupted_training_resumes_to_the_very_same_weights(data, tmp_path, monkeypatch, capsys):
    train(data, tmp_path / "whole")
    with monkeypatch.context() as patch:
        interrupt_after(5, patch)
        assert train(data, tmp_path / "resumed") == 130
    assert train(data, tmp_path / "resumed", stage="epochs = 4") == 2
    assert "from another recipe" in capsys.readouterr().err
    assert train(data, tmp_path / "resumed") == 0
    assert "resuming" in capsys.readouterr().out
    assert (tmp_path / "resumed/model.safetensors").read_bytes() == (tmp_path / "whole/model.safetensors").read_bytes()


def test_fine_tuning_keeps_changes_that_are_smaller_than_a_step_of_int8(data, tmp_path):
    recipe = (
        'architecture = "cognn"\npretrained = "cognn"\ntrain = "pages"\n[[stages]]\nepochs = 1\nlearning_rate = 1e-6'
    )
    assert main(["train", str(write(tmp_path / "r.toml", recipe)), "--data", str(data), "--out", str(tmp_path)]) == 0
    shipped, tuned = (load_model(find_bundle(model), Tagger).token_network.lstm for model in ("cognn", tmp_path))
    for before, after in zip(shipped.parameters(), tuned.parameters(), strict=True):
        assert 0 < (after - before).abs().median() < 1e-5


def test_training_stops_early_when_the_dev_score_stalls(data, tmp_path, capsys):
    assert train(data, tmp_path / "bundle", stage="epochs = 40\npatience = 2") == 0
    assert 3 <= capsys.readouterr().out.count("dev F1") < 10


def test_a_stage_that_keeps_its_last_weights_runs_to_its_end(data, tmp_path, capsys):
    assert train(data, tmp_path / "bundle", stage='epochs = 6\npatience = 1\nkeep = "last"') == 0
    assert capsys.readouterr().out.count("dev F1") == 6


@pytest.mark.parametrize(
    ("stage", "message"),
    [
        ("epochs = 1\nepoch = 2", "stages.0.epoch: unknown key"),
        ("epochs = 1\nmodel = { hops = 1 }", "'hops'"),
        ("epochs = 1\nextra = { taught = 1 }", "needs `teacher` and `unlabelled`"),
    ],
)
def test_a_mistake_in_a_recipe_is_named_before_training(data, tmp_path, capsys, stage, message):
    assert train(data, tmp_path / "bundle", stage=stage) == 2
    assert message in capsys.readouterr().err
