"""Tags the names of institutions with a small convolutional network."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namerec_core.facts.careers.institutions import is_department, known_institutions
from namerec_core.names.name import fold

Floats = NDArray[np.float32]

TOKEN = re.compile(r"\w+|\n+|\t|\S")
OUTSIDE, BEGIN, INSIDE = range(3)
DILATIONS = (1, 1, 2, 3)
_LIKELY = 0.4
_LOOSE_ENDS = frozenset("of the at and in for de from".split())


class Organisation(NamedTuple):
    start: int
    end: int
    text: str
    probability: float


def traits_of(word: str) -> tuple[str, ...]:
    folded = fold(word)
    shape = re.sub(r"(.)\1+", r"\1\1", re.sub(r"\d", "0", "".join("X" if c.isupper() else "x" if c.islower() else c for c in word)))
    return f"word {folded}", f"start {folded[:5]}", f"end {folded[-3:]}", f"shape {shape[:6]}", f"known {word in _short_names()}"


@cache
def _short_names() -> frozenset[str]:
    return frozenset(name for names in known_institutions() for name in names if " " not in name)


class OrganisationTagger:
    def __init__(self, weights: Mapping[str, Floats], traits: Sequence[str], words: Sequence[str]) -> None:
        """`words` have pretrained vectors. Row 0 of each table is for what is unknown."""
        self._weights = weights
        self._traits = {trait: row for row, trait in enumerate(traits, 1)}
        self._words = {word: row for row, word in enumerate(words, 1)}
        self.rows_of = lru_cache(maxsize=50_000)(self._rows_of)

    def find(self, text: str, passages: Sequence[tuple[int, int]]) -> list[Organisation]:
        tokens = [token for start, end in passages for token in (*TOKEN.finditer(text, start, end), None)]
        if not tokens:
            return []
        rows = np.array([self.rows_of(token[0] if token else "\n") for token in tokens])
        probabilities = self._probabilities(rows)
        found = []
        for run in _runs(probabilities, tokens):
            words = [token for index in run if (token := tokens[index])]
            while words and (not words[-1][0].isalnum() or words[-1][0] in _LOOSE_ENDS):
                words.pop()
            while words and (not words[0][0].isalnum() or words[0][0] in _LOOSE_ENDS):
                words.pop(0)
            if words:
                start, end = words[0].start(), words[-1].end()
                end += text.count("(", start, end) > text.count(")", start, end) and text[end : end + 1] == ")"
                name = " ".join(text[start:end].split())
                if len(name) > 1 and not is_department(name):
                    found.append(Organisation(start, end, name, float(1 - probabilities[run, OUTSIDE].mean())))
        return found

    def _rows_of(self, word: str) -> tuple[int, ...]:
        return self._words.get(fold(word), 0), *(self._traits.get(trait, 0) for trait in traits_of(word))

    def _probabilities(self, rows: NDArray[np.int64]) -> Floats:
        """(tokens, 1 + traits) -> (tokens, labels)."""
        weights = self._weights
        state = weights["vectors"][rows[:, 0]] @ weights["projection"] + weights["traits"][rows[:, 1:]].sum(1)
        for layer, step in enumerate(DILATIONS):
            before, own, after = weights["kernels"][layer]
            mixed = state @ own + weights["biases"][layer]
            mixed[step:] += state[:-step] @ before
            mixed[:-step] += state[step:] @ after
            state = state + np.maximum(mixed, 0)
        return softmax(state @ weights["output"])


def _runs(probabilities: Floats, tokens: Sequence[re.Match[str] | None]) -> Iterator[list[int]]:
    run: list[int] = []
    for index in np.flatnonzero(probabilities[:, OUTSIDE] < 1 - _LIKELY).tolist():
        token = tokens[index]
        if token and not token[0].isspace():
            if run and (index > run[-1] + 1 or probabilities[index, BEGIN] > probabilities[index, INSIDE]):
                yield run
                run = []
            run.append(index)
    yield run


def softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(-1, keepdims=True))
    shares: Floats = powers / powers.sum(-1, keepdims=True)
    return shares
