"""WARC, WET and ARC files -> records.

warcio parses the headers. The framing is ours, because warcio cannot start in the middle of a file,
does not notice a cut, and loses everything after a damaged record.
"""

import io
import logging
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

from warcio.bufferedreaders import ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecordLoader
from warcio.statusandheaders import StatusAndHeaders, StatusAndHeadersParser

from namerec_core.crawl import formats
from namerec_core.crawl.archive_stream import ArchiveStream, DamagedError
from namerec_core.crawl.records import Fetch, Record, Rejected, Skipped, by_status, rejected
from namerec_core.crawl.times import parse_time
from namerec_core.document.limits import Limits, UnreadableError

_MAX_HEADER_BYTES = 1 << 17
_CODECS = {"gzip": "gzip", "x-gzip": "gzip", "deflate": "gzip", "br": "brotli", "zstd": "zstd"}

logging.getLogger("warcio.recordloader").setLevel(logging.ERROR)


@dataclass(frozen=True)
class _Envelope:
    kind: str
    url: str
    date: str
    content_type: str | None
    block: bytes
    is_whole: bool
    """False if the block was too large to keep."""


def read_archive(file: BinaryIO, start: int, end: int, limits: Limits) -> Iterator[Record]:
    """The records that begin between `start` and `end`, and a reject for each damaged stretch after one."""
    stream = ArchiveStream(file)
    offset = stream.find_record(start, end) if start else 0
    if start and offset == end:
        return
    stream.seek(offset)
    while True:
        if (position := stream.offset) is not None:
            offset = position
            if offset >= stream.size or (offset >= end and stream.find_record(offset, offset + 1) == offset):
                return
        try:
            envelope = _next_envelope(stream, limits)
        except DamagedError as error:
            detail = f"{error} in the record at byte {offset}; the complete records were kept"
            yield Rejected("damaged_archive", detail, offset=offset)
            if not stream.skip_to_record_in_member():
                stream.seek(stream.find_record(offset + 1, stream.size))
            continue
        try:
            yield _interpret(envelope, offset, limits)
        except UnreadableError as error:
            yield rejected(error, envelope.url, offset, envelope.block)


def _next_envelope(stream: ArchiveStream, limits: Limits) -> _Envelope:
    header = line = stream.readline()
    while header.startswith(b"WARC/") and line.strip():  # an ARC header is one line
        header += (line := stream.readline())
        if len(header) > _MAX_HEADER_BYTES:
            raise DamagedError
    try:
        record = ArcWarcRecordLoader().parse_record_stream(io.BytesIO(header), no_record_parse=True)
        length = int(record.rec_headers["Content-Length"])
    except (ArchiveLoadFailed, EOFError, TypeError, ValueError, IndexError) as error:
        raise DamagedError from error
    if length < 0:
        raise DamagedError
    block = stream.read(min(length, limits.max_page_bytes + _MAX_HEADER_BYTES))
    stream.skip(length - len(block))
    # Writers disagree on the length of an ARC file's own description.
    if not stream.skip_line_ends() and not header.startswith(b"filedesc:"):
        raise DamagedError
    url, date = (record.rec_headers[name] or "" for name in ("WARC-Target-URI", "WARC-Date"))
    return _Envelope(record.rec_type, url, date, record.content_type, block, len(block) == length)


def _interpret(envelope: _Envelope, offset: int, limits: Limits) -> Record:
    url = envelope.url
    is_web = url.lower().startswith(("http:", "https:"))
    if envelope.kind not in ("response", "resource", "conversion") or not is_web or url.endswith("/robots.txt"):
        return Skipped()
    fetched_at = parse_time(envelope.date)
    headers, body, declared = StatusAndHeaders("200", []), envelope.block, envelope.content_type
    if envelope.kind == "response":
        headers, body = _http_response(envelope.block)
        declared = headers["Content-Type"]
    if no_page := by_status(int(headers.get_statuscode()), url, fetched_at):
        return no_page
    content_type = formats.page_type(declared, body)
    if content_type is None:
        return Skipped()
    if not envelope.is_whole:
        raise UnreadableError("too_large", f"more than {limits.max_page_bytes:,} bytes; raise max_page_bytes")
    return Fetch(url, fetched_at, _decoded(body, headers, limits), content_type, offset)


def _http_response(block: bytes) -> tuple[StatusAndHeaders, bytes]:
    if not block.startswith(b"HTTP/"):  # HTTP/0.9 has neither a status nor headers
        return StatusAndHeaders("200", []), block
    head = io.BytesIO(block[:_MAX_HEADER_BYTES])
    headers = StatusAndHeadersParser([], verify=False).parse(head)
    if not (headers.get_statuscode().isdecimal() and len(headers.get_statuscode()) == 3):
        raise UnreadableError("bad_record", f"the HTTP status line is {headers.statusline[:80]!r}")
    return headers, block[head.tell() :]


def _decoded(body: bytes, headers: StatusAndHeaders, limits: Limits) -> bytes:
    if "chunked" in (headers["Transfer-Encoding"] or "").lower():
        body = ChunkedDataReader(io.BytesIO(body)).read()
    codec = _CODECS.get((headers["Content-Encoding"] or "").strip().lower())
    # Some crawlers store the inflated body under the server's headers.
    if codec is None or formats.format_by_content(body) == "text/html":
        return body
    return formats.inflate(body, codec, limits.max_page_bytes + 1)
