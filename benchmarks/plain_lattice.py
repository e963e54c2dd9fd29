"""The Lattice LSTM as a plain loop over the poster's equations: the reference for tests and for speed."""

import torch
from torch import Tensor

from namerec_core.models.lattice.lstm import LatticeLSTM
from namerec_core.models.lattice.model import Lattice


def plain_emissions(lattice: Lattice, sentence: str) -> Tensor:
    characters, vectors, matches = lattice.embed([sentence])
    spans = [(first, first + length - 1) for first, length in zip(matches.firsts, matches.lengths, strict=True)]
    last = len(sentence) - 1
    rightward = _one_way(lattice.lstm, 0, characters, dict(zip(spans, vectors, strict=True)))
    mirrored = {(last - e, last - b): vector for (b, e), vector in zip(spans, vectors, strict=True)}
    leftward = _one_way(lattice.lstm, 1, characters.flip(0), mirrored).flip(0)
    return lattice.output(torch.cat([rightward, leftward], 1))


def _one_way(lstm: LatticeLSTM, way: int, x: Tensor, words: dict[tuple[int, int], Tensor]) -> Tensor:
    """`words` has x^w by the word's first and last character."""
    width = lstm.width
    for_character, for_word = lstm.recurrent[way].chunk(2, 1)
    for_gate = lstm.word_gate.weight.chunk(2)[way]
    h, c = {-1: x.new_zeros(width)}, {-1: x.new_zeros(width)}
    for j, x_j in enumerate(x):
        own, gate_share = lstm.characters[way](x_j).split([3 * width, width])
        i, o, candidate = (own + h[j - 1] @ for_character).chunk(3)
        i, o, candidate = i.sigmoid(), o.sigmoid(), candidate.tanh()
        gates, cells = [i], [candidate]
        for b in (b for b, e in words if e == j):
            i_w, f_w, candidate_w = (lstm.words[way](words[b, j]) + h[b] @ for_word).chunk(3)
            cells.append(f_w.sigmoid() * c[b] + i_w.sigmoid() * candidate_w.tanh())
            gates.append((gate_share + for_gate @ cells[-1]).sigmoid())
        if len(cells) > 1:
            c[j] = (torch.stack(gates).softmax(0) * torch.stack(cells)).sum(0)
        else:
            c[j] = (1 - i) * c[j - 1] + i * candidate
        h[j] = o * c[j].tanh()
    return torch.stack([h[j] for j in range(len(x))])
