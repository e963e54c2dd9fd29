"""The model that a recipe starts from."""

from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor

from namerec_core.errors import UsageError
from namerec_core.inference.bundles import CONFIG_FILE, MODEL_NAMES, Bundle, find_bundles
from namerec_core.inference.weights import build_tagger, load_tagger
from namerec_core.models.cognn.model import CogNN
from namerec_core.models.isbert.model import IsBERT
from namerec_core.models.tagger import Tagger
from namerec_core.storage.config_files import read_text
from namerec_core.training.bert import copy_weights, load_bert, sizes_of
from namerec_core.training.recipe import Recipe


def starting_bundle(recipe: Recipe) -> Bundle | None:
    """The bundle that the recipe goes on from, unless it starts from a BERT model."""
    if recipe.pretrained not in MODEL_NAMES and not _is_bundle(Path(recipe.pretrained)):
        return None
    bundle = find_bundles(recipe.pretrained)[0]
    if bundle.architecture != recipe.architecture:
        raise UsageError(f"{recipe.pretrained}: its architecture is {bundle.architecture}, not {recipe.architecture}")
    return replace(bundle, settings=bundle.settings | recipe.model)


def _is_bundle(folder: Path) -> bool:
    """A BERT model's folder has files of the same names."""
    return (folder / CONFIG_FILE).is_file() and '"architecture"' in read_text(folder / CONFIG_FILE)


def initial_tagger(recipe: Recipe) -> Tagger:
    bundle = starting_bundle(recipe)
    tagger = load_tagger(bundle) if bundle else _from_bert(recipe)
    pieces = tagger.encoder.pieces if isinstance(tagger, IsBERT) else tagger.get_submodule("pieces")
    pieces.requires_grad_(recipe.train_embeddings)
    return tagger


def _from_bert(recipe: Recipe) -> Tagger:
    bert, vocabulary = load_bert(recipe.pretrained)
    settings = (sizes_of(bert) if recipe.architecture == "isbert" else {}) | recipe.model
    torch.manual_seed(recipe.seed)
    try:
        for stage in recipe.stages:
            build_tagger(recipe.architecture, settings | stage.model, vocabulary)
        tagger = build_tagger(recipe.architecture, settings, vocabulary)
        if isinstance(tagger, IsBERT):
            copy_weights(bert, tagger.encoder)
    except (TypeError, ValueError, RuntimeError) as error:
        raise UsageError(f"the recipe's model settings are wrong: {error}") from error

    if isinstance(tagger, CogNN):
        vectors = bert.embeddings.word_embeddings.weight.detach()
        tagger.pieces.weight.data = principal_components(vectors, tagger.config.piece_width)
    return tagger


def principal_components(vectors: Tensor, width: int) -> Tensor:
    centred = vectors - vectors.mean(0)
    reduced: Tensor = centred @ torch.linalg.eigh(centred.T @ centred).eigenvectors[:, -width:]
    return 0.5 * reduced / reduced.std()
