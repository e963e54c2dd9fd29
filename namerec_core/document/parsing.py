"""A page's bytes -> its Document. Nothing else parses HTML."""

import re
from itertools import islice

from selectolax.lexbor import LexborHTMLParser

from namerec_core.document.decoding import decode
from namerec_core.document.document import Block, Document
from namerec_core.document.language import language_of
from namerec_core.document.layout import DIRECTION_MARKS, lay_out
from namerec_core.document.limits import Limits, UnreadableError, too_large
from namerec_core.document.markup_limits import check_markup

_DOCUMENT_MAGIC = (b"%PDF-", b"%!PS", b"{\\rtf")
_CONTROL_CHARACTER = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_LINE_END = re.compile("\r\n?")
_PARAGRAPH = re.compile(r"\S++(?:[^\S\n]*+\n?[^\S\n]*+\S++)*+")


def parse_page(body: bytes, content_type: str, limits: Limits) -> tuple[Document, str | None]:
    """The document, and the HTML that it came from unless the page is plain text."""
    if len(body) > limits.max_page_bytes:
        raise too_large(limits)
    if not body:
        raise UnreadableError("empty", "the page has no content")
    head = decode(body[:1024], content_type)
    if body.startswith(_DOCUMENT_MAGIC) or len(_CONTROL_CHARACTER.findall(head)) > 1 + len(head) // 50:
        raise UnreadableError("not_text", "binary data, such as a PDF, an image, or UTF-16 without a byte order mark")
    content = decode(body, content_type)
    if content_type.startswith("text/html"):
        return parse_html(content, limits), content
    return parse_text(content, limits), None


def parse_html(html: str, limits: Limits) -> Document:
    n_tags = check_markup(html, limits)
    tree = LexborHTMLParser(html)
    element = tree.css_first("title:not(svg title)")
    title = " ".join(element.text().split()) if element else None
    text, blocks, links, emphases = lay_out(tree, n_tags)
    return Document(text, title or None, blocks, links, language_of(text), emphases)


def parse_text(content: str, limits: Limits) -> Document:
    """Empty lines part its paragraphs. It gets no more blocks than HTML could have."""
    text = _LINE_END.sub("\n", DIRECTION_MARKS.sub("", content))
    paragraphs = islice(_PARAGRAPH.finditer(text), limits.max_tags)
    return Document(text, None, [Block(*found.span(), "paragraph", 1) for found in paragraphs], [], language_of(text))
