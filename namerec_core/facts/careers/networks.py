"""The trained networks, and their bundle. They are small enough to run in numpy."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import load_file

from namerec_core.errors import UsageError
from namerec_core.facts.careers.organisations import Floats, OrganisationTagger
from namerec_core.facts.careers.traits import Traits

BUNDLE_FORMAT = 1
CONFIG_FILE, WEIGHTS_FILE, TRAITS_FILE = "config.json", "model.safetensors", "traits.json"
JUDGES = ("subject", "organisation", "year", "pair", "affiliation")
_SHIPPED = Path(__file__).parents[2] / "weights" / "careers"


class Judge:
    """Scores an answer by its traits: their vectors are summed, and go through one hidden layer."""

    def __init__(self, weights: Mapping[str, Floats], traits: Sequence[str]) -> None:
        self._vectors, self._bias, self._output = weights["traits"], weights["bias"], weights["output"]
        self._rows = {trait: row for row, trait in enumerate(traits, 1)}

    def scores(self, answers: Sequence[Traits], shared: Traits | None = None) -> Floats:
        """(answers, outputs)."""
        sums = np.array([self._sum(traits) for traits in answers]).reshape(len(answers), len(self._bias))
        scores: Floats = np.maximum(sums + (self._sum(shared or []) + self._bias), 0) @ self._output
        return scores

    def _sum(self, traits: Traits) -> Floats:
        total: Floats = self._vectors.take(list(filter(None, map(self._rows.get, traits))), 0).sum(0)
        return total


@dataclass(frozen=True)
class Networks:
    tagger: OrganisationTagger
    judges: Mapping[str, Judge]

    @classmethod
    def load(cls, folder: Path) -> Self:
        if json.loads((folder / CONFIG_FILE).read_bytes())["format"] != BUNDLE_FORMAT:
            raise UsageError(f"{folder}: a bundle of another format; train it again with this version")
        traits, tensors = json.loads((folder / TRAITS_FILE).read_bytes()), load_file(folder / WEIGHTS_FILE)

        def weights_of(network: str) -> dict[str, Floats]:
            own = (name for name in tensors if name.startswith(f"{network}."))
            return {name.partition(".")[2]: tensors[name].astype(np.float32) for name in own}

        tagger = OrganisationTagger(weights_of("tagger"), traits["tagger"], traits["words"])
        return cls(tagger, {name: Judge(weights_of(name), traits[name]) for name in JUDGES})


@cache
def shipped_networks() -> Networks:
    return Networks.load(_SHIPPED)
