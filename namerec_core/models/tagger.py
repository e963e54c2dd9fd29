"""What CogNN and IsBERT have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from namerec_core.models.inputs import Passage, Vocabulary
from namerec_core.models.packed import pack_linears
from namerec_core.names.labelling import WordClasses
from namerec_core.names.labels import N_FORM_CLASSES, N_SPAN_CLASSES


@dataclass(frozen=True)
class Scores:
    """Log-scores of the span classes and of the form classes."""

    span: Tensor
    form: Tensor


class Tagger(nn.Module, ABC):
    architecture: ClassVar[str]

    def __init__(self, config: Any, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.config = config
        self.vocabulary = vocabulary

    @abstractmethod
    def forward(self, passages: Sequence[Passage]) -> Scores:
        """(words, classes), for the words of all passages end to end."""

    @abstractmethod
    def loss(self, passages: Sequence[Passage], classes: WordClasses) -> Tensor:
        """The mean negative log-likelihood. Words of unknown form count for their span alone."""

    def transitions(self) -> Scores:
        """(previous class, following class)."""
        return Scores(torch.zeros(N_SPAN_CLASSES, N_SPAN_CLASSES), torch.zeros(N_FORM_CLASSES, N_FORM_CLASSES))

    def for_reading(self, device: torch.device, dtype: torch.dtype) -> Self:
        """Output layers stay in float32: half precision would round close scores into ties."""
        for name, weight in self.named_parameters():
            is_output = not {"output", "crf"}.isdisjoint(name.split("."))
            weight.data = weight.data if is_output else weight.data.to(dtype)
        if device.type == "cpu":
            pack_linears(self, dtype)
        return self.to(device).eval()

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def on_device(self, array: NDArray[Any]) -> Tensor:
        return torch.from_numpy(array).to(self.device, non_blocking=True)
