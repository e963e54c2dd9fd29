"""The UMass citation corpus: one reference a line, with nested tags between spaced tokens."""

import re
from pathlib import Path

from namerec_core.names.labelling import LabelledText
from namerec_core.names.name import Name
from namerec_core.training.corpora.files import read_files
from namerec_core.training.corpora.prose import is_spaced

_TAG = re.compile(r"</?[a-z_-]+>")
_NAME_PARTS = ("<person-first>", "<person-middle>", "<person-last>")


def read_tagged_citations(path: Path) -> list[LabelledText]:
    return [_citation(line) for _, content in read_files(path) for line in content.decode().splitlines() if line]


def _citation(line: str) -> LabelledText:
    text, previous, last_tag = "", "", ""
    people: list[list[tuple[int, int]]] = []
    for token in line.split():
        if _TAG.fullmatch(token):
            last_tag = token
            if token == "<person>":
                people.append([])
            continue
        text += " " * is_spaced(previous, token) + token
        if last_tag in _NAME_PARTS and people and any(map(str.isalpha, token)):
            people[-1].append((len(text) - len(token), len(text)))
        previous = token
    spans = ((words[0][0], words[-1][1]) for words in people if words)
    return LabelledText(text, [Name(text[start:end], start, end, ()) for start, end in spans])
