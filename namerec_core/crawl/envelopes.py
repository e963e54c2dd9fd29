"""Cuts a WARC or ARC file into its records, without looking at what they hold.

warcio parses the headers. The framing is ours, because warcio cannot start in the middle of a file,
does not notice a cut, and loses everything after a damaged record.
"""

import io
import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecordLoader
from warcio.statusandheaders import StatusAndHeaders

from namerec_core.crawl.archive_stream import (
    ARC_HEADER,
    ArchiveStream,
    DamagedError,
    is_compressed_archive,
    starts_with_record,
)
from namerec_core.crawl.records import Rejected

MAX_HEADER_BYTES = 1 << 17
_PEEK_BYTES = 1 << 13
_MAX_FIELDS = 100

logging.getLogger("warcio.recordloader").setLevel(logging.ERROR)


@dataclass(frozen=True)
class Envelope:
    kind: str
    headers: StatusAndHeaders
    block: bytes
    is_too_large: bool
    """Then only the start of the block was kept."""
    offset: int


def envelopes(file: BinaryIO, start: int, end: int, max_bytes: int) -> Iterator[Envelope | Rejected]:
    """The records that begin from `start`, where one does, to `end`; and a reject for each damaged stretch."""
    stream, offset = ArchiveStream(file), start
    stream.seek(start)
    while (offset := offset if stream.offset is None else stream.offset) < end:
        head, length = b"", 0
        try:
            if not stream.has_more():
                return
            kind, headers, length = _header(stream)
            head = stream.peek(min(length, _PEEK_BYTES))
            block = stream.read(min(length, max_bytes))
            stream.skip(length - len(block))
            is_arc_description = kind == "warcinfo" and headers["Content-Type"] != "application/warc-fields"
            # Writers disagree on the length of an ARC file's own description.
            if not stream.skip_line_ends() and not is_arc_description:
                raise DamagedError
            yield Envelope(kind, headers, block, len(block) < length, offset)
        except DamagedError as error:
            detail = f"{error} in the record at byte {offset}; the complete records were kept"
            yield Rejected("damaged_archive", detail, offset=offset)
            if not stream.skip_to_record_in_member():
                stream.seek(stream.find_record(offset + (length if _holds_archive(head, stream) else 1)))


def split_points(file: BinaryIO, step: int) -> Iterator[int]:
    """Where records begin, about `step` bytes apart.

    This walks the whole file. A search from the middle could not tell its records from those of an archive that
    one of them holds.
    """
    last = 0
    for envelope in envelopes(file, 0, file.seek(0, io.SEEK_END), 0):
        if (offset := envelope.offset or 0) >= last + step:
            yield (last := offset)


def _header(stream: ArchiveStream) -> tuple[str, StatusAndHeaders, int]:
    lines = [stream.readline()]
    if lines[0].startswith(b"WARC/"):
        while lines[-1].strip():
            lines.append(stream.readline())
            is_too_long = len(lines) > _MAX_FIELDS or sum(map(len, lines)) > MAX_HEADER_BYTES
            if is_too_long or lines[-1].startswith(b"WARC/"):  # this header was cut short, and the next has begun
                raise DamagedError
    elif arc := re.fullmatch(ARC_HEADER, lines[0]):
        lines = [b"%s %s\n" % arc.groups()]  # warcio knows only version 1
    try:
        record = ArcWarcRecordLoader().parse_record_stream(io.BytesIO(b"".join(lines)), no_record_parse=True)
        length = int(record.rec_headers["Content-Length"])
    except (ArchiveLoadFailed, EOFError, TypeError, ValueError, IndexError) as error:
        raise DamagedError from error
    if length < 0:
        raise DamagedError
    return record.rec_type or "", record.rec_headers, length


def _holds_archive(block: bytes, stream: ArchiveStream) -> bool:
    """Whether a search for the next record would find those inside this one."""
    body = block.partition(b"\r\n\r\n")[2] if block.startswith(b"HTTP/") else block
    return is_compressed_archive(body) if stream.is_compressed else starts_with_record(body)
