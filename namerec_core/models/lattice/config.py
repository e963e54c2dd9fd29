from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class LatticeConfig:
    entity_types: Sequence[str]
    character_width: int = 96
    word_width: int = 32
    n_word_vectors: int = 30_000
    """This many of the commonest words have a vector of their own."""
    n_bigram_buckets: int = 0
    """With 0, the model reads no bigrams."""
    bigram_width: int = 32
    hidden_width: int = 100
    """Of each direction."""
    dropout: float = 0.3
    match_dropout: float = 0.0
    """The share of lexicon matches that training hides, as most real names are in no lexicon."""
    character_dropout: float = 0.0
    """The share of characters whose vector training hides, so that the context has to tell."""
    side_types: Sequence[str] = ()
    """Types that a second output learns and nothing reads: knowing places helps to tell them from people."""
