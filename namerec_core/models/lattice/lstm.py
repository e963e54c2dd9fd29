"""The poster's equations, for a batch of sentences and both directions at once."""

from collections import defaultdict

import numpy as np
import torch
from torch import Tensor, nn

from namerec_core.models.inputs import Ints
from namerec_core.models.lattice.schedule import Schedule


class LatticeLSTM(nn.Module):
    """Each weight is (direction, input, output), and a width is that of the hidden state."""

    def __init__(self, character_width: int, word_width: int, width: int) -> None:
        super().__init__()
        self.width = width
        # Gives the character's i, o and c~, and its share of the gates of the words that end at it.
        self.characters = nn.ModuleList(nn.Linear(character_width, 4 * width) for _ in range(2))
        # Gives a word's i, f and c~.
        self.words = nn.ModuleList(nn.Linear(word_width, 3 * width) for _ in range(2))
        # Gives the hidden state's share of the character's three, and of a word's three.
        self.recurrent = nn.Parameter(torch.empty(2, width, 6 * width).uniform_(-(width**-0.5), width**-0.5))
        # Gives a word cell's share of its own gate, for either direction.
        self.word_gate = nn.Linear(width, 2 * width, bias=False)

    def forward(self, characters: Tensor, rows: Ints, words: Tensor, schedule: Schedule) -> Tensor:
        """(vectors, width), each character's row in that, and (matches, width) -> (characters, 2 * hidden width)."""

        def indices(array: Ints) -> Tensor:
            return torch.from_numpy(array).to(characters.device, non_blocking=True)

        width, n_departures = self.width, list(map(sum, schedule.n_departures))
        in_order = np.empty_like(schedule.character_places)
        in_order[schedule.character_places] = np.concatenate([rows, len(characters) + rows])
        x = torch.cat([linear(characters) for linear in self.characters]).index_select(0, indices(in_order))
        x_w = torch.cat([linear(words) for linear in self.words]).index_select(0, indices(schedule.departures))
        steps = zip(
            x.split([2 * n for n in schedule.n_running]),
            x_w.split(n_departures),
            indices(schedule.departure_rows).split(n_departures),
            indices(schedule.arrival_rows).split(schedule.n_arrivals),
            indices(schedule.arrival_directions).split(schedule.n_arrivals),
            strict=True,
        )

        h = c = characters.new_zeros(2 * schedule.n_running[0], width)
        on_their_way: dict[int, list[Tensor]] = defaultdict(list)
        states = []
        for step, (x_j, x_w, departing, arriving, directions) in enumerate(steps):
            if len(x_j) < len(h):
                h, c = (state.view(2, -1, width)[:, : len(x_j) // 2].flatten(0, 1) for state in (h, c))
            for_character, for_words = h.view(2, -1, width).bmm(self.recurrent).flatten(0, 1).chunk(2, 1)
            if len(departing):
                cells = _word_cells(x_w + for_words.index_select(0, departing), c.index_select(0, departing))
                for further, group in enumerate(cells.split(schedule.n_departures[step])):
                    if len(group):
                        on_their_way[step + further].insert(0, group)

            own, for_gates = x_j.split([3 * width, width], 1)
            i, o, candidate = (own + for_character).chunk(3, 1)
            i, candidate = i.sigmoid(), candidate.tanh()
            c = torch.lerp(c, candidate, i)
            if len(arriving):
                cells = torch.cat(on_their_way.pop(step))
                gates = self._gates(for_gates.index_select(0, arriving), cells, directions)
                c = _mixed(c, i, candidate, gates, cells, arriving)
            h = o.sigmoid() * c.tanh()
            states.append(h)
        places = schedule.character_places.reshape(2, -1).T.flatten()
        return torch.cat(states).index_select(0, indices(places)).view(-1, 2 * width)

    def _gates(self, from_characters: Tensor, cells: Tensor, directions: Tensor) -> Tensor:
        """i_{b,j} = sigmoid(W [x_j; c^w_{b,j}] + b)."""
        both: Tensor = self.word_gate(cells).view(-1, self.width)
        own = 2 * torch.arange(len(cells), device=cells.device) + directions
        return (from_characters + both.index_select(0, own)).sigmoid()


def _word_cells(gates: Tensor, first_cells: Tensor) -> Tensor:
    """The lattice path: c^w = f * c_b + i * c~."""
    i, f, candidate = gates.chunk(3, 1)
    return torch.addcmul(f.sigmoid() * first_cells, i.sigmoid(), candidate.tanh())


def _mixed(plain: Tensor, i: Tensor, candidate: Tensor, gates: Tensor, cells: Tensor, rows: Tensor) -> Tensor:
    """The normalised gates. A row where no word ends keeps the plain coupled update."""
    own, theirs = i.exp(), gates.exp()
    mixed = (own * candidate).index_add(0, rows, theirs * cells) / own.index_add(0, rows, theirs)
    return torch.lerp(plain, mixed, plain.new_zeros(len(plain), 1).index_fill_(0, rows, 1))
