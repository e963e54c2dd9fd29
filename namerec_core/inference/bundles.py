"""Finds a model's bundle and says which version it is, without loading it or importing torch."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from namerec_core.errors import UsageError
from namerec_core.models.architectures import ARCHITECTURES, Architecture, Labels

BUNDLE_FORMAT = 1
CONFIG_FILE, WEIGHTS_FILE = "config.json", "model.safetensors"
AUTO = "auto"
DEFAULT_TOKEN_BUDGET = 200_000

_WEIGHTS = Path(__file__).parent.parent / "weights"
_SHIPPED: dict[str, tuple[str, dict[str, Any]]] = {
    "ada-isbert": ("isbert", {}),
    "isbert": ("isbert", {"overlap": 0.5}),
    "cognn": ("cognn", {}),
    "lattice": ("lattice", {}),
    "multilingual": ("multilingual", {}),
}
_AUTO_MODELS = {Labels.WORDS: "ada-isbert", Labels.CHARACTERS: "lattice"}
_FALLBACK, _MULTILINGUAL = "cognn", "multilingual"
MODEL_NAMES = (AUTO, *_SHIPPED)


@dataclass(frozen=True)
class Bundle:
    folder: Path
    architecture: str
    settings: dict[str, Any]

    @property
    def traits(self) -> Architecture:
        return ARCHITECTURES[self.architecture]

    @property
    def files(self) -> tuple[str, ...]:
        return CONFIG_FILE, WEIGHTS_FILE, self.traits.vocabulary_file

    @property
    def is_shipped(self) -> bool:
        return self.folder.parent == _WEIGHTS

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(b"".join((self.folder / name).read_bytes() for name in self.files)).hexdigest()

    @property
    def label(self) -> str:
        """The model and its version, as the `model` column gives them: `ada-isbert@3f9a01bc`."""
        return f"{self.traits.variant(self.settings) or self.architecture}@{self.digest[:8]}"


def find_bundles(model: str | Path) -> list[Bundle]:
    """All that work together under that name, the chosen one first. A shipped model asked for by name works alone.

    A user's bundle takes the place of `auto`'s model for its script, and the rest of `auto` stays.
    """
    chosen = find_bundle(model)
    if model in _SHIPPED:
        return [chosen]
    others = [find_bundle(name) for labels, name in _AUTO_MODELS.items() if labels is not chosen.traits.labels]
    if chosen.traits.is_multilingual:
        return [chosen, find_bundle(AUTO), *others, find_bundle(_FALLBACK)]
    return [chosen, *others, find_bundle(_FALLBACK), find_bundle(_MULTILINGUAL)]


def find_bundle(model: str | Path) -> Bundle:
    """The one bundle that `model` names; for `auto`, its main one."""
    if model == AUTO:
        model = _AUTO_MODELS[Labels.WORDS]
    if model in _SHIPPED:
        folder, overrides = _SHIPPED[str(model)]
        return open_bundle(_WEIGHTS / folder, **overrides)
    if not Path(model).is_dir():
        raise UsageError(f"{model}: unknown model; use {', '.join(MODEL_NAMES)} or the folder of a bundle")
    return open_bundle(Path(model))


def open_bundle(folder: Path, **overrides: Any) -> Bundle:
    _require(folder, CONFIG_FILE)
    try:
        config = json.loads((folder / CONFIG_FILE).read_bytes())
        if config["format"] > BUNDLE_FORMAT:
            raise UsageError(f"{folder}: bundle format {config['format']} is newer than this namerec; upgrade it")
        bundle = Bundle(folder, config["architecture"], config["settings"] | overrides)
        files = bundle.files
    except (KeyError, TypeError, json.JSONDecodeError) as error:
        raise UsageError(f"{folder / CONFIG_FILE}: not the config of a namerec bundle ({error!r})") from error
    _require(folder, *files)
    return bundle


def _require(folder: Path, *names: str) -> None:
    for name in names:
        if not (folder / name).is_file():
            raise UsageError(f"{folder}: not a model bundle, as it has no {name}; `namerec train` writes one")
