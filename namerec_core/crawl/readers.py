"""A file of any kind -> pieces of work of bounded size -> their records."""

import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import BinaryIO

from namerec_core.crawl import formats
from namerec_core.crawl.compression import DAMAGE, inflating, is_compressed
from namerec_core.crawl.listing import Branch, walk
from namerec_core.crawl.records import Fetch, Record, Rejected, Skipped, rejected
from namerec_core.crawl.rows import holds_rows, read_json_lines, read_parquet
from namerec_core.crawl.times import file_time
from namerec_core.document.limits import Limits, UnreadableError
from namerec_core.storage.files import FAULTS_OF_ONE_FILE, Entry, open_file

UNOPENED = "cannot_open"
"""The one reason to reject a file that may pass without the file changing."""


@dataclass(frozen=True)
class Split:
    """The records that start in one range of a file's bytes."""

    file: Entry
    url: str
    """If the file is a page."""
    start: int
    end: int


def splits_of(file: Entry, url: str, split_bytes: int, limits: Limits) -> list[Split]:
    points: list[int] = []
    if file.size > split_bytes and not formats.is_never_a_page(file.location):
        with suppress(FileNotFoundError, PermissionError), open_file(file.location) as opened:  # reading reports it
            kind = _format(file.location, opened, limits)
            if kind == "archive":
                from namerec_core.crawl.envelopes import split_points

                points = list(split_points(opened, split_bytes))
            elif kind in ("wacz", "parquet") or (kind == "json lines" and inflating(opened) is opened):
                points = list(range(split_bytes, file.size, split_bytes))
    return [Split(file, url, *ends) for ends in pairwise([0, *points, max(1, file.size)])]


def read_split(split: Split, limits: Limits) -> Iterator[Record]:
    name = split.file.location
    holds_many = formats.holds_many_pages(name)
    if split.file.problem:
        yield Rejected(UNOPENED, f"the folder cannot be listed: {split.file.problem}", offset=None)
    elif formats.is_never_a_page(name) and not (holds_many and name.lower().endswith(".zip")):
        yield _skipped(split)
    else:
        try:
            file = open_file(name)
        except OSError as error:
            if error.errno not in FAULTS_OF_ONE_FILE:
                raise
            yield Rejected(UNOPENED, error.strerror or str(error), offset=None if holds_many else 0)
            return
        with file:
            yield from _read(file, split, limits)


def holds_a_page(branch: Branch, limits: Limits, *, exclude: str) -> bool:
    """Stops at the first record that says something about a page, which is usually the first file."""
    splits = (Split(file.entry, "", 0, max(1, file.entry.size)) for file in walk(branch, exclude=exclude))
    return any(not isinstance(record, Skipped) for split in splits for record in read_split(split, limits))


def is_empty(branch: Branch, *, exclude: str) -> bool:
    """Of an input that should hold many pages. One empty page is only a reject."""
    holds_many = branch.entry.is_folder or formats.holds_many_pages(branch.entry.location)
    return holds_many and not any(file.entry.size or file.entry.problem for file in walk(branch, exclude=exclude))


def read_page_file(name: str, file: BinaryIO, limits: Limits) -> tuple[bytes, str]:
    """The body and content type of a file that is said to be one page. It may be a pipe."""
    body = _read_body(file, limits)
    kind = _format(name, io.BytesIO(body), limits) or "text/plain"
    if not kind.startswith("text/"):
        raise UnreadableError("not_text", f"holds many pages ({kind}); use `namerec run`")
    return body, kind


def _read(file: BinaryIO, split: Split, limits: Limits) -> Iterator[Record]:
    from namerec_core.crawl.archives import read_archive, read_wacz  # warcio is slow to load, and `tag` needs none

    name, time = split.file.location, file_time(split.file.modified_ns)
    kind = _format(name, file, limits)
    if kind is None and formats.holds_many_pages(name):
        yield Rejected("unknown_format", "only gzip and zstd are read; unpack the file", offset=None)
    elif kind is None:
        yield _skipped(split, _head(file))
    elif kind.startswith("text/"):
        try:
            file.seek(0)
            yield Fetch(split.url, time, _read_body(file, limits), kind)
        except UnreadableError as error:
            yield rejected(error, split.url)
    elif not split.file.size:
        yield Rejected("empty", "the file has no content")
    elif kind == "parquet":
        yield from read_parquet(file, split.start, split.end, time)
    else:
        read = {"archive": read_archive, "wacz": read_wacz, "json lines": read_json_lines}[kind]
        yield from read(file, split.start, split.end, time, limits)


def _format(name: str, file: BinaryIO, limits: Limits) -> formats.Format | None:
    if kind := formats.format_by_name(name) or formats.format_by_content(head := _head(file)):
        return kind
    is_json = head.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{")
    return "json lines" if is_json and holds_rows(inflating(file), limits) else None


def _skipped(split: Split, head: bytes = b"") -> Skipped:
    content_type = formats.type_of_file(split.file.location, head)
    return Skipped(formats.skipped_kind(split.file.location, content_type), split.url, content_type)


def _read_body(file: BinaryIO, limits: Limits) -> bytes:
    """A page's bytes, inflated if need be, and cut off just past the limit."""
    body = file.read(limits.max_page_bytes + 1)
    if not is_compressed(body) or len(body) > limits.max_page_bytes:
        return body
    try:
        return inflating(io.BytesIO(body)).read(limits.max_page_bytes + 1)
    except DAMAGE as error:
        raise UnreadableError("bad_compression", f"the compressed data is damaged: {error}") from error


def _head(file: BinaryIO) -> bytes:
    head, content = b"", inflating(file)
    with suppress(*DAMAGE):
        while len(head) < formats.HEAD_BYTES and (piece := content.read(64)):  # what precedes damage still counts
            head += piece
    return head
