"""What a file or a body is, by its name, its declared type or its first bytes."""

import re
import zlib
from typing import Literal

from w3lib.encoding import html_to_unicode

from namerec_core.document.limits import UnreadableError

Format = Literal["text/html", "text/plain", "archive", "parquet", "json lines"]

GZIP_MAGIC = b"\x1f\x8b\x08"
GZIP_WINDOW = 16 + zlib.MAX_WBITS
HEAD_BYTES = 2048

_BY_SUFFIX: dict[str, Format] = {
    **dict.fromkeys(("html", "htm", "xhtml", "shtml"), "text/html"),
    **dict.fromkeys(("txt", "text"), "text/plain"),
    **dict.fromkeys(("warc", "arc", "wet", "wat"), "archive"),
    **dict.fromkeys(("jsonl", "ndjson"), "json lines"),
    "parquet": "parquet",
}
_NO_PAGE = re.compile(
    r"(?:^|/)(?:robots\.txt|cookies\.txt|hts-log\.txt|\._[^/]*)$"
    r"|\.(?:css|js|map|svg|png|jpe?g|gif|webp|ico|woff2?|ttf|pdf|zip|mp[34]|crc|md|py|orig)$"
)
_HTML_START = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?(?:-->|\Z)\s*)*+(?:<!doctype\s+html|\Z(?<=\S)"
    r"|<(?:html|head|body|title|meta|link|script|style|div|p|h[1-6]|table|[uod]l|li|a|b|br|font|center|span"
    r"|section|main|article|header|nav|pre|frameset)[\s>/])",
    re.IGNORECASE | re.DOTALL,
)
_JSON_WITH_URL = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{[^\n]*"(?:url|uri)"\s*:', re.IGNORECASE)


def is_never_a_page(name: str) -> bool:
    return _NO_PAGE.search(name.lower().removesuffix(".gz")) is not None


def format_by_name(name: str) -> Format | None:
    return _BY_SUFFIX.get(name.lower().removesuffix(".open").removesuffix(".gz").rpartition(".")[2])


def format_by_content(head: bytes) -> Format | None:
    if head.startswith((b"WARC/", b"filedesc://")):
        return "archive"
    if head.startswith(b"PAR1"):
        return "parquet"
    if _JSON_WITH_URL.match(head):
        return "json lines"
    return "text/html" if _HTML_START.match(html_to_unicode(None, head[:HEAD_BYTES])[1]) else None


def is_splittable(name: str) -> bool:
    kind = format_by_name(name)
    return kind in ("archive", "parquet") or (kind == "json lines" and not name.lower().endswith(".gz"))


def page_type(declared: str | None, head: bytes) -> str | None:
    """The content type of a response, with its charset, if it is a page."""
    media_type, semicolon, parameters = (declared or "").lower().partition(";")
    if media_type.strip() == "text/plain":
        return f"text/plain{semicolon}{parameters}"
    is_undeclared = media_type.strip() in ("", "application/octet-stream")
    if "html" in media_type or (is_undeclared and format_by_content(head) == "text/html"):
        return f"text/html{semicolon}{parameters}"
    return None


def inflate(data: bytes, codec: str, n_bytes: int) -> bytes:
    """At most `n_bytes`, however much the data would inflate to."""
    import pyarrow as pa

    try:
        inflated: bytes = pa.CompressedInputStream(pa.BufferReader(data), codec).read(n_bytes)
    except (OSError, pa.ArrowException) as error:
        raise UnreadableError("bad_compression", f"the {codec} data is damaged: {error}") from error
    return inflated


def inflate_start(data: bytes) -> bytes:
    """The first bytes of gzip data that may be cut off; none if it is not gzip data."""
    try:
        return zlib.decompressobj(GZIP_WINDOW).decompress(data, HEAD_BYTES)
    except zlib.error:
        return b""
