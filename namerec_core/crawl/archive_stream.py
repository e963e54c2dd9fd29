"""The bytes of an archive, inflated as they are read, with the places where reading can start."""

import io
import re
import zlib
from collections.abc import Callable
from typing import BinaryIO, NamedTuple, Protocol

from namerec_core.crawl.compression import DAMAGE, GZIP_MAGIC, ZSTD_DICTIONARY_MAGIC, ZSTD_MAGIC, zstd
from namerec_core.crawl.formats import HEAD_BYTES

_BLOCK_BYTES = 1 << 16
_MAX_INFLATED_BYTES = 1 << 20
_MAX_DICTIONARY_BYTES = 1 << 24
_WARC_START = rb"WARC/[01]\.\d+\r?\n[A-Za-z]"
ARC_HEADER = rb"([a-z]{3,8}:[^\n]{1,1800}? \S{1,45} \d{14} \S{1,100})(?: \S{1,200}){0,5} (\d{1,12})\r?\n"
"""Version 2 has five more fields before the length."""
_RECORD_START = re.compile(_WARC_START + rb"|(?<![^\n])" + ARC_HEADER)


class DamagedError(Exception):
    def __init__(self, cause: str = "corrupt") -> None:
        super().__init__(cause)


class _Member(Protocol):
    """Inflates one gzip member or zstd frame."""

    @property
    def eof(self) -> bool: ...

    @property
    def unused_data(self) -> bytes: ...

    def decompress(self, data: bytes | memoryview, /, max_length: int) -> bytes: ...


class _Codec(NamedTuple):
    magic: bytes
    new_member: Callable[[], _Member]
    bytes_to_start: int
    """How much of a member it may take before anything comes out."""


_GZIP = _Codec(GZIP_MAGIC, lambda: zlib.decompressobj(16 + zlib.MAX_WBITS), HEAD_BYTES)


