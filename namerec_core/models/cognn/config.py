from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class CogNNConfig:
    piece_width: int = 160
    shape_width: int = 32
    hidden_width: int = 100
    """Of each direction of each LSTM."""
    n_layers: int = 1
    dropout: float = 0.2
    chunk_size: int = 160
    """In tokens. Longer passages are read in chunks that overlap by an eighth."""
