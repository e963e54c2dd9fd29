"""gzip, zstd and brotli, never inflated further than asked."""

import gzip
import sys
import zlib
from typing import BinaryIO, cast

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

__all__ = ["zstd"]

GZIP_MAGIC, ZSTD_MAGIC = b"\x1f\x8b\x08", b"\x28\xb5\x2f\xfd"
ZSTD_DICTIONARY_MAGIC = b"\x5d\x2a\x4d\x18"
"""A .warc.zst may start with a frame that holds the dictionary of all the others."""
DAMAGE = (EOFError, zlib.error, gzip.BadGzipFile, zstd.ZstdError)


def is_compressed(head: bytes) -> bool:
    return head.startswith((GZIP_MAGIC, ZSTD_MAGIC))


def inflating(file: BinaryIO) -> BinaryIO:
    """The file from its start, inflated if it is compressed. Reading it may raise one of `DAMAGE`."""
    file.seek(0)
    head = file.read(len(ZSTD_MAGIC))
    file.seek(0)
    if head.startswith(GZIP_MAGIC):
        return cast(BinaryIO, gzip.GzipFile(fileobj=file))
    return cast(BinaryIO, zstd.ZstdFile(file)) if head == ZSTD_MAGIC else file
