"""Labelled texts -> shuffled batches. A passage keeps its chunks in order (section 4.2.1)."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from namerec_core.batching import batched
from namerec_core.models.inputs import Passage, Vocabulary
from namerec_core.names.labelling import LabelledText, WordClasses, word_classes
from namerec_core.names.labels import Span
from namerec_core.names.tokens import tokenize
from namerec_core.training.recipe import Stage

# Passages of about one length share a batch, which spares most padding.
_LENGTH_STEP = 8
# Few pages are long enough for Ada-IsBERT's wider overlaps, so some batches pretend to be from one.
_LONG_PAGE_RATE, _LONG_PAGES = 0.15, (2**15, 2**16, 2**17, 2**18, 2**18)


@dataclass(frozen=True)
class Batch:
    passages: list[Passage]
    classes: WordClasses


def make_batches(texts: Iterable[LabelledText], vocabulary: Vocabulary, stage: Stage, rng: Random) -> list[Batch]:
    examples = []
    for text in texts:
        passages = list(_examples(text, vocabulary, stage.passage_tokens, rng))
        examples += rng.sample(passages, min(len(passages), stage.passages_per_page or len(passages)))
    rng.shuffle(examples)
    examples.sort(key=lambda example: -(-len(example[0]) // _LENGTH_STEP))
    batches = [_batch(batch, rng) for batch in batched(examples, lambda example: len(example[0]), stage.batch_tokens)]
    rng.shuffle(batches)
    return batches


def _batch(examples: list[tuple[Passage, WordClasses]], rng: Random) -> Batch:
    passages, classes = zip(*examples, strict=True)
    if rng.random() < _LONG_PAGE_RATE:
        page_length = rng.choice(_LONG_PAGES)
        passages = tuple(replace(passage, page_length=page_length) for passage in passages)
    spans, forms = np.concatenate([one.span for one in classes]), np.concatenate([one.form for one in classes])
    return Batch(list(passages), WordClasses(spans, forms))


def _examples(
    text: LabelledText, vocabulary: Vocabulary, limit: int, rng: Random
) -> Iterator[tuple[Passage, WordClasses]]:
    tokens = tokenize(text.text)
    classes = word_classes(tokens, text.names)
    # Cuts fall outside names, and at other places in each epoch.
    may_cut = np.zeros(len(tokens.strings), bool)
    lucky = np.random.default_rng(rng.getrandbits(64)).random(len(tokens.words)) < 0.6
    may_cut[tokens.words] = lucky & ~np.isin(classes.span, (Span.INSIDE, Span.END))
    start = 0
    for passage in vocabulary.encode(tokens).cut(limit, may_cut):
        stop = start + int(passage.is_word.sum())
        if stop > start:
            yield passage, WordClasses(classes.span[start:stop], classes.form[start:stop])
        start = stop
