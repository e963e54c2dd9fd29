"""Writes and loads bundles. Large matrices may be stored as int8, with a scale for each row."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

import torch
from safetensors.torch import load_file, save
from tokenizers import Tokenizer
from torch import Tensor

from namerec_core.errors import UsageError
from namerec_core.inference.bundles import (
    BUNDLE_FORMAT,
    CONFIG_FILE,
    LEXICON_FILE,
    TOKENIZER_FILE,
    WEIGHTS_FILE,
    Bundle,
)
from namerec_core.models.cognn.config import CogNNConfig
from namerec_core.models.cognn.model import CogNN
from namerec_core.models.inputs import Vocabulary
from namerec_core.models.isbert.config import IsBERTConfig
from namerec_core.models.isbert.model import IsBERT
from namerec_core.models.lattice.config import LatticeConfig
from namerec_core.models.lattice.lexicon import Lexicon
from namerec_core.models.lattice.model import Lattice
from namerec_core.models.tagger import Tagger

_Model = TypeVar("_Model", bound=torch.nn.Module)

_SCALE = ".scale"
_MIN_QUANTISED_SIZE = 16_384


def build_tagger(architecture: str, settings: dict[str, Any], vocabulary: Vocabulary) -> Tagger:
    """An untrained model."""
    if architecture == "cognn":
        return CogNN(CogNNConfig(**settings), vocabulary)
    if architecture == "isbert":
        return IsBERT(IsBERTConfig(**settings), vocabulary)
    raise ValueError(f"unknown architecture {architecture!r}; use isbert or cognn")


def load_tagger(bundle: Bundle) -> Tagger:
    with _loading(bundle):
        vocabulary = Vocabulary(Tokenizer.from_file(str(bundle.folder / TOKENIZER_FILE)))
        return _with_weights(build_tagger(bundle.architecture, bundle.settings, vocabulary), bundle)


def load_lattice(bundle: Bundle) -> Lattice:
    with _loading(bundle):
        lexicon = Lexicon.load(bundle.folder / LEXICON_FILE)
        return _with_weights(Lattice(LatticeConfig(**bundle.settings), lexicon), bundle)


def save_model(model: Tagger | Lattice, folder: Path, *, quantised: bool = True) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    config = {"format": BUNDLE_FORMAT, "architecture": model.architecture, "settings": asdict(model.config)}
    (folder / CONFIG_FILE).write_text(json.dumps(config, indent=2) + "\n")
    weights = {name: weight.cpu().contiguous() for name, weight in model.state_dict().items()}
    (folder / WEIGHTS_FILE).write_bytes(save(_quantise(weights) if quantised else weights))
    if isinstance(model, Lattice):
        model.lexicon.save(folder / LEXICON_FILE)
    else:
        model.vocabulary.tokenizer.save(str(folder / TOKENIZER_FILE), pretty=False)


@contextmanager
def _loading(bundle: Bundle) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # tokenizers raises nothing narrower
        raise UsageError(f"{bundle.folder}: the bundle is damaged ({str(error).splitlines()[0]})") from error


def _with_weights(model: _Model, bundle: Bundle) -> _Model:
    model.load_state_dict(_dequantise(load_file(bundle.folder / WEIGHTS_FILE)), assign=True)
    return model.eval()


def _quantise(weights: dict[str, Tensor]) -> dict[str, Tensor]:
    stored = dict(weights)
    for name, weight in weights.items():
        if weight.dim() == 2 and weight.numel() >= _MIN_QUANTISED_SIZE:
            stored[name + _SCALE] = scale = weight.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
            stored[name] = (weight / scale).round().to(torch.int8)
    return stored


def _dequantise(stored: dict[str, Tensor]) -> dict[str, Tensor]:
    return {
        name: weight * stored[name + _SCALE] if weight.dtype == torch.int8 else weight
        for name, weight in stored.items()
        if not name.endswith(_SCALE)
    }
