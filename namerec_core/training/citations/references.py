"""References that people have labelled: GROBID's, AnyStyle's and UMass's, brought to one set of fields.

A book's title is its title, and it has no venue.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring

from namerec_core.training.citations.marked import FIELDS, Mark
from namerec_core.training.corpora.files import read_files
from namerec_core.training.corpora.prose import is_spaced

_TAGS = {
    **dict.fromkeys(("title", "title a"), "title"),
    **dict.fromkeys(("journal", "title j"), "journal"),
    **dict.fromkeys(("container-title", "booktitle", "title m"), "container"),
    **dict.fromkeys(("author", "authors", "director", "producer"), "author"),
    "orgName collaboration": "group",
    "editor": "editor",
    "date": "date",
}
_YEAR = re.compile(r"(?<!\d)(?:1[6-9]|20)\d\d(?!\d)")
_QUOTES = ("\u201c\u201d", '""', "\u2018\u2019", "''", "\u00ab\u00bb", "\u201e\u201c", "`'", "\u201d\u201d")
_LEAD_IN = re.compile(r"(?i:in|dans|en)\b:? ?(?=[A-Z0-9])|[\s.,;:]*")
_MEETING = re.compile(r"(?i)\bproc|conf|symp|workshop|congr|meeting|actes")
_THESIS = re.compile(r"(?i)\b(?:thesis|dissertation|th\u00e8se)\b")
_PREPRINT = re.compile(r"(?i)arxiv|preprint|hep-|working paper|submitted|in prep|unpublished")


class Reference(NamedTuple):
    text: str
    marks: list[Mark]
    kind: str

    def field(self, label: str) -> str | None:
        return next((self.text[start:end] for start, end, own in self.marks if own == label), None)


def read_grobid(path: Path, split: str) -> Iterator[Reference]:
    for name, content in sorted(read_files(path, ".xml", ".tei")):
        for element in fromstring(content).iter() if f"/{split}/" in name else ():
            if _tag(element) == "bibl":
                pieces = [piece for child in element for piece in (_piece(child), (child.tail or "", ""))]
                yield _reference([(element.text or "", ""), *pieces])


def read_anystyle(path: Path) -> Iterator[Reference]:
    for _, content in read_files(path):
        for element in fromstring(content):
            yield _reference(piece for child in element for piece in (_piece(child), (" ", "")))


def read_umass(path: Path) -> Iterator[Reference]:
    """For scoring only. Its tokens stand apart, and are closed up as in running text."""
    for line in (line for _, content in read_files(path) for line in content.decode().splitlines() if line):
        pieces, previous = [("", "")], ""
        for token in line.split():
            if tag := re.fullmatch(r"<(/?)([a-z_-]+)>", token):
                if tag[2] in _TAGS:
                    pieces.append(("", "" if tag[1] else tag[2]))
            else:
                pieces[-1] = (pieces[-1][0] + " " * is_spaced(previous, token) + token, pieces[-1][1])
                previous = token
        yield _reference(pieces)


def _tag(element: Element) -> str:
    tag = element.tag.rpartition("}")[2]
    return f"{tag} {element.get('level') or element.get('type') or ''}".strip() if tag in ("title", "orgName") else tag


def _piece(element: Element) -> tuple[str, str]:
    return "".join(element.itertext()), _tag(element)


def _reference(pieces: Iterable[tuple[str, str]]) -> Reference:
    text, marks = "", []
    for piece, tag in pieces:
        start = len(text)
        text = re.sub(r"\s+", " ", text + piece).lstrip()
        if tag in _TAGS:
            marks.append(Mark(start, len(text), _TAGS[tag]))
    first = {mark.label: mark for mark in reversed(marks)}
    title = first.get("title") or (None if "journal" in first else first.get("container"))
    venue = first.get("journal") or (first.get("container") if "title" in first else None)
    years = (year for mark in marks if mark.label == "date" for year in _YEAR.finditer(text, *mark[:2]))
    found = [_trimmed(text, mark, mark.label) for mark in marks if mark.label in FIELDS and mark.label != "title"]
    found += [_trimmed(text, mark, label) for mark, label in ((title, "title"), (venue, "venue")) if mark]
    found += [Mark(*year.span(), "year") for year in [*years][:1]]
    kind = _kind(text, has_journal="journal" in first, has_title=bool(title), container=venue and text[venue[0] :])
    return Reference(text.rstrip(), [mark for mark in found if mark.start_char < mark.end_char], kind)


def _trimmed(text: str, mark: Mark, label: str) -> Mark:
    """Without the punctuation and the quotation marks around it."""
    start, end = mark[:2]
    start += len(text[start:end]) - len(text[start:end].lstrip(" .,;:"))
    if label == "venue" and (lead_in := _LEAD_IN.match(text, start, end)):
        start = lead_in.end()
    return Mark(*without_wrapping(text, start, end), label)


def without_wrapping(text: str, start: int, end: int) -> tuple[int, int]:
    while start < end:
        if text[end - 1] in " .,;:":
            end -= 1
        elif text[start] == " ":
            start += 1
        elif end - start > 1 and text[start] + text[end - 1] in _QUOTES:
            start, end = start + 1, end - 1
        else:
            break
    return start, end


def _kind(text: str, *, has_journal: bool, has_title: bool, container: str | None) -> str:
    if has_journal:
        return "article"
    if container:
        return "conference" if _MEETING.search(container) else "chapter"
    if _THESIS.search(text):
        return "thesis"
    if _PREPRINT.search(text):
        return "preprint"
    return "book" if has_title and not re.search(r"(?i)report|\btech|patent|http", text) else "reference"
