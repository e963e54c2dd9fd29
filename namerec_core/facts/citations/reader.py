"""The citation reader: a network with its vocabulary, and its bundle."""

import json
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
import torch

from namerec_core.facts.citations.assembly import Assembler
from namerec_core.facts.citations.citation import Citation
from namerec_core.facts.citations.entries import Answers, entries_of
from namerec_core.facts.citations.features import inputs_of
from namerec_core.facts.citations.tokens import tokenize
from namerec_core.facts.page import NamedPage
from namerec_core.models.citations.network import CitationNetwork, NetworkConfig
from namerec_core.models.citations.scheme import Inputs
from namerec_core.models.storing import load_weights, save_weights

_FORMAT = 1
_CONFIG_FILE, _WEIGHTS_FILE, _WORDS_FILE = "config.json", "model.safetensors", "words.json"
# In tokens. A long page is read in windows, each with some of its neighbours as context.
_WINDOW, _CONTEXT = 3000, 200
LEAST_CONFIDENCE = 0.2


def log_odds(probability: float) -> float:
    return float(np.log((probability + 1e-4) / (1 - probability + 1e-4)))


@dataclass
class CitationReader:
    network: CitationNetwork
    vocabulary: dict[str, int]
    slope: float = 1.0
    intercept: float = 0.0
    """From the log-odds of an entry, as the network has them, to those seen on pages that it was not trained on."""

    @classmethod
    def load(cls, folder: Path) -> Self:
        config = json.loads((folder / _CONFIG_FILE).read_bytes())
        network = CitationNetwork(NetworkConfig(**config["settings"]))
        load_weights(network, folder / _WEIGHTS_FILE)
        words = json.loads((folder / _WORDS_FILE).read_bytes())
        return cls(network.eval(), {word: number for number, word in enumerate(words)}, **config["calibration"])

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        config = {"format": _FORMAT, "architecture": "citations", "settings": asdict(self.network.config)}
        calibration = {"slope": round(self.slope, 3), "intercept": round(self.intercept, 3)}
        (folder / _CONFIG_FILE).write_text(json.dumps(config | {"calibration": calibration}, indent=2) + "\n")
        (folder / _WORDS_FILE).write_text(json.dumps(list(self.vocabulary), separators=(",", ":")))
        save_weights(self.network, folder / _WEIGHTS_FILE)

    def read(self, page: NamedPage, *, least_confidence: float = LEAST_CONFIDENCE) -> list[Citation]:
        if not (tokens := tokenize(page)):
            return []
        answers = self._answers(inputs_of(tokens, self.vocabulary))
        found = Assembler(tokens, answers, list(entries_of(answers, tokens.starts_line))).citations()
        calibrated = (replace(one, confidence=self._calibrated(one.confidence)) for one in found)
        return [citation for citation in calibrated if citation.confidence >= least_confidence]

    def _calibrated(self, probability: float) -> float:
        return round(1 / (1 + float(np.exp(-self.slope * log_odds(probability) - self.intercept))), 3)

    @torch.inference_mode()
    def _answers(self, inputs: Inputs) -> Answers:
        windows = []
        for start in range(0, len(inputs.words), _WINDOW):
            before = min(start, _CONTEXT)
            logits = self.network(inputs.cut(start - before, start + _WINDOW + _CONTEXT))
            windows.append([part[before : before + _WINDOW] for part in logits])
        places, fields, kinds = map(torch.cat, map(list, zip(*windows, strict=True)))
        return Answers(places.softmax(1).numpy(), fields.numpy(), kinds.softmax(1).numpy())


@cache
def shipped_reader() -> CitationReader:
    return CitationReader.load(Path(__file__).parents[2] / "weights" / "citations")
