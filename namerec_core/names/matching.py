"""Compares two sets of names on one text word by word, so that a dot more or less makes no difference."""

from collections.abc import Sequence
from typing import NamedTuple

from namerec_core.names.labelling import word_classes
from namerec_core.names.name import Name
from namerec_core.names.tokens import Tokens, tokenize

WordForms = dict[int, int]
"""A name as the form class of each of its words, by their numbers in the text."""


class Difference(NamedTuple):
    kind: str
    """`only first`, `only second`, `words` or `parts`."""
    first: Name | None
    second: Name | None

    @property
    def name(self) -> Name:
        name = self.first or self.second
        assert name
        return name


def word_forms(tokens: Tokens, names: Sequence[Name]) -> list[WordForms]:
    forms = word_classes(tokens, names).form
    starts, ends = tokens.starts[tokens.words], tokens.ends[tokens.words]
    spans = (range(ends.searchsorted(name.start_char, "right"), starts.searchsorted(name.end_char)) for name in names)
    return [{word: int(forms[word]) for word in span} for span in spans]


def differences(text: str, first: Sequence[Name], second: Sequence[Name]) -> list[Difference]:
    """In the order of the text. A name whose parts are unknown can differ in its words only."""
    tokens = tokenize(text)
    ours, theirs = (list(zip(names, word_forms(tokens, names), strict=True)) for names in (first, second))
    their_name_at = {word: (name, words) for name, words in theirs for word in words}
    our_words = {word for _, words in ours for word in words}
    found = [Difference("only second", None, name) for name, words in theirs if our_words.isdisjoint(words)]
    for name, words in ours:
        other, other_words = next((their_name_at[word] for word in words if word in their_name_at), (None, {}))
        if other is None:
            found.append(Difference("only first", name, None))
        elif words.keys() != other_words.keys():
            found.append(Difference("words", name, other))
        elif name.words and other.words and words != other_words:
            found.append(Difference("parts", name, other))
    return sorted(found, key=lambda difference: difference.name.start_char)
