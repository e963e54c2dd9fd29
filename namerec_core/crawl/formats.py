"""What a file or a body is, by its name, its declared type or its first bytes."""

import mimetypes
import re
from typing import Literal

from w3lib.encoding import html_to_unicode

from namerec_core.crawl.compression import ZSTD_DICTIONARY_MAGIC

Format = Literal["text/html", "text/plain", "archive", "wacz", "parquet", "json lines"]

HEAD_BYTES = 2048
PACKED = "packed file"

_BY_SUFFIX: dict[str, Format] = {
    **dict.fromkeys(("html", "htm", "xhtml", "shtml"), "text/html"),
    **dict.fromkeys(("txt", "text"), "text/plain"),
    **dict.fromkeys(("warc", "arc", "wet", "wat"), "archive"),
    **dict.fromkeys(("jsonl", "ndjson"), "json lines"),
    "wacz": "wacz",
    "parquet": "parquet",
}
_WRAPPING = re.compile(r"(?:\.gz|\.zstd?)?(?:\.open)?$")
_PACKED = re.compile(r"\.(?:tar|tgz|zip|7z|rar|xz|bz2|lz4|lzma|br|snappy|har|mht|mhtml|avro|orc)$")
_KINDS = {
    "pdf": "PDF",
    "^image/": "image",
    "^audio/|^video/": "recording",
    "font": "font",
    "css": "style sheet",
    "script$": "script",
    "json": "JSON file",
    "msword|ms-excel|ms-powerpoint|officedocument|opendocument|rtf": "office document",
    "xml": "XML file",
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


def is_never_a_page(name: str) -> bool:
    return _NO_PAGE.search(_unwrapped(name)) is not None


def format_by_name(name: str) -> Format | None:
    return _BY_SUFFIX.get(_unwrapped(name).rpartition(".")[2])


def format_by_content(head: bytes) -> Format | None:
    """JSON Lines are not known by their first bytes: see `rows.holds_rows`."""
    if head.startswith((b"WARC/", b"filedesc://", ZSTD_DICTIONARY_MAGIC)):
        return "archive"
    if head.startswith(b"PAR1"):
        return "parquet"
    return "text/html" if _HTML_START.match(html_to_unicode("charset=utf-8", head[:HEAD_BYTES])[1]) else None


def holds_many_pages(name: str) -> bool:
    """By its name, even if it is packed in a way that cannot be read."""
    kind = format_by_name(_PACKED.sub("", _unwrapped(name)))
    return kind is not None and not kind.startswith("text/")


def type_of_file(name: str, head: bytes = b"") -> str | None:
    return "application/pdf" if head.startswith(b"%PDF-") else mimetypes.guess_type(f"/{name.rpartition('/')[2]}")[0]


def skipped_kind(name: str, content_type: str | None) -> str:
    """What a summary calls a file that is no page."""
    if _PACKED.search(_unwrapped(name)):
        return PACKED
    media_type = (content_type or "").lower().partition(";")[0].strip()
    return next((kind for pattern, kind in _KINDS.items() if re.search(pattern, media_type)), "other file")


def may_be_page(declared: str | None) -> bool:
    return page_type(declared, b"<html>") is not None


def page_type(declared: str | None, head: bytes) -> str | None:
    """The content type of a response, with its charset, if it is a page."""
    media_type, semicolon, parameters = (declared or "").lower().partition(";")
    if media_type.strip() == "text/plain":
        return f"text/plain{semicolon}{parameters}"
    is_undeclared = media_type.strip() in ("", "application/octet-stream")
    if "html" in media_type or (is_undeclared and format_by_content(head) == "text/html"):
        return f"text/html{semicolon}{parameters}"
    return None


def _unwrapped(name: str) -> str:
    return _WRAPPING.sub("", name.lower(), 1)
