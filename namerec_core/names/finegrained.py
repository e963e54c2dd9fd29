"""The FinegrainedName format (section 3.2, figure 3): a page's text, and its names in JSON."""

import json
from collections import defaultdict
from typing import Any

from namerec_core.names.labelling import LabelledText, word_offsets
from namerec_core.names.labels import PARTS, POSITIONS, SIZES
from namerec_core.names.name import Name, Word
from namerec_core.names.tokens import tokenize

_LABELS = {f"{at}_{part}_{size}": (at, part, size) for at in POSITIONS for part in PARTS for size in SIZES}
_EXPECTED = 'expected {"names": [{"form": ..., "index": [[start, end], ...], "text": ...}, ...]}'


def decode_text(content: bytes) -> str:
    """Offsets count a line end as one character, however an editor has saved it since."""
    try:
        return content.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        raise ValueError(f"the text is not UTF-8 at byte {error.start}; save it as UTF-8") from error


def parse_annotation(text: str, annotation: bytes | str) -> LabelledText:
    """Raises ValueError, with the cause, if the annotation is malformed or does not fit the text."""
    names = [name for entry in entries_of(annotation) for name in parse_entry(text, entry)]
    return LabelledText(text, sorted(names, key=lambda name: name.start_char))


def entries_of(annotation: bytes | str) -> list[Any]:
    try:
        content = json.loads(annotation)
    except UnicodeDecodeError as error:
        raise ValueError(f"not UTF-8 at byte {error.start}; save it as UTF-8") from error
    except json.JSONDecodeError as error:
        raise ValueError(f"not valid JSON: {error}") from error
    if not isinstance(content, dict) or not isinstance(entries := content.get("names"), list):
        raise ValueError(_EXPECTED)
    return entries


def parse_entry(text: str, entry: Any) -> list[Name]:
    """One spelling with its form, at each of its places."""
    try:
        return _mentions(text, entry)
    except KeyError as error:
        raise ValueError(f"{entry.get('text', 'a name')!r}: the key {error} is missing") from error
    except (TypeError, AttributeError) as error:
        raise ValueError(_EXPECTED) from error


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
    spelling, labels = entry["text"], entry["form"].title().split()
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
    if any(len(place) != 2 for place in entry["index"]):
        raise ValueError(_EXPECTED)
    for start, end in entry["index"]:
        if text[start:end] != spelling or not 0 <= start < end <= len(text):
            raise ValueError(f"{spelling!r} is indexed at {start}-{end}, where the text has {text[start:end]!r}")
    return [Name(spelling, start, end, words) for start, end in entry["index"]]


def _words_of(spelling: str) -> list[str]:
    """The paper's own files do not list the words."""
    tokens = tokenize(spelling)
    return [tokens.strings[i] + "." * spelling.startswith(".", int(tokens.ends[i])) for i in tokens.words]
