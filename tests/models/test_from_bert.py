import pytest
import torch
from transformers import BertConfig, BertModel

from namerec_core.models.isbert.config import IsBERTConfig
from namerec_core.models.isbert.encoder import Encoder
from namerec_core.models.isbert.from_bert import copy_weights, sizes_of

IDS = torch.arange(34).view(2, 17)
FILLED = torch.arange(17) < torch.tensor([[17], [9]])


@pytest.fixture
def bert():
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 4, "num_hidden_layers": 2}
    return BertModel(BertConfig(vocab_size=60, initializer_range=0.2, **sizes)).eval().requires_grad_(False)


def assert_same_output(bert, dtype=torch.float32, tolerance=1e-4, **settings):
    encoder = Encoder(IsBERTConfig(**sizes_of(bert) | settings), 60).eval()
    copy_weights(bert, encoder)
    ours = encoder.to(dtype).upper(encoder.lower(encoder.pieces(IDS), FILLED), FILLED).float()
    theirs = bert(IDS, attention_mask=FILLED).last_hidden_state
    torch.testing.assert_close(ours[FILLED], theirs[FILLED], atol=tolerance, rtol=0)


@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 1e-4), (torch.bfloat16, 0.1)])
def test_the_two_halves_of_the_encoder_are_the_ordinary_bert(bert, dtype, tolerance):
    assert_same_output(bert, dtype, tolerance)


def test_a_narrower_encoder_leaves_out_the_heads_and_units_that_do_nothing(bert):
    for layer in bert.encoder.layer:
        layer.attention.output.dense.weight[:, 8:16] = 0
        layer.output.dense.weight[:, ::2] = 0
    assert_same_output(bert, n_heads=3, intermediate_width=32)


def test_a_narrower_encoder_keeps_the_distances_between_pieces_that_need_no_more_width(bert):
    embeddings = bert.embeddings
    for table in embeddings.word_embeddings, embeddings.position_embeddings, embeddings.token_type_embeddings:
        table.weight[:, ::2] = 0
    encoder = Encoder(IsBERTConfig(**sizes_of(bert) | {"hidden_width": 16}), 60)
    copy_weights(bert, encoder)
    torch.testing.assert_close(torch.pdist(encoder.pieces.weight), torch.pdist(embeddings.word_embeddings.weight))
