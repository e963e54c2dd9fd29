"""Real pages, with the names that the shipped models find and the references that a file of labels marks."""

import json
from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise
from pathlib import Path

from namerec_core.crawl.formats import format_by_name
from namerec_core.document.document import Document
from namerec_core.document.limits import Limits
from namerec_core.document.parsing import parse_page
from namerec_core.errors import UsageError
from namerec_core.facts.page import NamedPage
from namerec_core.inference.recognizer import Recognizer
from namerec_core.storage.ids import digest
from namerec_core.training.citations.marked import Mark, MarkedPage
from namerec_core.training.corpora.files import read_files


def read_documents(archive: Path, members: Collection[str]) -> Iterator[tuple[str, Document]]:
    for name, content in read_files(archive, ".html", ".htm", ".txt"):
        if (member := name.removeprefix(f"{archive}/")) in members:
            yield member, parse_page(content, format_by_name(name) or "text/html", Limits())[0]


def with_names(documents: Mapping[str, Document], recognizer: Recognizer) -> dict[str, NamedPage]:
    found = recognizer.attempt((x.text for x in documents.values()), (x.title or "" for x in documents.values()))
    return {
        key: NamedPage.of(key, document, names.names_or_raise(key))
        for (key, document), names in zip(documents.items(), found, strict=True)
    }


def read_marked_pages(labels: Path, data: Path, recognizer: Recognizer) -> list[MarkedPage]:
    """A line of `labels` has a page's archive, member and `text_hash`, the stretches that were `read`, and `marks`.

    The rest of the page is cut out.
    """
    rows = list(map(json.loads, labels.read_bytes().splitlines()))
    excerpts = {}
    for archive in sorted({row["archive"] for row in rows}):
        own = {row["member"]: row for row in rows if row["archive"] == archive}
        for member, document in read_documents(data / archive, own):
            row = own[member]
            if digest(document.text) != row["text_hash"]:
                raise UsageError(f"{labels}: the text of {member} is not the one that was labelled; move its offsets")
            marks = [Mark(start, end, label) for label, spans in row["marks"].items() for start, end in spans]
            stretches = [(0, 0), *row["read"], (len(document.text), 0)]
            cuts = [(end, start, "") for (_, end), (start, _) in pairwise(stretches) if end < start]
            excerpts[f"{archive}/{member}"] = MarkedPage(NamedPage(member, document, []), marks).edited(cuts)
    named = with_names({key: excerpt.page.document for key, excerpt in excerpts.items()}, recognizer)
    return [MarkedPage(named[key], excerpt.marks) for key, excerpt in excerpts.items()]
