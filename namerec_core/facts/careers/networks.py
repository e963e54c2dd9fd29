"""The trained networks, and their bundle. They are small enough to run in numpy."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

from numpy.typing import NDArray
from safetensors.numpy import load_file

from namerec_core.errors import UsageError
from namerec_core.facts.careers.forest import Forest
from namerec_core.facts.careers.organisations import OrganisationTagger

BUNDLE_FORMAT = 2
CONFIG_FILE, WEIGHTS_FILE, TRAITS_FILE = "config.json", "model.safetensors", "traits.json"
FORESTS = ("subject", "role", "tense", "organisation", "year", "pair", "affiliation")
_SHIPPED = Path(__file__).parents[2] / "weights" / "careers"


@dataclass(frozen=True)
class Networks:
    tagger: OrganisationTagger
    forests: Mapping[str, Forest]

    @classmethod
    def load(cls, folder: Path) -> Self:
        if json.loads((folder / CONFIG_FILE).read_bytes())["format"] != BUNDLE_FORMAT:
            raise UsageError(f"{folder}: a bundle of another format; train it again with this version")
        traits, tensors = json.loads((folder / TRAITS_FILE).read_bytes()), load_file(folder / WEIGHTS_FILE)

        def weights_of(network: str) -> dict[str, NDArray[Any]]:
            own = (name for name in tensors if name.startswith(f"{network}."))
            return {name.partition(".")[2]: tensors[name] for name in own}

        tagger = OrganisationTagger(weights_of("tagger"), traits["tagger"], traits["words"])
        return cls(tagger, {name: Forest(weights_of(name), traits[name]) for name in FORESTS})


@cache
def shipped_networks() -> Networks:
    return Networks.load(_SHIPPED)
