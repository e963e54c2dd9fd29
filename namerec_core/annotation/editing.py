"""Index, group-label and mask. Edits change only the entries that they must, so a user's own keys stay."""

import json
import re
from collections.abc import Sequence
from typing import Any

from namerec_core.annotation.files import PageFiles
from namerec_core.errors import UsageError
from namerec_core.names.finegrained import parse_entry
from namerec_core.names.labelling import LabelledText
from namerec_core.names.labels import POSITIONS, positions
from namerec_core.names.name import Name
from namerec_core.names.scripts import HAN

MASK = "ANNOTATED"
_WORD_BORDER = "|"
_LETTER = rf"[^\W\d_{HAN}]"

Place = tuple[int, int]


def index(text: str, spelling: str) -> list[Place]:
    """Where the spelling stands as whole words. A space in it matches any spaces."""
    if not spelling.strip():
        raise UsageError("a name cannot be empty")
    pattern = r"[^\S\n]+".join(map(re.escape, spelling.split()))
    before = f"(?<!{_LETTER})" * bool(re.match(_LETTER, spelling))
    after = f"(?!{_LETTER})" * bool(re.match(_LETTER, spelling[-1]))
    return [found.span() for found in re.finditer(before + pattern + after, text)]


def mask(page: LabelledText) -> str:
    return MASK.join(page.between_names())


def group_label(files: PageFiles, spellings: Sequence[str], form: str) -> int:
    """Gives the form to each place of each spelling, unless that is inside a longer name. Returns how many."""
    page, annotation, form = files.read(), json.loads(files.labels()), _full_form(form)
    names = {(name.start_char, name.end_char) for name in page.names}
    n_labelled = 0
    for spelling in spellings:
        words = {"words": spelling.replace(_WORD_BORDER, " ").split()} if _WORD_BORDER in spelling else {}
        for start, end in _places(page.text, spelling.replace(_WORD_BORDER, ""), files):
            overlapped = {name for name in names if name[0] < end and start < name[1]}
            if any(name != (start, end) and name[0] <= start and end <= name[1] for name in overlapped):
                continue
            entry = {"form": form, "index": [[start, end]], "text": page.text[start:end], **words}
            try:
                parse_entry(page.text, entry)
            except ValueError as error:
                raise UsageError(f"{error}; write {_WORD_BORDER} between words that no space parts") from error
            _remove(annotation, overlapped)
            _add(annotation, entry)
            names = names - overlapped | {(start, end)}
            n_labelled += 1
    files.write_labels(annotation)
    return n_labelled


def unlabel(files: PageFiles, spellings: Sequence[str], start: int | None = None) -> int:
    """Takes the label from each place of each spelling, or from the one at `start`. Returns how many."""
    page, annotation = files.read(), json.loads(files.labels())
    names: list[Name] = []
    for spelling in spellings:
        found = [name for name in page.names if name.text.split() == spelling.split()]
        if not (found := [name for name in found if start in (None, name.start_char)]):
            raise UsageError(f"{files.label_file}: has no name {spelling!r}" + f" at {start}" * (start is not None))
        names += found
    _remove(annotation, {(name.start_char, name.end_char) for name in names})
    files.write_labels(annotation)
    return len(names)


def _places(text: str, spelling: str, files: PageFiles) -> list[Place]:
    if not (places := index(text, spelling)):
        raise UsageError(f"{files.text_file}: does not have {spelling!r}; nothing was changed")
    return places


def _full_form(form: str) -> str:
    """ "last first_initial" is short for "Begin_Last_Full End_First_Initial"."""
    words = [label.split("_") for label in form.replace(",", " ").title().split()]
    labels = ([part for part in word if part not in POSITIONS] for word in words)
    return " ".join(
        "_".join([position, *label, *["Full"] * (len(label) == 1)])
        for position, label in zip(positions(len(words)), labels, strict=True)
    )


def _remove(annotation: dict[str, Any], places: set[Place]) -> None:
    for entry in annotation["names"]:
        entry["index"] = [place for place in entry["index"] if tuple(place) not in places]
    annotation["names"] = [entry for entry in annotation["names"] if entry["index"]]


def _add(annotation: dict[str, Any], new: dict[str, Any]) -> None:
    for entry in annotation["names"]:
        if all(entry.get(key) == value for key, value in new.items() if key != "index"):
            entry["index"] = sorted(entry["index"] + new["index"])
            return
    annotation["names"].append(new)
