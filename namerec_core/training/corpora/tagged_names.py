"""XML in which names are marked up: GROBID's author lists and references, and probablepeople's names."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, fromstring

from namerec_core.names.labels import Part
from namerec_core.training.corpora.files import read_files

_PARTS: dict[str, Part] = {
    **dict.fromkeys(("forename", "GivenName", "FirstInitial"), "First"),
    **dict.fromkeys(("middlename", "MiddleName", "MiddleInitial"), "Middle"),
    **dict.fromkeys(("surname", "lastname", "Surname", "LastInitial"), "Last"),
}

Field = tuple[str, str]
"""A stretch of text, and the tag around it. The tag of unmarked text is empty."""


def read_bylines(path: Path) -> Iterator[list[tuple[str, Part | None]]]:
    """Lines of one or more people, as stretches of text with their part of a name, if they are one."""
    for element in _elements(path, "author", "Name"):
        yield [(text, _PARTS.get(tag)) for text, tag in _fields(element, ("persName",))]


def read_references(path: Path) -> Iterator[list[Field]]:
    """References in which the people stand only in whole `author` and `editor` fields."""
    for element in _elements(path, "bibl"):
        fields = list(_fields(element))
        if any(tag == "author" for _, tag in fields):
            yield fields


def _elements(path: Path, *tags: str) -> Iterator[Element]:
    for name, content in read_files(path, ".xml", ".tei"):
        if "/evaluation/" not in name:
            yield from (element for element in fromstring(content).iter() if _tag(element) in tags)


def _fields(element: Element, wrappers: tuple[str, ...] = ()) -> Iterator[Field]:
    yield _one_line(element.text or ""), ""
    for child in element:
        if _tag(child) in wrappers:
            yield from _fields(child)
        else:
            yield _one_line("".join(child.itertext())), _tag(child)
        yield _one_line(child.tail or ""), ""


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _one_line(text: str) -> str:
    return re.sub(r"\s+", " ", text)
