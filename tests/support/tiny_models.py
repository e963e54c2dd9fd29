import string

import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from namerec_core.models.architectures import ARCHITECTURES
from namerec_core.models.inputs import Vocabulary

TINY = {
    "isbert": {
        "hidden_width": 32,
        "intermediate_width": 64,
        "n_heads": 2,
        "head_width": 16,
        "n_layers": 2,
        "chunk_size": 17,
        "overlap": 0.25,
    },
    "cognn": {"piece_width": 16, "shape_width": 8, "hidden_width": 16, "chunk_size": 16, "dropout": 0.0},
}


def tiny_vocabulary():
    pieces = ["[PAD]", "[unused1]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "jane", "doe", "wrote", ".", ","]
    pieces += [prefix + letter for prefix in ("", "##") for letter in string.ascii_lowercase]
    tokenizer = Tokenizer(models.WordPiece({piece: i for i, piece in enumerate(pieces)}, unk_token="[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.BertNormalizer(), pre_tokenizers.BertPreTokenizer()
    return Vocabulary(tokenizer)


def tiny_tagger(architecture, **settings):
    torch.manual_seed(0)
    network = ARCHITECTURES[architecture].network
    return network(network.config_type(**TINY[architecture] | settings), tiny_vocabulary())
