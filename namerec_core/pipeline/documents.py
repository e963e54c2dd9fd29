"""A Document as columns of `pages`, and back."""

from namerec_core.document.document import Block, Document, Emphasis, Link
from namerec_core.storage.ids import digest
from namerec_core.storage.schemas import Row

DOCUMENT_COLUMNS = ("title", "text", "blocks", "links", "language", "emphases")
CONTENT_COLUMNS = (*DOCUMENT_COLUMNS, "html", "text_hash", "n_chars", "is_html")
"""All that follows from a page's bytes."""


def content_row(document: Document, html: str | None) -> Row:
    text = document.text
    return vars(document) | {"html": html, "text_hash": digest(text), "n_chars": len(text), "is_html": html is not None}


def document_from(row: Row) -> Document:
    blocks, links = [Block(**block) for block in row["blocks"]], [Link(**link) for link in row["links"]]
    emphases = [Emphasis(**emphasis) for emphasis in row["emphases"]]
    return Document(row["text"], row["title"], blocks, links, row["language"], emphases)
