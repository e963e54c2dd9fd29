from collections.abc import Sequence

from namerec_core.batching import batched
from namerec_core.evaluation.metrics import Tally, tally_entities
from namerec_core.models.lattice.model import Lattice
from namerec_core.names.entities import EntitySentence


def score_entities(lattice: Lattice, sentences: Sequence[EntitySentence]) -> dict[str, Tally]:
    """Whole sentences, and every type that the model has, as the literature scores these corpora."""
    batches = batched((sentence.text for sentence in sentences), len, 16_384)
    return tally_entities(sentences, [found for batch in batches for found in lattice.eval().entities(batch)])
