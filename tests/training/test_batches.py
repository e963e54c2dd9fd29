from random import Random

from namerec_core.models.isbert.config import IsBERTConfig
from namerec_core.names.labelling import LabelledText
from namerec_core.training.batches import make_batches
from namerec_core.training.recipe import Stage
from tests.support.tiny_models import tiny_vocabulary


def test_short_pages_train_every_overlap_that_long_pages_are_read_with():
    stage, config = Stage(epochs=1, learning_rate=1, batch_tokens=1), IsBERTConfig()
    batches = make_batches([LabelledText("a b " * 100, [])] * 100, tiny_vocabulary(), stage, Random(0))
    overlaps = {config.overlap_for(passage.page_length) for batch in batches for passage in batch.passages}
    assert overlaps == {config.overlap_for(length + 1) for length in config.overlap_thresholds}
