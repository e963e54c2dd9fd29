"""The three stages of each CogNN sub-network: capture, share, balance."""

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
        n_rows, size = filled.shape
        places = torch.arange(size, device=filled.device)
        mirrored = torch.where(filled, filled.sum(1, keepdim=True) - 1 - places, places)
        mirrored = (mirrored + size * torch.arange(n_rows, device=filled.device)[:, None]).flatten()

        def mirror(rows: Tensor) -> Tensor:
            return rows.flatten(0, 1).index_select(0, mirrored).view(n_rows, size, -1)

        for rightward, leftward in zip(self.rightward, self.leftward, strict=True):
            states = torch.cat([rightward(states)[0], mirror(leftward(mirror(states))[0])], -1)
        return states


class CoAttention(nn.Module):
    def __init__(self, width: int, attention_width: int) -> None:
        super().__init__()
        self.own = nn.Linear(width, attention_width, bias=False)
        self.other = nn.Linear(width, attention_width)
        # The paper's b_p is left out: a softmax cancels it.
        self.importance = nn.Linear(2 * attention_width, 1, bias=False)

    def forward(self, own: Tensor, other: Tensor, filled: Tensor) -> Tensor:
        """Co-attention (section 4.1.2): twice (batch, tokens, width) -> each token's weight, (batch, tokens, 1)."""
        both = torch.cat([self.own(own), self.other(other)], -1).tanh_()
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
        own, guided = self.own(own).tanh_(), self.guided(guided).tanh_()
        gate = self.gate(torch.cat([guided, own], -1)).sigmoid_()
        return torch.lerp(guided, own, gate)
