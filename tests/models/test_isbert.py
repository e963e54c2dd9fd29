from random import Random

import numpy as np
import pytest
import torch

from namerec_core.inference.bundles import find_bundles
from namerec_core.models.isbert.config import IsBERTConfig
from namerec_core.models.isbert.model import majority_vote
from namerec_core.names.labelling import WordClasses
from namerec_core.names.labels import Span
from namerec_core.names.tokens import tokenize
from tests.support.tiny_models import tiny_tagger

N_WORDS = 28


def riddles(tagger, cue_at, target_at, rng, n=8):
    """ "Doe" is a name if the cue is "y", and none if it is "n". They are in different chunks."""
    passages, spans = [], np.zeros((n, N_WORDS), np.int64)
    for number in range(n):
        words = rng.choices("aaab", k=N_WORDS)
        words[cue_at], words[target_at] = "ny"[number % 2], "Doe"
        spans[number, target_at] = Span.SINGLE * (number % 2)
        passages.append(tagger.vocabulary.encode(tokenize(" ".join(words))))
    return passages, spans


@pytest.mark.parametrize(("cue_at", "target_at"), [(1, N_WORDS - 2), (N_WORDS - 2, 1)], ids=["cue before", "cue after"])
@pytest.mark.parametrize("n_hops", [1, 0])
def test_only_hops_carry_a_cue_from_another_chunk(n_hops, cue_at, target_at):
    # Chunks hold words 0-15 and 12-27.
    tagger, rng = tiny_tagger("isbert", n_hops=n_hops, initial_gate=1.0), Random(0)
    optimizer = torch.optim.Adam(tagger.parameters(), 1e-3, (0.9, 0.98))
    for _ in range(600):
        passages, spans = riddles(tagger, cue_at, target_at, rng)
        optimizer.zero_grad()
        tagger.loss(passages, WordClasses(spans.ravel(), np.zeros_like(spans).ravel())).backward()
        optimizer.step()

    passages, spans = riddles(tagger, cue_at, target_at, rng, n=200)
    answers = tagger.eval()(passages).span.argmax(1).view(-1, N_WORDS)[:, target_at].numpy()
    accuracy = (answers == spans[:, target_at]).mean()
    assert accuracy > 0.98 if n_hops else accuracy < 0.65


def test_passes_follow_the_papers_equations():
    tagger = tiny_tagger("isbert", n_hops=2, initial_gate=1.0).eval()
    seen = {}
    tagger.hops.register_forward_hook(lambda _, inputs, output: seen.update(lower=inputs[1], output=output))
    tagger([tagger.vocabulary.encode(tokenize(" ".join(Random(0).choices("abc", k=40))))])  # three full chunks
    k = 4

    def bert(*parts):
        return tagger.encoder.upper(torch.cat(parts)[None], torch.ones(1, 17, dtype=torch.bool))[0]

    def hop(chunks):
        forward = [bert(chunks[0])]
        for chunk in chunks[1:]:
            forward.append(bert(chunk[:1], forward[-1][-k:], chunk[1 + k :]))
        backward = [bert(forward[-1])]
        for chunk in reversed(forward[:-1]):
            backward.insert(0, bert(chunk[:-k], backward[0][1 : 1 + k]))
        return torch.stack(backward)

    torch.testing.assert_close(seen["output"], hop(hop(seen["lower"]) + seen["lower"]))


def test_most_pieces_win_and_a_tie_goes_to_the_more_probable_class():
    pieces = torch.tensor([[0.6, 0.4], [0.6, 0.4], [0.01, 0.99], [0.6, 0.4], [0.1, 0.9]])
    words = majority_vote(pieces.log(), torch.tensor([0, 0, 0, 1, 1]), 2)
    assert words.argmax(1).tolist() == [0, 1]


def test_ada_isbert_overlaps_longer_pages_more_and_isbert_always_by_half():
    adaptive, fixed = (IsBERTConfig(**find_bundles(model)[0].settings) for model in ("ada-isbert", "isbert"))
    lengths = [50, 300, 20_000, 50_000, 100_000, 200_000]
    assert [adaptive.overlap_for(length) for length in lengths] == [0, 12, 25, 38, 50, 63]
    assert {fixed.overlap_for(length) for length in lengths} == {63}
    assert adaptive.n_hops >= 1
