"""BERT in two halves, so that the top one can be run again on its own output.

The layer is written out because importing Hugging Face's takes longer than tagging a hundred
pages, and because its heads cannot be narrower in sum than the model. A test holds the two equal.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

from namerec_core.models.isbert.config import IsBERTConfig

_NORM_EPSILON = 1e-12
_CHUNKS_IN_CACHE = 6
_FULL_ENOUGH = 0.9
# Not cuDNN's, which plans anew for each shape of batch, and hardly two of ours have the same.
_KERNELS = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


class Layer(nn.Module):
    def __init__(self, config: IsBERTConfig) -> None:
        super().__init__()
        width, attention_width = config.hidden_width, config.n_heads * config.head_width
        self.n_heads = config.n_heads
        self.query_key_value = nn.Linear(width, 3 * attention_width)
        self.attended = nn.Linear(attention_width, width)
        self.attention_norm = nn.LayerNorm(width, _NORM_EPSILON)
        self.up = nn.Linear(width, config.intermediate_width)
        self.down = nn.Linear(config.intermediate_width, width)
        self.output_norm = nn.LayerNorm(width, _NORM_EPSILON)
        self.dropout = nn.Dropout(config.dropout)

    def forward(self, states: Tensor, filled: Tensor) -> Tensor:
        """(chunks, size, width) -> the same."""
        packing = _Packing(filled, skips_padding=states.is_cpu and not self.training)
        rows = packing.rows(states)
        heads = packing.chunks(self.query_key_value(rows)).unflatten(-1, (3, self.n_heads, -1)).permute(2, 0, 3, 1, 4)
        attended = self.attended(packing.rows(_attend(heads, filled).transpose(1, 2).flatten(2)))
        rows = self.attention_norm(rows + self.dropout(attended))
        return packing.chunks(self.output_norm(rows + self.dropout(self.down(functional.gelu(self.up(rows))))))


class _Packing:
    """Much of a batch of excerpts is padding, which only attention needs. Finding it would make a GPU wait."""

    def __init__(self, filled: Tensor, *, skips_padding: bool) -> None:
        self._shape = filled.shape
        is_worth_it = skips_padding and filled.sum() < _FULL_ENOUGH * filled.numel()
        self._places = filled.flatten().nonzero()[:, 0] if is_worth_it else None

    def rows(self, chunks: Tensor) -> Tensor:
        return chunks if self._places is None else chunks.flatten(0, 1).index_select(0, self._places)

    def chunks(self, rows: Tensor) -> Tensor:
        if self._places is None:
            return rows
        padded = rows.new_zeros(self._shape.numel(), rows.shape[1]).index_copy_(0, self._places, rows)
        return padded.view(*self._shape, -1)


def _attend(heads: Tensor, filled: Tensor) -> Tensor:
    """Queries, keys and values, (3, chunks, heads, size, head width) -> (chunks, heads, size, head width)."""
    if not (heads.is_cpu and heads.dtype == torch.bfloat16):
        query, key, value = heads
        with sdpa_kernel(_KERNELS):
            return functional.scaled_dot_product_attention(query, key, value, filled[:, None, None])
    # Here the fused kernel is the slower one, and a softmax is faster down columns than along rows.
    query, key, value = heads.contiguous()
    scores = key @ (query * query.shape[-1] ** -0.5).mT
    if not filled.all():
        scores += torch.zeros_like(filled, dtype=scores.dtype).masked_fill_(~filled, -torch.inf)[:, None, :, None]
    attended: Tensor = scores.softmax(-2).mT @ value
    return attended


class Encoder(nn.Module):
    def __init__(self, config: IsBERTConfig, vocabulary_size: int) -> None:
        super().__init__()
        self.n_lower_layers = config.n_layers - config.n_repeated_layers
        self.pieces = nn.Embedding(vocabulary_size, config.hidden_width)
        self.positions = nn.Embedding(config.chunk_size, config.hidden_width)
        self.norm = nn.LayerNorm(config.hidden_width, _NORM_EPSILON)
        self.dropout = nn.Dropout(config.dropout)
        self.layers = nn.ModuleList(Layer(config) for _ in range(config.n_layers))

    def lower(self, vectors: Tensor, filled: Tensor) -> Tensor:
        """Add positions to (chunks, size, width) and run the layers that are not repeated."""
        if vectors.is_cpu and not self.training and len(vectors) > _CHUNKS_IN_CACHE:
            return torch.cat(list(map(self.lower, vectors.split(_CHUNKS_IN_CACHE), filled.split(_CHUNKS_IN_CACHE))))
        states: Tensor = self.dropout(self.norm(vectors + self.positions.weight[: vectors.shape[1]]))
        for layer in list(self.layers)[: self.n_lower_layers]:
            states = layer(states, filled)
        return states

    def upper(self, states: Tensor, filled: Tensor) -> Tensor:
        for layer in list(self.layers)[self.n_lower_layers :]:
            states = layer(states, filled)
        return states
