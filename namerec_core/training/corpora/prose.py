"""Running text with person labels in CoNLL columns. The parts of its names are unknown."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from namerec_core.names.labelling import LabelledText
from namerec_core.names.name import Name
from namerec_core.training.corpora.files import read_files

_PERSON_TYPES = {"PER", "person", "researcher", "scientist", "writer", "politician", "musicalartist"}
_TAG = re.compile(r"O|[BI]-\S+")
_NO_SPACE_BEFORE = re.compile(r"[.,;:!?%)\]]+|['\u2019](?:s|re|ve|ll|d|m)?|n't|-")
_NO_SPACE_AFTER = {"(", "[", "$", "-"}
_SENTENCES_PER_TEXT = 30

Sentence = list[tuple[str, str]]


def read_prose(path: Path) -> list[LabelledText]:
    """One text for each document, or for every few sentences where documents are not marked."""
    texts = []
    for _, content in read_files(path):
        documents = re.split(r"(?m)^(?:-DOCSTART-|# newdoc).*$", content.decode("utf-8-sig"))
        for document in documents:
            sentences = list(_sentences(document))
            size = len(sentences) or 1 if len(documents) > 1 else _SENTENCES_PER_TEXT
            texts += [_join(sentences[start : start + size]) for start in range(0, len(sentences), size)]
    return texts


def is_spaced(previous: str, token: str) -> bool:
    """Whether a space stood between two tokens before the text was tokenised."""
    return bool(previous) and previous not in _NO_SPACE_AFTER and not _NO_SPACE_BEFORE.fullmatch(token)


def _sentences(document: str) -> Iterator[Sentence]:
    rows = (line.split() for line in document.splitlines() if not line.startswith("# "))
    for has_tokens, sentence in groupby(rows, key=lambda row: len(row) > 1):
        if has_tokens:
            yield [_token_and_tag(row) for row in sentence]


def _token_and_tag(row: list[str]) -> tuple[str, str]:
    """Universal NER numbers its rows and has the tag third; the other sets have it last."""
    return (row[0], row[-1]) if _TAG.fullmatch(row[-1]) else (row[1], row[2])


def _join(sentences: list[Sentence]) -> LabelledText:
    """Undo the tokenisation, with three sentences a paragraph."""
    text = ""
    spans: list[list[int]] = []
    for number, sentence in enumerate(sentences):
        previous_token, previous_type = "", ""
        for token, tag in sentence:
            if not previous_token and text:
                text += " " if number % 3 and text.endswith(".") else "\n"
            elif is_spaced(previous_token, token):
                text += " "
            if tag[2:] in _PERSON_TYPES:
                if tag[0] == "B" or tag[2:] != previous_type:
                    spans.append([len(text), 0])
                spans[-1][1] = len(text) + len(token)
            text += token
            previous_token, previous_type = token, tag[2:]
    return LabelledText(text, [Name(text[start:end], start, end, ()) for start, end in spans])
