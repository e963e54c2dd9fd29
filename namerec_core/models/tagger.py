"""What the networks that label words have in common."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

import torch
from tokenizers import Tokenizer
from torch import Tensor

from namerec_core.models.inputs import Passage, Vocabulary
from namerec_core.models.name_model import NameModel
from namerec_core.names.labelling import WordClasses
from namerec_core.names.labels import N_FORM_CLASSES, N_SPAN_CLASSES

if TYPE_CHECKING:
    from transformers import BertModel


@dataclass(frozen=True)
class Scores:
    """Log-scores of the span classes and of the form classes."""

    span: Tensor
    form: Tensor


class Tagger(NameModel):
    config_type: ClassVar[type]
    vocabulary_type: ClassVar[type[Vocabulary]] = Vocabulary
    trains_in_bfloat16_on_gpu: ClassVar[bool] = True

    def __init__(self, config: Any, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.config = config
        self.vocabulary = vocabulary

    @classmethod
    def from_files(cls, settings: Mapping[str, Any], vocabulary_file: Path) -> Self:
        return cls(cls.config_type(**settings), cls.vocabulary_type(Tokenizer.from_file(str(vocabulary_file))))

    @classmethod
    @abstractmethod
    def from_bert(cls, bert: "BertModel", settings: Mapping[str, Any], tokenizer: Tokenizer) -> Self:
        """With as many of its first weights from BERT as it can use."""

    def save_vocabulary(self, file: Path) -> None:
        self.vocabulary.tokenizer.save(str(file), pretty=False)

    @abstractmethod
    def forward(self, passages: Sequence[Passage]) -> Scores:
        """(words, classes), for the words of all passages end to end."""

    @abstractmethod
    def loss(self, passages: Sequence[Passage], classes: WordClasses) -> Tensor:
        """The mean negative log-likelihood. Words of unknown form count for their span alone."""

    def transitions(self) -> Scores:
        """(previous class, following class)."""
        return Scores(torch.zeros(N_SPAN_CLASSES, N_SPAN_CLASSES), torch.zeros(N_FORM_CLASSES, N_FORM_CLASSES))

    def for_inference(self, device: torch.device, dtype: torch.dtype) -> Self:
        """Output layers stay in float32: half precision would round close scores into ties."""
        for name, weight in self.named_parameters():
            is_output = not {"output", "crf"}.isdisjoint(name.split("."))
            weight.data = weight.data if is_output else weight.data.to(dtype)
        return self.to(device).eval()
