import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from namerec_core.models.chunks import plan_chunks
from namerec_core.models.inputs import concatenate
from namerec_core.names.tokens import tokenize
from tests.support.tiny_models import tiny_vocabulary

SIZE = 8


@given(st.lists(st.tuples(st.integers(1, 50), st.integers(0, SIZE // 2)), min_size=1, max_size=5))
def test_chunks_cover_each_sequence_in_order_and_share_the_overlap(sequences):
    lengths, overlaps = zip(*sequences, strict=True)
    chunks = plan_chunks(lengths, overlaps, SIZE)

    assert chunks.items.ravel()[chunks.best_place].tolist() == list(range(sum(lengths)))
    assert chunks.filled.ravel()[chunks.best_place].all()
    for number, (length, overlap) in enumerate(sequences):
        own = chunks.sequence == number
        first, *others = (
            items[filled].tolist() for items, filled in zip(chunks.items[own], chunks.filled[own], strict=True)
        )
        start = sum(lengths[:number])
        assert first + [item for chunk in others for item in chunk[overlap:]] == list(range(start, start + length))
    for step in range(1, chunks.step.max() + 1):
        continued = chunks.sequence[chunks.step == step].tolist()
        assert chunks.sequence[chunks.step == step - 1].tolist()[: len(continued)] == continued


@given(st.text("jane doe.\n王", min_size=1).filter(str.strip), st.integers(8, 30), st.randoms())
def test_cutting_a_page_loses_nothing_and_keeps_to_the_limit(text, limit, rng):
    page = tiny_vocabulary().encode(tokenize(text))
    sections = page.cut(limit, np.array([rng.random() < 0.3 for _ in page.n_pieces]))
    assert max(map(len, sections)) <= limit
    assert concatenate(sections).pieces.tolist() == page.pieces.tolist()
    assert concatenate(sections).is_word.tolist() == page.is_word.tolist()
