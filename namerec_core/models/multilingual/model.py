from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self

from tokenizers import Tokenizer
from torch import nn

from namerec_core.models.isbert.model import IsBERT
from namerec_core.models.multilingual.vocabulary import MultilingualVocabulary, pruned

if TYPE_CHECKING:
    from transformers import BertModel


class Multilingual(IsBERT):
    """IsBERT's network, on the vocabulary of a multilingual model."""

    architecture = "multilingual"
    vocabulary_type = MultilingualVocabulary

    @classmethod
    def from_bert(cls, bert: "BertModel", settings: Mapping[str, Any], tokenizer: Tokenizer) -> Self:
        tokenizer, kept = pruned(tokenizer)
        bert.set_input_embeddings(nn.Embedding.from_pretrained(bert.embeddings.word_embeddings.weight[kept]))
        return super().from_bert(bert, settings, tokenizer)