class ArchiveStream:
    """Reads a plain file, or gzip members or zstd frames one after another."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.size = file.seek(0, io.SEEK_END)
        file.seek(0)
        head = file.read(HEAD_BYTES)
        self._codec: _Codec | None = None
        if head.startswith((ZSTD_MAGIC, ZSTD_DICTIONARY_MAGIC)):
            dictionary = self._zstd_dictionary(head)
            self._codec = _Codec(ZSTD_MAGIC, lambda: zstd.ZstdDecompressor(dictionary), 1 << 18)
        # Damage may have hit the very first bytes, so a record in plain text is what rules gzip out.
        elif head.startswith(GZIP_MAGIC) or (not _RECORD_START.search(head) and self._find(0, _GZIP) < self.size):
            self._codec = _GZIP
        self.seek(0)

    @property
    def is_compressed(self) -> bool:
        return self._codec is not None

    def seek(self, offset: int) -> None:
        self._next_offset = offset
        self._buffer, self._cursor = b"", 0
        self._member: _Member | None = None

    @property
    def offset(self) -> int | None:
        """Where in the file the next byte comes from; None in the middle of a member."""
        unread = len(self._buffer) - self._cursor
        return None if self.is_compressed and (unread or self._member) else self._next_offset - unread

    def find_record(self, start: int) -> int:
        """The first offset from `start` where a record seems to begin; the file's size if there is none."""
        return self._find(start, self._codec)

    def has_more(self) -> bool:
        """Members without content, such as a dictionary or an index, do not count."""
        while self._cursor == len(self._buffer):
            if not self._fill():
                return False
        return True

    def read(self, n_bytes: int) -> bytes:
        parts = []
        while n_bytes:
            self._require_more()
            parts.append(self._buffer[self._cursor : self._cursor + n_bytes])
            self._cursor += len(parts[-1])
            n_bytes -= len(parts[-1])
        return b"".join(parts)

    def peek(self, n_bytes: int) -> bytes:
        """Fewer if the file, or the member, has no more. Reading on will say whether that is damage."""
        while len(self._buffer) - self._cursor < n_bytes and self._next_offset < self.size and self._may_fill():
            self._fill()
        return self._buffer[self._cursor : self._cursor + n_bytes]

    def skip(self, n_bytes: int) -> None:
        if self.is_compressed or n_bytes < _BLOCK_BYTES:
            for done in range(0, n_bytes, _BLOCK_BYTES):
                self.read(min(_BLOCK_BYTES, n_bytes - done))
        elif (target := (self.offset or 0) + n_bytes) <= self.size:
            self.seek(target)
        else:
            raise DamagedError("cut short")

    def readline(self) -> bytes:
        line = b""
        while not line.endswith(b"\n"):
            if len(line) > _BLOCK_BYTES:
                raise DamagedError
            self._require_more()
            line += self.read((self._buffer.find(b"\n", self._cursor) + 1 or len(self._buffer)) - self._cursor)
        return line

    def skip_line_ends(self) -> bool:
        """Go past the blank lines after a record, but not into the next member. False if garbage follows it."""
        found = False
        while self._cursor < len(self._buffer) or (self._may_fill() and self._fill()):
            if self._cursor < len(self._buffer):
                if self._buffer[self._cursor] not in b"\r\n":
                    return found or self._is_at_record()
                self._cursor, found = self._cursor + 1, True
        return True

    def skip_to_record_in_member(self) -> bool:
        """Recover inside a file that is compressed as a whole. False if the member has no further record."""
        try:
            while not (start := _RECORD_START.search(self._buffer, self._cursor)):
                self._cursor = max(self._cursor, len(self._buffer) - HEAD_BYTES)
                if not self._member or not self._fill():
                    return False
        except DamagedError:
            return False
        self._cursor = start.start()
        return self.is_compressed

    def _is_at_record(self) -> bool:
        """Some ARC files have nothing between their records."""
        if len(self._buffer) - self._cursor < HEAD_BYTES:
            self._fill()
        return starts_with_record(self.peek(HEAD_BYTES))

    def _may_fill(self) -> bool:
        """Without going on into the next member."""
        return not self.is_compressed or self._member is not None

    def _require_more(self) -> None:
        if not self.has_more():
            raise DamagedError("cut short")

    def _fill(self) -> bool:
        """Add to the buffer. False at the end of the file."""
        data = b""
        if getattr(self._member, "needs_input", True):  # zstd keeps the input that it had no room to inflate
            self._file.seek(self._next_offset)
            data = self._file.read(_BLOCK_BYTES // 4)
            if not (data or self._member):
                return False
            self._next_offset += len(data)
        if self._codec:
            data = self._inflate(self._member or self._codec.new_member(), data)
        self._buffer, self._cursor = self._buffer[self._cursor :] + data, 0
        return True

    def _inflate(self, member: _Member, data: bytes) -> bytes:
        self._member = None
        try:
            inflated = member.decompress(data, _MAX_INFLATED_BYTES)
        except DAMAGE as error:
            self._cursor = len(self._buffer)
            raise DamagedError from error
        if not (data or inflated or member.eof) and self._next_offset >= self.size:
            raise DamagedError("cut short")
        self._next_offset -= len(member.unused_data if member.eof else getattr(member, "unconsumed_tail", b""))
        self._member = None if member.eof else member
        return inflated

    def _zstd_dictionary(self, head: bytes) -> zstd.ZstdDict | None:
        if not head.startswith(ZSTD_DICTIONARY_MAGIC):
            return None
        self._file.seek(8)
        content = self._file.read(min(int.from_bytes(head[4:8], "little"), _MAX_DICTIONARY_BYTES))
        try:
            if content.startswith(ZSTD_MAGIC):
                content = zstd.ZstdDecompressor().decompress(content, _MAX_DICTIONARY_BYTES)
            dictionary = zstd.ZstdDict(content)
            zstd.ZstdDecompressor(dictionary)
        except (ValueError, zstd.ZstdError):  # the records that need it will be reported
            return None
        return dictionary

    def _find(self, start: int, codec: _Codec | None) -> int:
        pattern = re.compile(re.escape(codec.magic)) if codec else _RECORD_START
        look_ahead = codec.bytes_to_start if codec else HEAD_BYTES
        for block_start in range(start, self.size, _BLOCK_BYTES):
            lead = min(1, block_start)  # an ARC record needs a line end before it
            self._file.seek(block_start - lead)
            block = self._file.read(lead + _BLOCK_BYTES + look_ahead)
            for match in pattern.finditer(block, lead):
                if (at := match.start()) - lead >= _BLOCK_BYTES:
                    break
                if not codec or starts_with_record(memoryview(block)[at : at + look_ahead], codec):
                    return block_start + at - lead
        return self.size


def starts_with_record(data: bytes | memoryview, codec: _Codec | None = None) -> bool:
    try:
        return bool(_RECORD_START.match(codec.new_member().decompress(data, HEAD_BYTES) if codec else data))
    except DAMAGE:
        return False


def is_compressed_archive(data: bytes) -> bool:
    return data.startswith((ZSTD_MAGIC, ZSTD_DICTIONARY_MAGIC)) or starts_with_record(data[:HEAD_BYTES], _GZIP)
