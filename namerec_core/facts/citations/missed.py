"""Tells that a page's publications were probably not read, by signs that do not depend on the reader."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from namerec_core.facts.citations.citation import Citation
from namerec_core.facts.page import NamedPage

_PUBLICATIONS = re.compile(r"(?i)\b(?:publi[ck]ati\w+|publica[cç]\w+|pubs|papers|bibliography)\b|публикации|论文")
_SOURCE = re.compile(r"(?i)\b(?:doi|arxiv|pp?\. ?\d|vol\. ?\d|proceedings)\b|\d ?\(\d{1,3}\)[,:] ?\d")
_LINE = re.compile(r"[^\n]+")
_LONGEST_HEADING = 40
_LINES_OF_A_LIST, _LINES_A_WORK = 5, 3


def has_missed_works(page: NamedPage, citations: Sequence[Citation]) -> bool:
    """It has no works though it is called a list of publications, or far fewer than lines that look like references."""
    n_works = sum(citation.title is not None for citation in citations)
    if not n_works and any(map(_PUBLICATIONS.search, _own_names(page))):
        return True
    starts = [mention.start_char for mention in page.mentions]
    n_like_references = sum(
        bisect_left(starts, line.start()) < bisect_left(starts, line.end()) and bool(_SOURCE.search(line[0]))
        for line in _LINE.finditer(page.text)
    )
    return n_like_references >= max(_LINES_OF_A_LIST, _LINES_A_WORK * n_works + 1)


def _own_names(page: NamedPage) -> list[str]:
    """What the page calls itself: its file or folder, and its first heading. A title may be copied to every page."""
    file = re.sub(r"(?:/index\.\w+|/)$", "", page.url).rpartition("/")[2].replace("_", " ")
    first = next((block for block in page.document.blocks if block.kind == "heading"), None)
    heading = page.text[first.start_char : first.end_char] if first else ""
    return [name for name in (file, heading) if len(name) <= _LONGEST_HEADING]
