"""Validate one person's labels, and measure how far two people's agree."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from namerec_core.annotation.files import PageFiles
from namerec_core.errors import UsageError
from namerec_core.names.finegrained import entries_of, parse_entry
from namerec_core.names.labelling import LabelledText, word_classes
from namerec_core.names.labels import Span, positions
from namerec_core.names.name import Name
from namerec_core.names.tokens import tokenize


def problems(files: PageFiles) -> Iterator[str]:
    """All of them, where reading the page stops at the first."""
    try:
        text, entries = files.text(), entries_of(files.labels())
    except (UsageError, ValueError) as error:
        yield str(error)
        return
    names: list[Name] = []
    for entry in entries:
        try:
            names += (mentions := parse_entry(text, entry))
        except ValueError as error:
            yield str(error)
            continue
        if mentions and [word.position for word in mentions[0].words] != positions(len(mentions[0].words)):
            yield f"{mentions[0].text!r} has the form {mentions[0].form}, which does not run Begin, Inside, End"
    for a, b in pairwise(sorted(names, key=lambda name: name.start_char)):
        if b.start_char < a.end_char:
            yield f"{a.text!r} at {a.start_char} overlaps {b.text!r} at {b.start_char}"


class Agreement(NamedTuple):
    """Cohen's kappa; None where there is nothing to agree on."""

    names: float | None
    """Over all words: outside a name, at its start, or further in it."""
    forms: float | None
    """Over the words that both put in a name: first, middle or last, and full or initial."""


def agreement(pairs: Sequence[tuple[LabelledText, LabelledText]]) -> Agreement:
    spans: Counter[tuple[int, int]] = Counter()
    forms: Counter[tuple[int, int]] = Counter()
    plain = {Span.SINGLE: Span.BEGIN, Span.END: Span.INSIDE}
    for first, second in pairs:
        tokens = tokenize(first.text)
        a, b = word_classes(tokens, first.names), word_classes(tokens, second.names)
        spans.update((plain.get(x, x), plain.get(y, y)) for x, y in zip(a.span.tolist(), b.span.tolist(), strict=True))
        forms.update((x, y) for x, y in zip(a.form.tolist(), b.form.tolist(), strict=True) if x and y)
    return Agreement(kappa(spans), kappa(forms))


def kappa(counts: Counter[tuple[int, int]]) -> float | None:
    """`counts` says how often the first gave one class where the second gave another, or the same."""
    first: Counter[int] = Counter()
    second: Counter[int] = Counter()
    for (a, b), count in counts.items():
        first[a] += count
        second[b] += count
    n, agreed = counts.total(), sum(counts[label, label] for label in first)
    by_chance = sum(first[label] * second[label] for label in first)
    return None if by_chance == n * n else (n * agreed - by_chance) / (n * n - by_chance)
