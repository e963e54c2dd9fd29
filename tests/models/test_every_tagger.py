import json

import numpy as np
import pytest
import torch

from namerec_core import Recognizer
from namerec_core.errors import UsageError
from namerec_core.inference.bundles import find_bundles, open_bundle
from namerec_core.inference.weights import load_model, save_model
from namerec_core.models.name_model import NameModel
from namerec_core.names.labelling import WordClasses
from namerec_core.names.tokens import tokenize
from tests.support.crawls import publications
from tests.support.tiny_models import tiny_tagger


@pytest.fixture(params=["isbert", "cognn"])
def tagger(request):
    return tiny_tagger(request.param).eval()


@pytest.fixture
def passages(tagger):
    texts = ["Jane Doe", publications(1, 2), "Jane Doe wrote.\n" * 5, publications(2, 1)]
    return [tagger.vocabulary.encode(tokenize(text)) for text in texts]


def scores(tagger, passages):
    output = tagger(passages)
    return torch.cat([output.span, output.form], 1)


def test_gradients_reach_every_weight(tagger, passages):
    n_words = sum(passage.is_word.sum() for passage in passages)
    tagger.loss(passages, WordClasses(np.arange(n_words) % 5, np.arange(n_words) % 7)).backward()
    assert [name for name, weight in tagger.named_parameters() if weight.grad is None or not weight.grad.any()] == []


def test_a_batch_scores_the_same_as_one_by_one(tagger, passages):
    torch.testing.assert_close(scores(tagger, passages), torch.cat([scores(tagger, [one]) for one in passages]))


def test_the_shortcuts_of_inference_score_as_training_does(tagger, passages):
    with torch.inference_mode():
        quick = scores(tagger, passages)
    torch.testing.assert_close(quick, scores(tagger, passages))


def test_a_reloaded_bundle_scores_the_same(tagger, passages, tmp_path):
    save_model(tagger, tmp_path)
    torch.testing.assert_close(
        scores(load_model(open_bundle(tmp_path), NameModel), passages), scores(tagger, passages), atol=0.02, rtol=0
    )


def test_a_bundle_of_a_newer_format_is_refused(tagger, tmp_path):
    save_model(tagger, tmp_path)
    config = tmp_path / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"format": 99}))
    with pytest.raises(UsageError, match="format 99 is newer"):
        Recognizer.load(tmp_path)


@pytest.mark.parametrize("file", ["model.safetensors", "tokenizer.json"])
def test_a_damaged_bundle_is_refused(tagger, tmp_path, file):
    save_model(tagger, tmp_path)
    (tmp_path / file).write_bytes((tmp_path / file).read_bytes()[:200])
    with pytest.raises(UsageError, match="damaged"):
        Recognizer.load(tmp_path)


@pytest.mark.parametrize(("model", "megabytes"), [("ada-isbert", 25), ("cognn", 10)])
def test_a_shipped_bundle_is_small_and_its_card_is_for_its_weights(model, megabytes):
    [bundle] = find_bundles(model)
    assert sum(file.stat().st_size for file in bundle.folder.iterdir()) < megabytes * 1e6
    assert bundle.label in (bundle.folder / "README.md").read_text()
