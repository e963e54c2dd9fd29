"""Finds a model's bundle and says which version it is, without loading it or importing torch."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from namerec_core.errors import UsageError

BUNDLE_FORMAT = 1
READING_VERSION = 1
"""Raise this when the same bundle would give other names: pages are then read again."""
CONFIG_FILE, WEIGHTS_FILE, TOKENIZER_FILE = "config.json", "model.safetensors", "tokenizer.json"
MODEL_FILES = (CONFIG_FILE, WEIGHTS_FILE, TOKENIZER_FILE)
AUTO = "auto"
DEFAULT_TOKEN_BUDGET = 200_000

_WEIGHTS = Path(__file__).parent.parent / "weights"
_SHIPPED: dict[str, tuple[str, dict[str, Any]]] = {
    "ada-isbert": ("isbert", {}),
    "isbert": ("isbert", {"overlap": 0.5}),
    "cognn": ("cognn", {}),
}
MODEL_NAMES = (AUTO, *_SHIPPED)


@dataclass(frozen=True)
class Bundle:
    folder: Path
    architecture: str
    settings: dict[str, Any]
    digest: str

    @property
    def label(self) -> str:
        """The model and its version, as the `model` column gives them: `ada-isbert@3f9a01bc`."""
        is_adaptive = self.architecture == "isbert" and self.settings.get("overlap") is None
        return f"{'ada-isbert' if is_adaptive else self.architecture}@{self.digest[:8]}"


def find_bundles(model: str | Path) -> list[Bundle]:
    """The bundle that `model` names, and after it the fallback, which only `auto` has."""
    if model == AUTO:
        return find_bundles("ada-isbert") + find_bundles("cognn")
    if model in _SHIPPED:
        folder, overrides = _SHIPPED[str(model)]
        return [open_bundle(_WEIGHTS / folder, **overrides)]
    if not Path(model).is_dir():
        raise UsageError(f"{model}: unknown model; use {', '.join(MODEL_NAMES)} or the folder of a bundle")
    return [open_bundle(Path(model))]


def open_bundle(folder: Path, **overrides: Any) -> Bundle:
    digest = hashlib.sha256()
    for name in MODEL_FILES:
        if not (folder / name).is_file():
            raise UsageError(f"{folder}: not a model bundle, as it has no {name}; `namerec train` writes one")
        digest.update((folder / name).read_bytes())
    try:
        config = json.loads((folder / CONFIG_FILE).read_bytes())
        if config["format"] > BUNDLE_FORMAT:
            raise UsageError(f"{folder}: bundle format {config['format']} is newer than this namerec; upgrade it")
        return Bundle(folder, config["architecture"], config["settings"] | overrides, digest.hexdigest())
    except (KeyError, TypeError, json.JSONDecodeError) as error:
        raise UsageError(f"{folder / CONFIG_FILE}: not the config of a namerec bundle ({error!r})") from error
