"""What has been learned about identity, and its bundle. It runs on numpy alone."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from namerec_core.errors import UsageError
from namerec_core.identity.lexicon import Lexicon
from namerec_core.identity.profile import Reason
from namerec_core.models.probabilities import sigmoid

FORMAT = 1
_SHIPPED = Path(__file__).parents[1] / "weights/identity"
_NETWORKS = ("pairs", "personhood")

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Network:
    """Features -> a calibrated probability."""

    layers: Sequence[tuple[Array, Array]]
    """The weights (inputs, outputs) and the bias of each, with tanh between them."""

    def __call__(self, features: Sequence[Sequence[float]]) -> list[float]:
        values = np.array(features, np.float64)
        for weights, bias in self.layers[:-1]:
            values = np.tanh(values @ weights + bias)
        weights, bias = self.layers[-1]
        # Rounded, so that the last bits of another processor's arithmetic decide nothing.
        probabilities: list[float] = sigmoid((values @ weights + bias)[:, 0]).round(5).tolist()
        return probabilities


@dataclass(frozen=True)
class IdentityModel:
    lexicon: Lexicon
    pairs: Network
    """That two profiles are one person."""
    personhood: Network
    """That a profile is a person at all."""
    rule_scores: Mapping[str, float]
    """For the joins that need no scorer, the share that was right in training."""
    least_to_join: float

    def reason(self, kind: str, evidence: str | None = None) -> Reason:
        return Reason(kind, evidence, self.rule_scores.get(kind, self.rule_scores["other"]))

    @classmethod
    def load(cls, folder: Path) -> Self:
        config, words = (json.loads((folder / name).read_text("utf-8")) for name in ("config.json", "lexicon.json"))
        if config["format"] != FORMAT:
            raise UsageError(f"{folder}: a bundle of format {config['format']}, where {FORMAT} is needed")
        tensors = load_file(folder / "model.safetensors")
        pairs, personhood = (
            Network(
                [(tensors[f"{name}.{n}.weights"], tensors[f"{name}.{n}.bias"]) for n in range(config["depth"][name])]
            )
            for name in _NETWORKS
        )
        lexicon = Lexicon(**words, vectors=tensors["word_vectors"], origins=tensors["origins"])
        return cls(lexicon, pairs, personhood, config["rule_scores"], config["least_to_join"])

    def save(self, folder: Path) -> None:
        lexicon, networks = self.lexicon, dict(zip(_NETWORKS, (self.pairs, self.personhood), strict=True))
        tensors: dict[str, NDArray[np.generic]] = {"word_vectors": lexicon.vectors, "origins": lexicon.origins}
        for name, network in networks.items():
            for n, (weights, bias) in enumerate(network.layers):
                tensors |= {f"{name}.{n}.weights": np.ascontiguousarray(weights), f"{name}.{n}.bias": bias}
        config = {
            "format": FORMAT,
            "depth": {name: len(network.layers) for name, network in networks.items()},
            "least_to_join": self.least_to_join,
            "rule_scores": self.rule_scores,
        }
        words = {
            "surnames": lexicon.surnames,
            "given_names": lexicon.given_names,
            "nicknames": sorted(lexicon.nicknames),
            "words": list(lexicon.words),
        }
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "config.json").write_text(json.dumps(config, indent=2) + "\n")
        (folder / "lexicon.json").write_text(json.dumps(words, ensure_ascii=False, separators=(",", ":")), "utf-8")
        (folder / "model.safetensors").write_bytes(save(tensors))


@cache
def shipped_model() -> IdentityModel:
    return IdentityModel.load(_SHIPPED)
