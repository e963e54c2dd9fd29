"""The pretrained BERT that a recipe starts from."""

from collections.abc import Sequence
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor
from transformers import AutoTokenizer, BertModel
from transformers.utils import logging

from namerec_core.errors import NamerecError
from namerec_core.models.inputs import Vocabulary


def load_bert(name: str | Path) -> tuple[BertModel, Vocabulary]:
    bert, tokenizer = load_encoder(name)
    return bert, Vocabulary(tokenizer)


def load_encoder(name: str | Path) -> tuple[BertModel, Tokenizer]:
    """BERT's network, with a tokenizer of any kind."""
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        return BertModel.from_pretrained(name), AutoTokenizer.from_pretrained(name).backend_tokenizer
    except OSError as error:
        raise NamerecError(f"{name}: cannot be loaded: {str(error).splitlines()[0]}") from error


@torch.inference_mode()
def word_vectors(bert: BertModel, vocabulary: Vocabulary, words: Sequence[str]) -> Tensor:
    """(words, BERT's width): the mean of each word's pieces in the last layer, when it is read alone."""
    tokenizer = vocabulary.tokenizer
    first, last = tokenizer.token_to_id("[CLS]"), tokenizer.token_to_id("[SEP]")
    rows = [[first, *one.ids, last] for one in tokenizer.encode_batch(list(words), add_special_tokens=False)]
    lengths = torch.tensor(list(map(len, rows)))
    vectors = torch.empty(len(words), bert.config.hidden_size)
    for length in lengths.unique():
        for batch in (lengths == length).nonzero().flatten().split(512):
            vectors[batch] = bert(torch.tensor([rows[i] for i in batch])).last_hidden_state[:, 1:-1].mean(1)
    return vectors
