"""The table of name models. A new one is a folder beside this file, and a line here. It loads no torch."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from namerec_core.models.isbert.config import variant_of

if TYPE_CHECKING:
    from namerec_core.models.name_model import NameModel


class Labels(Enum):
    """The label scheme decides how a model's scores become names, and what it can learn from."""

    WORDS = auto()
    CHARACTERS = auto()


@dataclass(frozen=True)
class Architecture:
    network_path: str
    labels: Labels
    vocabulary_file: str
    has_token_budget: bool = False
    """Whether it is too costly for a page of more than `token_budget` word pieces."""
    variant: Callable[[Mapping[str, Any]], str | None] = lambda _: None
    """What a model with these settings is called, if not by the name of its architecture."""
    is_multilingual: bool = False
    """Whether it reads Japanese and Korean, and so can be the second reader beside an English model."""

    @property
    def network(self) -> type["NameModel"]:
        network: type[NameModel] = resolve_name(f"{__package__}.{self.network_path}")
        return network


ARCHITECTURES = {
    "isbert": Architecture("isbert.model:IsBERT", Labels.WORDS, "tokenizer.json", True, variant_of),
    "cognn": Architecture("cognn.model:CogNN", Labels.WORDS, "tokenizer.json"),
    "multilingual": Architecture(
        "multilingual.model:Multilingual", Labels.WORDS, "tokenizer.json", True, is_multilingual=True
    ),
    "lattice": Architecture("lattice.model:Lattice", Labels.CHARACTERS, "lexicon.json"),
}
