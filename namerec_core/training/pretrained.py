"""The model that a recipe starts from."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import torch

from namerec_core.errors import UsageError
from namerec_core.inference.bundles import CONFIG_FILE, MODEL_NAMES, Bundle, find_bundle
from namerec_core.inference.weights import load_model
from namerec_core.models.architectures import ARCHITECTURES
from namerec_core.models.tagger import Tagger
from namerec_core.storage.config_files import read_text
from namerec_core.training.bert import load_encoder
from namerec_core.training.recipe import Recipe


def starting_bundle(recipe: Recipe) -> Bundle | None:
    """The bundle that the recipe goes on from, unless it starts from a BERT model."""
    if recipe.pretrained not in MODEL_NAMES and not _is_bundle(Path(recipe.pretrained)):
        return None
    bundle = find_bundle(recipe.pretrained)
    if bundle.architecture != recipe.architecture:
        raise UsageError(f"{recipe.pretrained}: its architecture is {bundle.architecture}, not {recipe.architecture}")
    return replace(bundle, settings=bundle.settings | recipe.model)


def _is_bundle(folder: Path) -> bool:
    """A BERT model's folder has files of the same names."""
    return (folder / CONFIG_FILE).is_file() and '"architecture"' in read_text(folder / CONFIG_FILE)


def initial_tagger(recipe: Recipe) -> Tagger:
    bundle = starting_bundle(recipe)
    return load_model(bundle, Tagger) if bundle else _from_bert(recipe)


def _from_bert(recipe: Recipe) -> Tagger:
    network = ARCHITECTURES[recipe.architecture].network
    assert issubclass(network, Tagger)
    bert, tokenizer = load_encoder(recipe.pretrained)
    torch.manual_seed(recipe.seed)
    with checking_settings():
        tagger = network.from_bert(bert, recipe.model, tokenizer)
        for stage in recipe.stages:
            replace(tagger.config, **stage.model)
    return tagger


@contextmanager
def checking_settings() -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError, RuntimeError) as error:
        raise UsageError(f"the recipe's model settings are wrong: {error}") from error
