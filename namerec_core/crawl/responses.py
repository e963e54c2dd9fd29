"""An HTTP response as a crawler stored it -> its status, its headers and its body as the server meant it."""

import io
import re
from typing import NamedTuple

from warcio.bufferedreaders import BufferedReader, ChunkedDataReader
from warcio.statusandheaders import StatusAndHeaders, StatusAndHeadersParser

from namerec_core.crawl import formats
from namerec_core.crawl.compression import GZIP_MAGIC
from namerec_core.crawl.envelopes import MAX_HEADER_BYTES
from namerec_core.document.limits import UnreadableError

_CODECS = {"gzip": "gzip", "x-gzip": "gzip", "deflate": "deflate", "br": "brotli", "zstd": "zstd"}
_MAX_CODINGS = 5
_CHUNK_START = re.compile(rb"[0-9A-Fa-f]{1,8} *(?:;[^\r\n]{0,50})?\r\n")
_LAST_CHUNK = re.compile(rb"(?:\A|\r\n)0{1,8} *(?:;[^\r\n]*+)?\r\n(?:[\w-]++:[^\r\n]*+\r\n)*+\s*+\Z")
_TRAILER_BYTES = _PIECE_BYTES = 1024


class Response(NamedTuple):
    status: int
    headers: StatusAndHeaders
    raw_body: bytes


class Body(NamedTuple):
    content: bytes
    is_truncated: bool


def parse_response(block: bytes) -> Response:
    """The answer, after any 100 Continue or 103 Early Hints. HTTP/0.9 has neither a status nor headers."""
    head, response = io.BytesIO(block[:MAX_HEADER_BYTES]), None
    while (response is None or response.status < 200) and block.startswith(b"HTTP/", head.tell()):
        try:
            headers = StatusAndHeadersParser([], verify=False).parse(head)
        except EOFError:
            break
        if not re.fullmatch("[1-9][0-9][0-9]", headers.get_statuscode()):
            raise UnreadableError("bad_record", f"the HTTP status line is {headers.statusline[:80]!r}")
        response = Response(int(headers.get_statuscode()), headers, b"")
    return (response or without_headers(b"", None))._replace(raw_body=block[head.tell() :])


def without_headers(body: bytes, content_type: str | None) -> Response:
    return Response(200, StatusAndHeaders("200", [("Content-Type", content_type)] if content_type else []), body)


def decoded_body(response: Response, max_bytes: int) -> Body:
    """At most one byte over `max_bytes`, however much it would inflate to."""
    codings = [
        coding.strip()
        for wanted in ("content-encoding", "transfer-encoding")
        for name, value in response.headers.headers
        if name.lower() == wanted
        for coding in value.lower().split(",")
    ]
    content = response.raw_body
    announced = re.fullmatch("[0-9]{1,15}", response.headers["Content-Length"] or "")
    is_truncated = bool(announced and "chunked" not in codings and len(content) < int(announced[0]))
    for coding in reversed(codings[-_MAX_CODINGS:]):
        # Some crawlers store the decoded body under the server's headers.
        if coding == "chunked" and _CHUNK_START.match(content):
            content, is_cut = _unchunked(content)
        elif coding in _CODECS and formats.format_by_content(content) != "text/html":
            content, is_cut = _inflated(content, _CODECS[coding], max_bytes + 1)
        else:
            continue
        is_truncated |= is_cut
    return Body(content, is_truncated)


def _unchunked(data: bytes) -> Body:
    if last := _LAST_CHUNK.search(data, max(0, len(data) - _TRAILER_BYTES)):
        data = data[: last.start()] + b"\r\n" * bool(last.start()) + b"0\r\n\r\n"  # warcio knows no trailers
    return Body(ChunkedDataReader(io.BytesIO(data)).read(), last is None)


def _inflated(data: bytes, codec: str, n_bytes: int) -> Body:
    """What comes before a cut or damage is kept."""
    if codec in ("brotli", "zstd"):
        return _inflated_by_arrow(data, codec, n_bytes)
    reader = BufferedReader(io.BytesIO(data), decomp_type="gzip" if data.startswith(GZIP_MAGIC) else codec)
    content = reader.read(n_bytes)
    if content.startswith(GZIP_MAGIC) and reader.decompressor is None:
        raise UnreadableError("bad_compression", "the gzip data is damaged")
    return Body(content, reader.decompressor is not None and not reader.decompressor.eof)


def _inflated_by_arrow(data: bytes, codec: str, n_bytes: int) -> Body:
    """warcio has no zstd, and would inflate brotli without a limit."""
    import pyarrow as pa

    content, stream = bytearray(), pa.CompressedInputStream(pa.BufferReader(data), codec)
    try:
        while len(content) < n_bytes and (piece := stream.read(min(_PIECE_BYTES, n_bytes - len(content)))):
            content += piece
    except (OSError, pa.ArrowException) as error:
        if not content:
            raise UnreadableError("bad_compression", f"the {codec} data is damaged: {error}") from error
        return Body(bytes(content), True)
    return Body(bytes(content), False)
