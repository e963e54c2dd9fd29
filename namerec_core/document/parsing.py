"""A page's bytes -> its HTML, title and visible text."""

import re
import sys
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode

from namerec_core.document.layout import visible_links, visible_text
from namerec_core.document.limits import Limits, UnreadableError
from namerec_core.document.markup_limits import check_markup

READER_VERSION = 1
"""Raise this when the same file would give other pages or other text: inputs are then read again."""

_DOCUMENT_MAGIC = (b"%PDF-", b"%!PS", b"{\\rtf")
_CONTROL_CHARACTER = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_LINE_END = re.compile("\r\n?")
_NO_LIMITS = Limits(sys.maxsize, sys.maxsize, sys.maxsize)


@dataclass(frozen=True)
class Page:
    html: str | None
    title: str | None
    text: str


def parse_page(body: bytes, content_type: str, limits: Limits) -> Page:
    if len(body) > limits.max_page_bytes:
        raise UnreadableError("too_large", f"more than {limits.max_page_bytes:,} bytes; raise max_page_bytes")
    if not body:
        raise UnreadableError("empty", "the page has no content")
    content = html_to_unicode(content_type, body)[1]
    head = content[:1024]
    if body.startswith(_DOCUMENT_MAGIC) or len(_CONTROL_CHARACTER.findall(head)) > 1 + len(head) // 50:
        raise UnreadableError("not_text", "binary data, such as a PDF, an image, or UTF-16 without a byte order mark")
    if not content_type.startswith("text/html"):
        return Page(None, None, _LINE_END.sub("\n", content))
    n_tags = check_markup(content, limits)
    tree = LexborHTMLParser(content)
    title = tree.css_first("title:not(svg title)")
    return Page(content, " ".join(title.text().split()) or None if title else None, visible_text(tree, n_tags))


def links_of(html: str) -> list[tuple[int, str]]:
    """Where each link of an ingested page ends in its text, and its target."""
    return visible_links(LexborHTMLParser(html), check_markup(html, _NO_LIMITS))
