"""WARC, WET, ARC and WACZ files -> records."""

import base64
import hashlib
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from lzma import LZMAError
from typing import BinaryIO, cast

from namerec_core.crawl import formats
from namerec_core.crawl.compression import DAMAGE
from namerec_core.crawl.envelopes import MAX_HEADER_BYTES, Envelope, envelopes
from namerec_core.crawl.records import Fetch, Gone, Record, Rejected, Revisit, Skipped, by_status, rejected
from namerec_core.crawl.responses import Response, decoded_body, parse_response, without_headers
from namerec_core.crawl.times import fetch_time
from namerec_core.document.limits import Limits, UnreadableError, too_large
from namerec_core.document.urls import address_of
from namerec_core.storage.ids import digest

_NOT_MODIFIED = 304
_OTHER_RECORDS = ("request", "metadata", "warcinfo", "continuation")
_ZIP_DAMAGE = (*DAMAGE, zipfile.BadZipFile, LZMAError, NotImplementedError, RuntimeError, ValueError, OverflowError)


def read_archive(file: BinaryIO, start: int, end: int, file_time: datetime, limits: Limits) -> Iterator[Record]:
    for envelope in envelopes(file, start, end, limits.max_page_bytes + MAX_HEADER_BYTES):
        if isinstance(envelope, Rejected):
            yield envelope
            continue
        url = envelope.headers["WARC-Target-URI"] or ""
        try:
            yield _record(envelope, url, file_time, limits)
        except UnreadableError as error:
            yield rejected(error, url, envelope.offset, envelope.block)


def read_wacz(file: BinaryIO, start: int, end: int, file_time: datetime, limits: Limits) -> Iterator[Record]:
    """A zip file of archives. Its indexes and lists are no records. A record's offset is that of its archive."""
    try:
        package = zipfile.ZipFile(file)
        members = [member for member in package.infolist() if formats.format_by_name(member.filename) == "archive"]
    except _ZIP_DAMAGE as error:
        members, problem = [], f"no zip file: {error}"
    else:
        problem = "it holds no WARC file"
    if not members and start == 0:
        yield Rejected("damaged_archive", problem, offset=None)
    for member in members:
        if start <= (offset := max(0, member.header_offset)) < end:
            with tempfile.TemporaryFile() as copy:  # going back in a member would inflate it again from its start
                try:
                    if member.header_offset < 0:
                        raise zipfile.BadZipFile("its start is missing")
                    shutil.copyfileobj(package.open(member), copy)
                except _ZIP_DAMAGE as error:
                    yield Rejected("damaged_archive", f"{member.filename}: {error}", offset=offset)
                for record in read_archive(cast(BinaryIO, copy), 0, copy.tell(), file_time, limits):
                    yield replace(record, offset=offset)


def _record(envelope: Envelope, url: str, file_time: datetime, limits: Limits) -> Record:
    kind, headers, offset = envelope.kind, envelope.headers, envelope.offset
    if kind not in ("response", "resource", "conversion", "revisit") or not url.lower().startswith(("http:", "https:")):
        name = f"{kind} record" if kind in _OTHER_RECORDS else "other record"
        return Skipped(name, url or None, headers["Content-Type"], offset)
    fetched_at = fetch_time(headers["WARC-Date"], file_time)
    if kind in ("response", "revisit"):
        response = parse_response(envelope.block)
    else:
        response = without_headers(envelope.block, headers["Content-Type"])
    declared = response.headers["Content-Type"]
    no_page = Skipped(formats.skipped_kind(url, declared), url, declared, offset)
    if url.endswith("/robots.txt"):
        return no_page

    status = 200 if (kind, response.status) == ("revisit", _NOT_MODIFIED) else response.status
    match by_status(status, url, fetched_at, offset):
        case Gone() as gone:
            return replace(gone, known_as=_names(envelope, url, fetched_at, response))
        case Skipped() as skipped:
            return replace(skipped, content_type=declared)
    if not formats.may_be_page(declared):
        return no_page
    if kind == "revisit":
        is_page = formats.page_type(declared, b"") is not None
        return Revisit(url, fetched_at, _references(envelope, url, response, file_time), is_page, offset)

    body, is_truncated = decoded_body(response, limits.max_page_bytes)
    if (content_type := formats.page_type(declared, body)) is None:
        return no_page
    if envelope.is_too_large:
        raise too_large(limits)
    is_truncated |= bool(headers["WARC-Truncated"] or headers["WARC-Segment-Number"])
    known_as = () if kind == "conversion" else _names(envelope, url, fetched_at, response)
    return Fetch(url, fetched_at, body, content_type, offset, is_truncated, known_as)


def _names(envelope: Envelope, url: str, fetched_at: datetime, response: Response) -> tuple[str, ...]:
    """All the ways in which a revisit may refer to this record."""
    address, payload = address_of(url), envelope.headers["WARC-Payload-Digest"]
    payload = (payload or f"sha1:{base64.b32encode(hashlib.sha1(response.raw_body).digest()).decode()}").lower()
    return _hashed(
        envelope.headers["WARC-Record-ID"], f"{address} {fetched_at}", f"{address} {payload}", payload, str(address)
    )


def _references(envelope: Envelope, url: str, response: Response, file_time: datetime) -> tuple[str, ...]:
    headers = envelope.headers
    address = address_of((headers["WARC-Refers-To-Target-URI"] or url).strip("<>"))
    names = [headers["WARC-Refers-To"]]
    if date := headers["WARC-Refers-To-Date"]:
        with suppress(UnreadableError):
            names.append(f"{address} {fetch_time(date, file_time)}")
    if payload := (headers["WARC-Payload-Digest"] or "").lower():
        names += [f"{address} {payload}", payload]
    if response.status == _NOT_MODIFIED or not any(names):  # it repeats whatever that address last gave
        names.append(str(address))
    return _hashed(*names)


def _hashed(*names: str | None) -> tuple[str, ...]:
    return tuple(digest(name)[:20] for name in names if name)
