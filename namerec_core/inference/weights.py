"""Writes and loads bundles. Large matrices may be stored as int8, with a scale for each row."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TypeVar

import torch
from safetensors.torch import load_file, save
from torch import Tensor

from namerec_core.errors import UsageError
from namerec_core.inference.bundles import (
    BUNDLE_FORMAT,
    CONFIG_FILE,
    WEIGHTS_FILE,
    Bundle,
)
from namerec_core.models.architectures import ARCHITECTURES
from namerec_core.models.name_model import NameModel

_Model = TypeVar("_Model", bound=NameModel)

_SCALE = ".scale"
_MIN_QUANTISED_SIZE = 16_384


def load_model(bundle: Bundle, kind: type[_Model]) -> _Model:
    """`kind` is what the caller knows the bundle to hold."""
    try:
        model = bundle.traits.network.from_files(bundle.settings, bundle.folder / bundle.traits.vocabulary_file)
        model.load_state_dict(_dequantise(load_file(bundle.folder / WEIGHTS_FILE)), assign=True)
    except Exception as error:  # tokenizers raises nothing narrower
        raise UsageError(f"{bundle.folder}: the bundle is damaged ({str(error).splitlines()[0]})") from error
    assert isinstance(model, kind)
    return model.eval()


def save_model(model: NameModel, folder: Path, *, quantised: bool = True) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    config = {"format": BUNDLE_FORMAT, "architecture": model.architecture, "settings": asdict(model.config)}
    (folder / CONFIG_FILE).write_text(json.dumps(config, indent=2) + "\n")
    weights = {name: weight.cpu().contiguous() for name, weight in model.state_dict().items()}
    (folder / WEIGHTS_FILE).write_bytes(save(_quantise(weights) if quantised else weights))
    model.save_vocabulary(folder / ARCHITECTURES[model.architecture].vocabulary_file)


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
