"""The FinegrainedName format (section 3.2, figure 3): a page's text, and its names in JSON."""

import json
from collections import defaultdict
from typing import Any

from namerec_core.names.labelling import LabelledText, word_offsets
from namerec_core.names.labels import PARTS, POSITIONS, SIZES
from namerec_core.names.name import Name, Word
from namerec_core.names.tokens import tokenize

_LABELS = {f"{at}_{part}_{size}": (at, part, size) for at in POSITIONS for part in PARTS for size in SIZES}


def parse_annotation(text: str, annotation: bytes | str) -> LabelledText:
    """Raises ValueError, with the cause, if the annotation is malformed or does not fit the text."""
    try:
        names = [name for entry in json.loads(annotation)["names"] for name in _mentions(text, entry)]
    except KeyError as error:
        raise ValueError(f"the key {error} is missing") from error
    except TypeError as error:
        raise ValueError('expected {"names": [{"form", "index", "text"}, ...]}') from error
    return LabelledText(text, sorted(names, key=lambda name: name.start_char))


def format_annotation(page: LabelledText, *, filename: str) -> str:
    alike = defaultdict(list)
    for name in page.names:
        alike[name.text, name.form].append(name)
    entries = [
        {
            "form": form,
            "index": [[name.start_char, name.end_char] for name in names],
            "text": text,
            "words": [word.text for word in names[0].words],
        }
        for (text, form), names in alike.items()
    ]
    annotation = {"filename": filename, "is_personal_homepage": "T", "comment": "N/A", "names": entries}
    return json.dumps(annotation, ensure_ascii=False, indent=1)


def _mentions(text: str, entry: dict[str, Any]) -> list[Name]:
    spelling, labels = entry["text"], entry["form"].split()
    texts = entry.get("words") or _words_of(spelling)
    if unknown := [label for label in labels if label not in _LABELS]:
        raise ValueError(f"{spelling!r} has the label {unknown[0]!r}; labels look like Begin_First_Full")
    if len(texts) != len(labels):
        raise ValueError(f"{spelling!r} has {len(texts)} words but {len(labels)} labels")
    words = tuple(Word(word, *_LABELS[label]) for word, label in zip(texts, labels, strict=True))
    try:
        word_offsets(Name(spelling, 0, len(spelling), words))
    except ValueError:
        raise ValueError(f"{spelling!r} does not consist of the words {texts}") from None
    for start, end in entry["index"]:
        if text[start:end] != spelling:
            raise ValueError(f"{spelling!r} is indexed at {start}-{end}, where the text has {text[start:end]!r}")
    return [Name(spelling, start, end, words) for start, end in entry["index"]]


def _words_of(spelling: str) -> list[str]:
    """The paper's own files do not list the words."""
    tokens = tokenize(spelling)
    return [tokens.strings[i] + "." * spelling.startswith(".", int(tokens.ends[i])) for i in tokens.words]
