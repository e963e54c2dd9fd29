"""The one file that knows Hugging Face's BERT."""

import torch
from torch import Tensor, nn
from transformers.models.bert.configuration_bert import BertConfig
from transformers.models.bert.modeling_bert import BertModel

from namerec_core.models.isbert.config import IsBERTConfig


class Encoder(nn.Module):
    """BERT in two halves, so that the top one can be run again on its own output."""

    def __init__(self, config: IsBERTConfig, vocabulary_size: int) -> None:
        super().__init__()
        self.n_lower_layers = config.n_layers - config.n_repeated_layers
        bert_config = BertConfig.from_dict(
            {
                "vocab_size": vocabulary_size,
                "hidden_size": config.hidden_width,
                "intermediate_size": config.intermediate_width,
                "num_attention_heads": config.n_heads,
                "num_hidden_layers": config.n_layers,
                "max_position_embeddings": config.chunk_size,
                "hidden_dropout_prob": config.dropout,
                "attention_probs_dropout_prob": 0.0,
                "attn_implementation": "sdpa",
            }
        )
        self.bert = BertModel(bert_config, add_pooling_layer=False)

    @property
    def pieces(self) -> nn.Embedding:
        return self.bert.embeddings.word_embeddings

    def lower(self, vectors: Tensor, filled: Tensor) -> Tensor:
        """Add positions to (chunks, size, width) and run the layers that are not repeated."""
        states = self.bert.embeddings(inputs_embeds=vectors)
        return _run(self.bert.encoder.layer[: self.n_lower_layers], states, filled)

    def upper(self, states: Tensor, filled: Tensor) -> Tensor:
        return _run(self.bert.encoder.layer[self.n_lower_layers :], states, filled)

    def start_from(self, pretrained: BertModel) -> None:
        """Take a pretrained model's embeddings and as many of its first layers as fit."""
        weights = pretrained.state_dict()
        positions = "embeddings.position_embeddings.weight"
        weights[positions] = weights[positions][: self.bert.config.max_position_embeddings]
        self.bert.load_state_dict({name: weights[name] for name in self.bert.state_dict()})


def _run(layers: nn.Module, states: Tensor, filled: Tensor) -> Tensor:
    mask = torch.zeros_like(filled, dtype=states.dtype).masked_fill(~filled, -torch.inf)[:, None, None]
    for layer in layers.children():
        states = layer(states, mask)
    return states
