"""The model that a recipe starts from."""

import torch
from torch import Tensor
from transformers import AutoTokenizer, BertModel
from transformers.utils import logging

from namerec_core.errors import NamerecError, UsageError
from namerec_core.models.bundle import build_tagger
from namerec_core.models.cognn.model import CogNN
from namerec_core.models.inputs import Vocabulary
from namerec_core.models.isbert.model import IsBERT
from namerec_core.models.tagger import Tagger
from namerec_core.training.recipe import Recipe


def initial_tagger(recipe: Recipe) -> Tagger:
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        bert = BertModel.from_pretrained(recipe.pretrained)
        vocabulary = Vocabulary(AutoTokenizer.from_pretrained(recipe.pretrained).backend_tokenizer)
    except OSError as error:
        raise NamerecError(f"{recipe.pretrained}: cannot be loaded: {str(error).splitlines()[0]}") from error

    sizes = {
        "hidden_width": bert.config.hidden_size,
        "intermediate_width": bert.config.intermediate_size,
        "n_heads": bert.config.num_attention_heads,
        "n_layers": bert.config.num_hidden_layers,
    }
    settings = (sizes if recipe.architecture == "isbert" else {}) | recipe.model
    torch.manual_seed(recipe.seed)
    try:
        for stage in recipe.stages:
            build_tagger(recipe.architecture, settings | stage.model, vocabulary)
        tagger = build_tagger(recipe.architecture, settings, vocabulary)
    except (TypeError, ValueError) as error:
        raise UsageError(f"the recipe's model settings are wrong: {error}") from error

    if isinstance(tagger, IsBERT):
        tagger.encoder.start_from(bert)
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
