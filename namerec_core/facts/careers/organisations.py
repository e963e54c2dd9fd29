"""Tags the names of institutions with a small convolutional network."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namerec_core.facts.careers.institutions import is_department, is_specific, known_institutions, says_its_kind
from namerec_core.names.name import fold

Floats = NDArray[np.float32]

# Boxes side by side leave their words glued together: "ProfessorAston University".
TOKEN = re.compile(r"[A-Z]?[a-z]{5,30}(?=[A-Z])|\w+|\n+|\t|\S")
OUTSIDE, BEGIN, INSIDE = range(3)
DILATIONS = (1, 2, 4, 1)
_LIKELY, _POSSIBLE, _CLEAR_START = 0.35, 0.2, 3
_REST_OF_WORD = re.compile(r"-[^\W\d]+")
_LOOSE_ENDS = frozenset("of the at and in for de from et do di del".split())


class Organisation(NamedTuple):
    start: int
    end: int
    text: str
    probability: float


def traits_of(word: str) -> tuple[str, ...]:
    folded = fold(word)
    shape = re.sub(
        r"(.)\1+", r"\1\1", re.sub(r"\d", "0", "".join("X" if c.isupper() else "x" if c.islower() else c for c in word))
    )
    return (
        f"word {folded}",
        f"start {folded[:5]}",
        f"end {folded[-3:]}",
        f"shape {shape[:6]}",
        f"known {word in _short_names()}",
    )


@cache
def _short_names() -> frozenset[str]:
    return frozenset(name for names in known_institutions() for name in names if " " not in name)


class OrganisationTagger:
    def __init__(self, weights: Mapping[str, Floats], traits: Sequence[str], words: Sequence[str]) -> None:
        """`words` have pretrained vectors. Row 0 of each table is for what is unknown."""
        self._weights = {name: tensor.astype(np.float32) for name, tensor in weights.items()}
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
            if span := _trimmed(text, [token for index in run if (token := tokens[index])]):
                name = " ".join(text[span[0] : span[1]].split())
                if is_specific(name) and not is_department(name):
                    found.append(Organisation(*span, name, float(1 - probabilities[run, OUTSIDE].mean())))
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
    """A name that has begun goes on over words that would not start one."""
    run: list[int] = []
    for index in np.flatnonzero(probabilities[:, OUTSIDE] < 1 - _POSSIBLE).tolist():
        token, (outside, begin, inside) = tokens[index], probabilities[index].tolist()
        if not token or token[0].isspace():
            continue
        is_likely, is_next = outside < 1 - _LIKELY, bool(run) and index == run[-1] + 1
        if is_next and begin < _CLEAR_START * inside and (is_likely or token[0].istitle() or token[0] in _LOOSE_ENDS):
            run.append(index)
        elif is_likely:
            yield run
            run = [index]
    yield run


def _trimmed(text: str, words: list[re.Match[str]]) -> tuple[int, int] | None:
    """A name does not start or end with a mark or a small word, nor end with an open bracket or half a word."""
    firm = [word for word in words if word[0].isalnum() and word[0] not in _LOOSE_ENDS]
    while firm and firm[-1][0].islower() and firm[-1][0].isascii() and not _goes_with_the_name(text, firm[-1]):
        firm.pop()
    if not firm:
        return None
    start, end = firm[0].start(), firm[-1].end()
    if text.count("(", start, end) > text.count(")", start, end):
        return start, end + 1 if text[end : end + 1] == ")" else len(
            text[start:end].rpartition("(")[0].rstrip()
        ) + start
    rest = _REST_OF_WORD.match(text, end)
    return start, rest.end() if rest else end


def _goes_with_the_name(text: str, word: re.Match[str]) -> bool:
    """Names end in lower case in "Aston university" and "Institut de physique", but seldom otherwise."""
    return says_its_kind(word[0]) or text.endswith((" de ", " di ", " de la ", " d'"), 0, word.start())


def softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(-1, keepdims=True))
    shares: Floats = powers / powers.sum(-1, keepdims=True)
    return shares
