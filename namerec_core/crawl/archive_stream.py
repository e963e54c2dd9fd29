"""The bytes of an archive, inflated as they are read, with the places where reading can start."""

import io
import re
import zlib
from typing import BinaryIO

from namerec_core.crawl.formats import GZIP_MAGIC, GZIP_WINDOW, HEAD_BYTES, inflate_start

_BLOCK_BYTES = 1 << 16
_WARC_START = rb"WARC/[01]\.\d+\r?\n[A-Za-z]"
_ARC_START = rb"(?<![^\n])[a-z]{3,8}:[^\n]{1,1800} \S{1,45} \d{14} \S{1,100} \d{1,12}\n"
_RECORD_START = re.compile(_WARC_START + b"|" + _ARC_START)
_GZIP_START = re.compile(re.escape(GZIP_MAGIC))


class DamagedError(Exception):
    def __init__(self, cause: str = "corrupt") -> None:
        super().__init__(cause)


class ArchiveStream:
    """Reads a plain file, or gzip members one after another."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.size = file.seek(0, io.SEEK_END)
        file.seek(0)
        head = file.read(HEAD_BYTES)
        # Damage may have hit the very first bytes, so a record in plain text is what rules gzip out.
        self._is_gzip = head.startswith(GZIP_MAGIC) or (
            not _RECORD_START.search(head) and self._find(0, self.size, is_gzip=True) < self.size
        )
        self.seek(0)

    def seek(self, offset: int) -> None:
        self._next_offset = offset
        self._buffer, self._cursor = b"", 0
        self._member: zlib._Decompress | None = None

    @property
    def offset(self) -> int | None:
        """Where in the file the next byte comes from; None in the middle of a gzip member."""
        unread = len(self._buffer) - self._cursor
        return None if self._is_gzip and (unread or self._member) else self._next_offset - unread

    def find_record(self, start: int, end: int) -> int:
        """The first offset from `start` where a record begins; `end` if there is none before that."""
        return self._find(start, end, is_gzip=self._is_gzip)

    def read(self, n_bytes: int) -> bytes:
        parts = []
        while n_bytes:
            self._require_more()
            parts.append(self._buffer[self._cursor : self._cursor + n_bytes])
            self._cursor += len(parts[-1])
            n_bytes -= len(parts[-1])
        return b"".join(parts)

    def skip(self, n_bytes: int) -> None:
        if self._is_gzip or n_bytes < _BLOCK_BYTES:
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
        while self._cursor < len(self._buffer) or ((self._member or not self._is_gzip) and self._fill()):
            if self._cursor < len(self._buffer):
                if self._buffer[self._cursor] not in b"\r\n":
                    return found or self._is_at_record()
                self._cursor, found = self._cursor + 1, True
        return True

    def skip_to_record_in_member(self) -> bool:
        """Recover inside a file that is gzipped as a whole. False if the member has no further record."""
        try:
            while not (start := _RECORD_START.search(self._buffer, self._cursor)):
                self._cursor = max(self._cursor, len(self._buffer) - HEAD_BYTES)
                if not self._member or not self._fill():
                    return False
        except DamagedError:
            return False
        self._cursor = start.start()
        return self._is_gzip

    def _is_at_record(self) -> bool:
        """Some ARC files have nothing between their records."""
        if len(self._buffer) - self._cursor < HEAD_BYTES:
            self._fill()
        return _RECORD_START.match(self._buffer[self._cursor : self._cursor + HEAD_BYTES]) is not None

    def _require_more(self) -> None:
        while self._cursor == len(self._buffer):
            if not self._fill():
                raise DamagedError("cut short")

    def _fill(self) -> bool:
        """Add to the buffer. False at the end of the file."""
        self._file.seek(self._next_offset)
        data = self._file.read(_BLOCK_BYTES // 4)
        if not data:
            if self._member:
                raise DamagedError("cut short")
            return False
        self._next_offset += len(data)
        if self._is_gzip:
            member, self._member = self._member or zlib.decompressobj(GZIP_WINDOW), None
            try:
                data = member.decompress(data)  # deflate expands 1,032-fold at most, so this is bounded
            except zlib.error as error:
                self._cursor = len(self._buffer)
                raise DamagedError from error
            self._next_offset -= len(member.unused_data)
            self._member = None if member.eof else member
        self._buffer, self._cursor = self._buffer[self._cursor :] + data, 0
        return True

    def _find(self, start: int, end: int, *, is_gzip: bool) -> int:
        for block_start in range(start, end, _BLOCK_BYTES):
            lead = min(1, block_start)  # an ARC record needs a line end before it
            self._file.seek(block_start - lead)
            block = self._file.read(lead + _BLOCK_BYTES + HEAD_BYTES)
            for match in (_GZIP_START if is_gzip else _RECORD_START).finditer(block, lead):
                at = match.start()
                if at - lead < min(_BLOCK_BYTES, end - block_start) and (
                    not is_gzip or _RECORD_START.match(inflate_start(block[at : at + HEAD_BYTES]))
                ):
                    return block_start + at - lead
        return end
