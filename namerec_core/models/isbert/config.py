from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, kw_only=True)
class IsBERTConfig:
    hidden_width: int = 384
    intermediate_width: int = 1536
    n_heads: int = 12
    head_width: int = 32
    n_layers: int = 3
    n_repeated_layers: int = 1
    """The top layers, which every pass repeats. The paper repeats them all."""
    n_hops: int = 1
    """With 0 the model is a plain encoder."""
    initial_gate: float = 0.25
    """How much of a pass's result replaces what was there, before training. The paper has 1."""
    chunk_size: int = 128
    """In word pieces, with the leading [CLS] or $$."""
    overlap: float | None = None
    """The ratio that neighbouring chunks share. None picks it by length: Ada-IsBERT."""
    overlap_thresholds: tuple[int, ...] = (127, 16_384, 32_768, 65_536, 131_072)
    """The overlap grows from 0 to 0.5 in equal steps as a page gets longer than each of these."""
    dropout: float = 0.0

    def __post_init__(self) -> None:
        if not 1 <= self.n_repeated_layers <= self.n_layers:
            raise ValueError("n_repeated_layers must be between 1 and n_layers")
        if self.overlap is not None and not 0 <= self.overlap <= 0.5:
            raise ValueError("overlap must be between 0 and 0.5")

    def overlap_for(self, page_length: int) -> int:
        """The paper's k, in word pieces."""
        ratio = self.overlap
        if ratio is None:
            ratio = 0.5 * bisect_left(self.overlap_thresholds, page_length) / len(self.overlap_thresholds)
        return int(ratio * (self.chunk_size - 1))


def variant_of(settings: Mapping[str, Any]) -> str | None:
    return "ada-isbert" if settings.get("overlap") is None else None
