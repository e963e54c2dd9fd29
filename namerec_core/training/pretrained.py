"""The model that a recipe starts from."""

import torch
from torch import Tensor

from namerec_core.errors import UsageError
from namerec_core.models.bundle import build_tagger
from namerec_core.models.cognn.model import CogNN
from namerec_core.models.isbert.model import IsBERT
from namerec_core.models.tagger import Tagger
from namerec_core.training.bert import copy_weights, load_bert, sizes_of
from namerec_core.training.recipe import Recipe


def initial_tagger(recipe: Recipe) -> Tagger:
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

    if isinstance(tagger, IsBERT):
        tagger.encoder.pieces.requires_grad_(recipe.train_embeddings)
    elif isinstance(tagger, CogNN):
        vectors = bert.embeddings.word_embeddings.weight.detach()
        tagger.pieces.weight.data = _principal_components(vectors, tagger.config.piece_width)
        tagger.pieces.requires_grad_(recipe.train_embeddings)
    return tagger


def _principal_components(vectors: Tensor, width: int) -> Tensor:
    centred = vectors - vectors.mean(0)
    reduced: Tensor = centred @ torch.linalg.eigh(centred.T @ centred).eigenvectors[:, -width:]
    return 0.5 * reduced / reduced.std()
