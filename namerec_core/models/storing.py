"""Weights in a safetensors file. Large matrices may be stored as int8, with a scale for each row."""

from pathlib import Path

import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn

_SCALE = ".scale"
_MIN_QUANTISED_SIZE = 16_384


def save_weights(network: nn.Module, path: Path, *, quantised: bool = True) -> None:
    weights = {name: weight.cpu().contiguous() for name, weight in network.state_dict().items()}
    path.write_bytes(save(_quantise(weights) if quantised else weights))


def load_weights(network: nn.Module, path: Path) -> None:
    """In place, so that no matrix is in memory twice."""
    stored = load_file(path)
    network.load_state_dict({name: weight for name, weight in stored.items() if not name.endswith(_SCALE)})
    for name, weight in network.state_dict().items():
        if stored[name].dtype == torch.int8:
            weight *= stored[name + _SCALE]


def _quantise(weights: dict[str, Tensor]) -> dict[str, Tensor]:
    stored = dict(weights)
    for name, weight in weights.items():
        if weight.dim() == 2 and weight.numel() >= _MIN_QUANTISED_SIZE:
            stored[name + _SCALE] = scale = weight.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
            stored[name] = (weight / scale).round().to(torch.int8)
    return stored
