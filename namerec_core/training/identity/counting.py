"""Bibliographies -> the lexicon."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModel, AutoTokenizer

from namerec_core.batching import batched
from namerec_core.identity.evidence import words_of
from namerec_core.identity.lexicon import UNSEEN, Lexicon, first_name_of, spelled_plainly
from namerec_core.names.person_name import person_name
from namerec_core.training.corpora.bibliographies import Publication
from namerec_core.training.identity.anthology import Paper

_WORDS_A_BATCH = 256
_N_ORIGINS, _N_ITERATIONS, _SMOOTHING = 10, 120, 0.3


def build_lexicon(
    corpora: Sequence[Sequence[Publication]], papers: Sequence[Paper], encoder: str, n_words: int, width: int
) -> Lexicon:
    surnames: Counter[str] = Counter()
    pairs: list[tuple[str, str]] = []
    for corpus in corpora:
        names = [person_name(" ".join(x.given), None, " ".join(x.family)) for one in corpus for x in one.authors]
        for name, n in Counter(name for name in names if name.is_whole).items():
            # Initials hide how many Y. Wangs there are, so a spelling with initials counts more if it is frequent.
            surname, n_people = spelled_plainly(name.family[-1]), 1 if name.has_full_given else round(n**0.7)
            surnames[surname] += n_people
            pairs += [(surname, spelled_plainly(name.given[0])[:1])] * n_people
            pairs += [(surname, first_name_of(name.given))] * (len(name.given[0]) > 1)
    initials, first_names = (Counter(given for _, given in pairs if (len(given) > 1) == full) for full in (False, True))
    rarities = _rarities(surnames, least=3), _rarities(initials, least=1) | _rarities(first_names, least=1)
    words = _frequent_words(corpora, n_words)
    vectors, origins = _word_vectors(words, encoder, width), _origins(pairs, *map(list, rarities))
    return Lexicon(*rarities, _nicknames(papers), words, vectors, origins)


def _rarities(counts: Counter[str], *, least: int) -> dict[str, float]:
    total = counts.total()
    return {word: min(UNSEEN, round(math.log(total / n), 1)) for word, n in sorted(counts.items()) if n >= least}


def _origins(pairs: Sequence[tuple[str, str]], surnames: list[str], given_names: list[str]) -> NDArray[np.float16]:
    """Sorts names into classes in which surnames and given names mix freely. They turn out to be regions of the world.

    This is expectation-maximisation in which no pair votes on itself, or every rare name would be sure of its class.
    """
    rows = {word: row for row, word in enumerate(surnames)}
    given_rows = {word: row for row, word in enumerate(given_names, len(surnames))}
    sides = np.array([(rows[a], given_rows[b]) for a, b in pairs if a in rows and b in given_rows]).T
    is_initial = np.array([len(word) == 1 for word in given_names])[sides[1] - len(surnames)].astype(int)
    n_rows = len(surnames) + len(given_names)
    shares = np.random.default_rng(0).dirichlet([0.3] * _N_ORIGINS, n_rows)[sides[0]]
    for _ in range(_N_ITERATIONS):
        counts = np.stack([np.bincount(sides.ravel(), np.tile(one, 2), n_rows) for one in shares.T], 1)
        sizes = np.stack([np.bincount(is_initial, one) for one in shares.T], 1)
        prior = sizes.sum(0) / sizes.sum()
        surname, given = (np.maximum(counts[side] - shares, 0) + _SMOOTHING * prior for side in sides)
        shares = surname * given / sizes[is_initial]
        shares /= shares.sum(1, keepdims=True)
    # P(class | surname), and P(class | given name) / P(class).
    origins = (counts + _SMOOTHING * prior) / (counts + _SMOOTHING * prior).sum(1, keepdims=True)
    origins[len(surnames) :] /= (sizes / sizes.sum(1, keepdims=True))[[int(len(word) == 1) for word in given_names]]
    return np.asarray(origins, np.float16)


def _nicknames(papers: Iterable[Paper]) -> list[str]:
    """Pairs of first names that at least two people have both used."""
    used: dict[str, set[str]] = defaultdict(set)
    for paper in papers:
        for author, (given, family) in zip(paper.authors, paper.spellings, strict=True):
            used[author].update(word for word in person_name(given, None, family).given[:1] if len(word) > 2)
    pairs = Counter(" ".join(pair) for names in used.values() for pair in combinations(sorted(names), 2))
    return sorted(pair for pair, n in pairs.items() if n > 1)


def _frequent_words(corpora: Sequence[Sequence[Publication]], n_words: int) -> list[str]:
    """Each field has the same say, whatever the size of its bibliography."""
    shares: defaultdict[str, float] = defaultdict(float)
    for corpus in corpora:
        for word, n in Counter(word for one in corpus for word in words_of(f"{one.title} {one.venue}")).items():
            shares[word] += (n - 0.9) / math.sqrt(len(corpus))
    return sorted(shares, key=lambda word: (-shares[word], word))[:n_words]


@torch.inference_mode()
def _word_vectors(words: Sequence[str], encoder: str, width: int) -> NDArray[np.int8]:
    """Each word as a sentence encoder reads it alone, on the main axes of all of them."""
    tokenizer, model = AutoTokenizer.from_pretrained(encoder), AutoModel.from_pretrained(encoder).eval()
    rows = []
    for batch in batched(words, lambda _: 1, _WORDS_A_BATCH):
        inputs = tokenizer(batch, padding=True, return_tensors="pt")
        rows.append((model(**inputs).last_hidden_state * inputs["attention_mask"][..., None]).sum(1))
    vectors = torch.nn.functional.normalize(torch.cat(rows))
    vectors -= vectors.mean(0)
    vectors = torch.nn.functional.normalize(vectors @ torch.linalg.svd(vectors, full_matrices=False).Vh[:width].T)
    vectors *= torch.log(10 + torch.arange(len(words)))[:, None]
    return (vectors * 127 / vectors.abs().max()).round().to(torch.int8).numpy()
