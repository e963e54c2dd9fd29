"""The three stages of each CogNN sub-network: capture, share, balance."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn


class BiLSTM(nn.Module):
    """Hidden feature extraction (section 4.1.1).

    The backward LSTM reads each row reversed up to its own length. That keeps padding out, as a
    packed sequence would, and stays on PyTorch's fused kernels.
    """

    def __init__(self, input_width: int, hidden_width: int, n_layers: int) -> None:
        super().__init__()
        widths = [input_width] + [2 * hidden_width] * (n_layers - 1)
        self.rightward = nn.ModuleList(nn.LSTM(width, hidden_width, batch_first=True) for width in widths)
        self.leftward = nn.ModuleList(nn.LSTM(width, hidden_width, batch_first=True) for width in widths)

    def forward(self, states: Tensor, filled: Tensor) -> Tensor:
        """(batch, tokens, input width) -> (batch, tokens, 2 * hidden width)."""
        for rightward, leftward in zip(self.rightward, self.leftward, strict=True):
            states = torch.cat([rightward(states)[0], _mirrored(leftward(_mirrored(states, filled))[0], filled)], -1)
        return states


def side_by_side(networks: Sequence[BiLSTM], vectors: Tensor, tokens: Tensor, filled: Tensor) -> list[Tensor]:
    """What BiLSTMs of one layer give for `vectors[tokens]`, without gradients, in little over half the time on a CPU.

    Most of an LSTM's work is on its input alone, and most tokens repeat. So that is done once for each distinct one.
    """
    lstms = [lstm for network in networks for lstm in (*network.rightward, *network.leftward)]
    of_input, of_state, *biases = map(torch.stack, zip(*(lstm.parameters() for lstm in lstms), strict=True))
    n_lstms, (n_rows, size), width = len(lstms), tokens.shape, of_state.shape[-1]
    # tanh(x) is 2 * sigmoid(2x) - 1. So one pass over all four gates will do, and the cell is kept doubled.
    doubling = torch.tensor([1, 1, 2, 1]).repeat_interleave(width)
    inputs = torch.baddbmm((sum(biases) * doubling)[:, None], vectors.expand(n_lstms, -1, -1), of_input.mT * doubling)
    recurrent = (of_state.mT * doubling).contiguous()
    orders = torch.stack([tokens, _mirrored(tokens[..., None], filled)[..., 0]] * len(networks))
    orders += len(vectors) * torch.arange(n_lstms)[:, None, None]

    states = torch.empty(size, n_lstms, n_rows, width)
    state, cell = torch.zeros(2, n_lstms, n_rows, width)
    for order, out in zip(orders.flatten(0, 1).T.contiguous(), states, strict=True):
        gates = inputs.flatten(0, 1).index_select(0, order).view(n_lstms, n_rows, -1).baddbmm_(state, recurrent)
        let_in, keep, new, let_out = gates.sigmoid_().chunk(4, -1)
        cell.mul_(keep).addcmul_(let_in, new, value=4).sub_(let_in, alpha=2)
        state = torch.sigmoid(cell, out=out).mul_(2).sub_(1).mul_(let_out)
    pairs = states.permute(1, 2, 0, 3).unflatten(0, (-1, 2))
    return [torch.cat([rightward, _mirrored(leftward, filled)], -1) for rightward, leftward in pairs]


def is_plain_inference(values: Tensor) -> bool:
    return values.is_cpu and values.dtype == torch.float32 and torch.is_inference_mode_enabled()


def _tanh_(values: Tensor) -> Tensor:
    """On AMD's processors, PyTorch's own takes several times as long as a sigmoid."""
    return values.mul_(2).sigmoid_().mul_(2).sub_(1) if is_plain_inference(values) else values.tanh_()


def _mirrored(rows: Tensor, filled: Tensor) -> Tensor:
    """(batch, tokens, width), with each row reversed up to its own length."""
    n_rows, size = filled.shape
    places = torch.arange(size, device=filled.device)
    mirrored = torch.where(filled, filled.sum(1, keepdim=True) - 1 - places, places)
    mirrored = (mirrored + size * torch.arange(n_rows, device=filled.device)[:, None]).flatten()
    return rows.flatten(0, 1).index_select(0, mirrored).view(n_rows, size, -1)


class CoAttention(nn.Module):
    def __init__(self, width: int, attention_width: int) -> None:
        super().__init__()
        self.own = nn.Linear(width, attention_width, bias=False)
        self.other = nn.Linear(width, attention_width)
        # The paper's b_p is left out: a softmax cancels it.
        self.importance = nn.Linear(2 * attention_width, 1, bias=False)

    def forward(self, own: Tensor, other: Tensor, filled: Tensor) -> Tensor:
        """Co-attention (section 4.1.2): twice (batch, tokens, width) -> each token's weight, (batch, tokens, 1)."""
        both = _tanh_(torch.cat([self.own(own), self.other(other)], -1))
        weights: Tensor = self.importance(both).squeeze(-1).masked_fill(~filled, -torch.inf).softmax(-1)
        # Scaled to a mean of 1, or the weights would shrink with the length of the passage.
        return (weights * filled.sum(1, keepdim=True))[..., None]


class GatedFusion(nn.Module):
    def __init__(self, width: int, fused_width: int) -> None:
        super().__init__()
        self.own = nn.Linear(width, fused_width)
        self.guided = nn.Linear(width, fused_width)
        self.gate = nn.Linear(2 * fused_width, fused_width, bias=False)

    def forward(self, own: Tensor, guided: Tensor) -> Tensor:
        """Gated fusion (section 4.1.3): twice (words, width) -> (words, fused width)."""
        own, guided = _tanh_(self.own(own)), _tanh_(self.guided(guided))
        gate = self.gate(torch.cat([guided, own], -1)).sigmoid_()
        return torch.lerp(guided, own, gate)
