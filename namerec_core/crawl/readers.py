"""A split of any file -> its records."""

import errno
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import BinaryIO

from namerec_core.crawl import formats
from namerec_core.crawl.listing import Branch, Split, walk
from namerec_core.crawl.records import Fetch, Record, Rejected, Skipped, rejected
from namerec_core.document.limits import Limits, UnreadableError
from namerec_core.storage.files import open_file

UNOPENED = "cannot_open"
"""The one reason to reject a file that may pass without the file changing."""
_FAULTS_OF_ONE_FILE = (errno.ENOENT, errno.EACCES, errno.EPERM, errno.ELOOP, errno.ENOTDIR, errno.ENAMETOOLONG)


def read_split(split: Split, limits: Limits) -> Iterator[Record]:
    """Other I/O errors are raised, so that the task is tried again."""
    # Their libraries are slow to load, and `namerec tag` needs none of them.
    from namerec_core.crawl.archives import read_archive
    from namerec_core.crawl.rows import read_json_lines, read_parquet

    name = split.file.location
    if formats.is_never_a_page(name):
        yield Skipped()
        return
    modified = datetime.fromtimestamp(split.file.modified_ns / 1e9, UTC)
    try:
        file = open_file(name)
    except OSError as error:
        if error.errno not in _FAULTS_OF_ONE_FILE:
            raise
        yield Rejected(UNOPENED, error.strerror or str(error), offset=split.start)
        return
    with file:
        kind = formats.format_by_name(name) or formats.format_by_content(_head(file))
        if kind is None:
            yield Skipped()
        elif kind == "archive":
            yield from read_archive(file, split.start, split.end, limits)
        elif kind == "parquet":
            yield from read_parquet(file, split.start, split.end, modified)
        elif kind == "json lines":
            yield from read_json_lines(file, split.start, split.end, modified, limits)
        else:
            try:
                yield Fetch(split.url, modified, _read_body(file, limits), kind)
            except UnreadableError as error:
                yield rejected(error, split.url)


def holds_a_page(branch: Branch, limits: Limits, *, exclude: str) -> bool:
    """Stops at the first record that says something about a page, which is usually the first file."""
    splits = walk(branch, exclude=exclude, base_url=None, split_bytes=sys.maxsize)
    return any(not isinstance(record, Skipped) for split in splits for record in read_split(split, limits))


def read_page_file(name: str, file: BinaryIO, limits: Limits) -> tuple[bytes, str]:
    """The body and content type of a file that is said to be one page. It may be a pipe."""
    body = _read_body(file, limits)
    kind = formats.format_by_name(name) or formats.format_by_content(body[: formats.HEAD_BYTES]) or "text/plain"
    if not kind.startswith("text/"):
        raise UnreadableError("not_text", f"holds many pages ({kind}); use `namerec run`")
    return body, kind


def _read_body(file: BinaryIO, limits: Limits) -> bytes:
    """A page's bytes, inflated if need be, and cut off just past the limit."""
    body = file.read(limits.max_page_bytes + 1)
    if body.startswith(formats.GZIP_MAGIC) and len(body) <= limits.max_page_bytes:
        return formats.inflate(body, "gzip", limits.max_page_bytes + 1)
    return body


def _head(file: BinaryIO) -> bytes:
    head = file.read(formats.HEAD_BYTES)
    file.seek(0)
    return formats.inflate_start(head) if head.startswith(formats.GZIP_MAGIC) else head
