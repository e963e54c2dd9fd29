"""Parquet and JSON Lines -> records. Columns are found by their usual names, in any letter case."""

import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any, BinaryIO

from namerec_core.crawl import formats
from namerec_core.crawl.compression import DAMAGE, inflating
from namerec_core.crawl.records import Fetch, Record, Rejected, Skipped, by_status, rejected
from namerec_core.crawl.times import fetch_time
from namerec_core.document.limits import Limits, UnreadableError
from namerec_core.storage.ids import digest

_COLUMNS = {
    "url": ("url", "uri", "page_url", "target_uri"),
    "html": ("html", "raw_html"),
    "body": ("content", "body"),
    "text": ("text",),
    "time": ("fetched_at", "fetch_time", "crawled_at", "timestamp", "date"),
    "status": ("status", "status_code", "http_status"),
    "type": ("content_type", "mime_type"),
}
_KNOWN = {name for names in _COLUMNS.values() for name in names}
_ROWS_AT_ONCE = 16
_LINES_TO_TRY = 3
_MAX_STRAY_LINES = 1000
# JSON may spend six bytes on one.
_ESCAPE_FACTOR = 6


def read_parquet(file: BinaryIO, start: int, end: int, file_time: datetime) -> Iterator[Record]:
    """The row groups that begin between `start` and `end`."""
    import pyarrow as pa  # slow to load, and `namerec tag` has no use for it
    from pyarrow import parquet

    try:
        table = parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        _require_columns(table.schema_arrow.names)
    except (pa.ArrowException, OSError, ValueError, UnreadableError) as error:
        if start == 0:
            problem = error if isinstance(error, UnreadableError) else UnreadableError("damaged_table", str(error))
            yield rejected(problem, None, None)
        return
    columns = [name for name in table.schema_arrow.names if _plain(name) in _KNOWN]
    for group in range(table.num_row_groups):
        offset = table.metadata.row_group(group).column(0).data_page_offset
        if start <= offset < end:
            try:
                for batch in table.iter_batches(_ROWS_AT_ONCE, [group], columns, use_threads=False):
                    yield from (_record(row, offset, file_time) for row in batch.to_pylist())
            except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
                yield Rejected("damaged_table", f"row group {group}: {error}", offset=offset)


def read_json_lines(file: BinaryIO, start: int, end: int, file_time: datetime, limits: Limits) -> Iterator[Record]:
    """The lines that begin between `start` and `end`. A compressed file is read whole, by its first split."""
    lines = inflating(file)
    is_compressed = lines is not file
    if is_compressed and start:
        return
    # Counted here, as `tell` on a compressed file takes longer than reading a short line.
    position = lines.seek(max(0, start - 1))
    longest, offset, n_stray = _ESCAPE_FACTOR * limits.max_page_bytes, start, 0

    def next_line() -> bytes:
        nonlocal position
        line = rest = lines.readline(longest + 1)
        position += len(line)
        while rest and not rest.endswith(b"\n"):
            position += len(rest := lines.readline(1 << 20))
        return line

    try:
        if start:
            next_line()
        while ((offset := position) < end or is_compressed) and (line := next_line()):
            if len(line) > longest:
                yield Rejected("too_large", f"a line of more than {longest:,} bytes", offset=offset)
            elif content := line.removeprefix(b"\xef\xbb\xbf").strip():
                # A little damage in a compressed file can inflate to millions of lines.
                n_stray = 0 if content.startswith(b"{") else n_stray + 1
                if n_stray <= _MAX_STRAY_LINES:
                    yield _json_record(line, offset, file_time)
                elif n_stray == _MAX_STRAY_LINES + 1:
                    yield Rejected("damaged_table", "no rows from here to the next JSON object", offset=offset)
    except DAMAGE as error:
        yield Rejected("damaged_table", f"{error}; the lines before were kept", offset=offset)


def holds_rows(lines: BinaryIO, limits: Limits) -> bool:
    """Whether a file of any name is JSON Lines with pages, and not some site's data."""
    for _ in range(_LINES_TO_TRY):
        with suppress(ValueError, RecursionError, UnreadableError, *DAMAGE):
            if isinstance(row := json.loads(lines.readline(_ESCAPE_FACTOR * limits.max_page_bytes)), dict):
                _require_columns(list(row), or_status=True)
                return True
    return False


def _json_record(line: bytes, offset: int, file_time: datetime) -> Record:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError) as error:
        return Rejected("bad_record", f"not a line of JSON in UTF-8: {error}", None, digest(line), offset)
    return _record(row if isinstance(row, dict) else {}, offset, file_time)


def _record(row: dict[str, Any], offset: int, file_time: datetime) -> Record:
    values = {_plain(name): value for name, value in row.items() if value not in (None, "", b"")}
    fields = {field: next((values[n] for n in names if n in values), None) for field, names in _COLUMNS.items()}
    url = _text(fields["url"]).strip()
    content = fields["html"] or fields["body"] or fields["text"]
    body = _bytes(content)
    try:
        if not url:
            raise UnreadableError("no_url", f"a row needs a value in one of: {', '.join(_COLUMNS['url'])}")
        fetched_at = fetch_time(fields["time"], file_time)
        status = str(fields["status"]).removesuffix(".0")
        if len(status) == 3 and status.isdecimal() and (no_page := by_status(int(status), url, fetched_at, offset)):
            return no_page
        _require_columns(list(row))
    except UnreadableError as error:
        return rejected(error, url or None, offset, body)

    declared = formats.page_type(_text(fields["type"]), body)
    if fields["type"] and not declared:
        given = _text(fields["type"])
        return Skipped(formats.skipped_kind(url, given), url, given, offset)
    media_type, _, charset = (declared or "text/plain").partition(";")
    if fields["html"] or not fields["body"]:
        media_type = "text/html" if fields["html"] else "text/plain"
    # A string is decoded already, whatever its <meta> says.
    return Fetch(
        url, fetched_at, body, f"{media_type};{'charset=utf-8' if isinstance(content, str) else charset}", offset
    )


def _require_columns(names: list[str], *, or_status: bool = False) -> None:
    present = set(map(_plain, names))
    content = _COLUMNS["html"] + _COLUMNS["body"] + _COLUMNS["text"] + _COLUMNS["status"] * or_status
    for wanted in (_COLUMNS["url"], content):
        if present.isdisjoint(wanted):
            raise UnreadableError("missing_column", f"none of {', '.join(wanted)} among {', '.join(names)[:200]!r}")


def _plain(name: str) -> str:
    return name.strip().lower().replace("-", "_").replace(" ", "_")


def _text(value: object) -> str:
    return _bytes(value).decode(errors="replace")


def _bytes(value: object) -> bytes:
    return value.encode(errors="replace") if isinstance(value, str) else value if isinstance(value, bytes) else b""
