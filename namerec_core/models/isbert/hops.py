"""The inter-sentence encoder (section 4.2.2): context carried from chunk to chunk."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

Layers = Callable[[Tensor, Tensor], Tensor]


@dataclass(frozen=True)
class Layout:
    """How the chunks of a batch hang together. Place 0 of a chunk is its [CLS] or $$."""

    filled: Tensor
    """(chunks, size)"""
    overlap: Tensor
    """(chunks,)"""
    step_sizes: list[int]
    """How many passages have a first chunk, a second one, and so on."""


class Hops(nn.Module):
    """Forward and backward passes. Chunk i of every passage is in one batch.

    Learned gates blend what a pass brings with what was there, so that training can start close
    to the plain encoder. With gates of 1 these are the paper's equations.
    """

    def __init__(self, width: int, initial_gate: float) -> None:
        super().__init__()
        self.from_previous = nn.Parameter(torch.full((width,), initial_gate))
        self.from_next = nn.Parameter(torch.full((width,), initial_gate))
        self.revision = nn.Parameter(torch.full((width,), initial_gate))

    def forward(self, layers: Layers, states: Tensor, layout: Layout, n_hops: int) -> Tensor:
        """(chunks, size, width) -> the same. Each hop reads the sum of the two results before it."""
        inputs = states
        for _ in range(n_hops):
            result = self._backward_pass(layers, self._forward_pass(layers, inputs, layout), layout)
            inputs, states = result + states, result
        return states

    def _forward_pass(self, layers: Layers, states: Tensor, layout: Layout) -> list[Tensor]:
        """Equation 1: a chunk starts with the previous chunk's vectors for their overlap."""
        done: list[Tensor] = []
        for chunk, filled in zip(states.split(layout.step_sizes), layout.filled.split(layout.step_sizes), strict=True):
            if done:
                stride = _strides(layout, len(chunk))
                chunk = _blend(chunk, done[-1][: len(chunk)], stride, self.from_previous)
            done.append(layers(chunk, filled))
        return done

    def _backward_pass(self, layers: Layers, steps: list[Tensor], layout: Layout) -> Tensor:
        """Equation 2: a chunk ends with the next chunk's vectors for their overlap."""
        done: list[Tensor] = []
        for chunk, filled in zip(reversed(steps), reversed(layout.filled.split(layout.step_sizes)), strict=True):
            inputs = chunk
            if done:
                n_continued = len(done[-1])
                continued = _blend(chunk[:n_continued], done[-1], -_strides(layout, n_continued), self.from_next)
                inputs = torch.cat([continued, chunk[n_continued:]])
            done.append(chunk.addcmul(self.revision, layers(inputs, filled) - chunk))
        return torch.cat(done[::-1])


def _strides(layout: Layout, n_passages: int) -> Tensor:
    return layout.filled.shape[1] - 1 - layout.overlap[:n_passages]


def _blend(chunk: Tensor, neighbour: Tensor, shift: Tensor, gate: Tensor) -> Tensor:
    """Move each place p of `chunk` towards place p + shift of `neighbour`, where both hold a piece."""
    n_chunks, size, _ = chunk.shape
    places = torch.arange(size, device=chunk.device)
    sources = places + shift[:, None]
    shared = (places > 0) & (sources > 0) & (sources < size)
    rows = size * torch.arange(n_chunks, device=chunk.device)[:, None] + sources.clamp(0, size - 1)
    carried = functional.embedding(rows, neighbour.flatten(0, 1))
    return chunk.addcmul(shared[..., None] * gate, carried - chunk)
