"""The sizes and weights of Hugging Face's BERT, cut down to fit an IsBERT encoder."""

from typing import TYPE_CHECKING, cast

import torch
from torch import Tensor, nn

from namerec_core.models.isbert.encoder import Encoder, Layer

if TYPE_CHECKING:  # transformers takes seconds to import
    from transformers import BertModel
    from transformers.models.bert.modeling_bert import BertLayer


def sizes_of(bert: "BertModel") -> dict[str, int]:
    """As settings of IsBERT."""
    config = bert.config
    return {
        "hidden_width": config.hidden_size,
        "intermediate_width": config.intermediate_size,
        "n_heads": config.num_attention_heads,
        "head_width": config.hidden_size // config.num_attention_heads,
        "n_layers": config.num_hidden_layers,
    }


@torch.no_grad()
def copy_weights(bert: "BertModel", encoder: Encoder) -> None:
    """The embeddings, the first layers, and of those the heads and units that add most to their output."""
    embeddings = bert.embeddings
    pieces = embeddings.word_embeddings.weight
    positions = embeddings.position_embeddings.weight[: encoder.positions.num_embeddings]
    positions = positions + embeddings.token_type_embeddings.weight[0]
    basis = _basis(pieces + positions[torch.arange(len(pieces)) % len(positions)], encoder.pieces.embedding_dim)
    encoder.pieces.weight.copy_(pieces @ basis)
    encoder.positions.weight.copy_(positions @ basis)
    _copy_norm(embeddings.LayerNorm, encoder.norm, basis)
    sources = cast("list[BertLayer]", list(bert.encoder.layer)[: len(encoder.layers)])
    for source, layer in zip(sources, encoder.layers, strict=True):
        assert isinstance(layer, Layer)
        _copy_attention(source, layer, basis)
        _copy_feed_forward(source, layer, basis)


def _basis(vectors: Tensor, width: int) -> Tensor:
    """(BERT's width, width). A narrower encoder lives in the directions in which the inputs vary most."""
    if width == vectors.shape[1]:
        return torch.eye(width)
    directions: Tensor = torch.linalg.eigh(vectors.T.cov()).eigenvectors[:, -width:]
    # Mixed, or layer norm would be ruled by the first few.
    return directions @ nn.init.orthogonal_(torch.empty(width, width))


def _copy_attention(source: "BertLayer", layer: Layer, basis: Tensor) -> None:
    heads, output = source.attention.self, source.attention.output
    by_head = torch.arange(heads.all_head_size).view(heads.num_attention_heads, -1)
    effects = torch.stack([(output.dense.weight[:, rows] @ heads.value.weight[rows]).norm() for rows in by_head])
    kept = by_head[_largest(effects, layer.n_heads)].flatten()
    inputs = (heads.query, heads.key, heads.value)
    weight, bias = torch.cat([x.weight[kept] for x in inputs]), torch.cat([x.bias[kept] for x in inputs])
    _fill(layer.query_key_value, weight @ basis, bias)
    _fill(layer.attended, basis.T @ output.dense.weight[:, kept], output.dense.bias @ basis)
    _copy_norm(output.LayerNorm, layer.attention_norm, basis)


def _copy_feed_forward(source: "BertLayer", layer: Layer, basis: Tensor) -> None:
    up, down = source.intermediate.dense, source.output.dense
    typical_activation = nn.functional.softplus(up.bias + up.weight.norm(dim=1))
    kept = _largest(typical_activation * down.weight.norm(dim=0), layer.up.out_features)
    _fill(layer.up, up.weight[kept] @ basis, up.bias[kept])
    _fill(layer.down, basis.T @ down.weight[:, kept], down.bias @ basis)
    _copy_norm(source.output.LayerNorm, layer.output_norm, basis)


def _copy_norm(source: nn.LayerNorm, norm: nn.LayerNorm, basis: Tensor) -> None:
    _fill(norm, source.weight @ basis.square(), source.bias @ basis)


def _largest(values: Tensor, n: int) -> Tensor:
    return values.topk(n).indices.sort().values


def _fill(module: nn.Module, weight: Tensor, bias: Tensor) -> None:
    module.load_state_dict({"weight": weight, "bias": bias})
