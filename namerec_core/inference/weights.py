"""Writes and loads bundles."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TypeVar

from namerec_core.errors import UsageError
from namerec_core.inference.bundles import (
    BUNDLE_FORMAT,
    CONFIG_FILE,
    WEIGHTS_FILE,
    Bundle,
)
from namerec_core.models.architectures import ARCHITECTURES
from namerec_core.models.name_model import NameModel
from namerec_core.models.storing import load_weights, save_weights

_Model = TypeVar("_Model", bound=NameModel)


def load_model(bundle: Bundle, kind: type[_Model]) -> _Model:
    """`kind` is what the caller knows the bundle to hold."""
    try:
        model = bundle.traits.network.from_files(bundle.settings, bundle.folder / bundle.traits.vocabulary_file)
        load_weights(model, bundle.folder / WEIGHTS_FILE)
    except Exception as error:  # tokenizers raises nothing narrower
        raise UsageError(f"{bundle.folder}: the bundle is damaged ({str(error).splitlines()[0]})") from error
    assert isinstance(model, kind)
    return model.eval()


def save_model(model: NameModel, folder: Path, *, quantised: bool = True) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    config = {"format": BUNDLE_FORMAT, "architecture": model.architecture, "settings": asdict(model.config)}
    (folder / CONFIG_FILE).write_text(json.dumps(config, indent=2) + "\n")
    save_weights(model, folder / WEIGHTS_FILE, quantised=quantised)
    model.save_vocabulary(folder / ARCHITECTURES[model.architecture].vocabulary_file)
