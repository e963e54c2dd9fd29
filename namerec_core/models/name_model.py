from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, Self

import torch
from numpy.typing import NDArray
from torch import Tensor, nn


class NameModel(nn.Module, ABC):
    """What loading, saving and training need of every network."""

    architecture: ClassVar[str]
    """Its key in `ARCHITECTURES`."""
    config: Any
    """A dataclass, whose fields are a bundle's settings."""

    @classmethod
    @abstractmethod
    def from_files(cls, settings: Mapping[str, Any], vocabulary_file: Path) -> Self:
        """Without its weights."""

    @abstractmethod
    def save_vocabulary(self, file: Path) -> None: ...

    @property
    @abstractmethod
    def pretrained_vectors(self) -> nn.Module:
        """Those of pieces or characters, which a recipe may leave as they are."""

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def on_device(self, array: NDArray[Any]) -> Tensor:
        return torch.from_numpy(array).to(self.device, non_blocking=True)
