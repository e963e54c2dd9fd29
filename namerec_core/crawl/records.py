"""What a crawl holds. Every record of every input becomes exactly one of these."""

from dataclasses import dataclass
from datetime import datetime

from namerec_core.document.limits import UnreadableError
from namerec_core.storage.ids import digest

INGEST_VERSION = 3
"""Raise this when the same file would give other records or documents: inputs are then read again."""


@dataclass(frozen=True)
class Fetch:
    """A page as it was crawled."""

    url: str
    fetched_at: datetime
    body: bytes
    content_type: str
    """text/html or text/plain, perhaps with a charset."""
    offset: int = 0
    is_truncated: bool = False
    known_as: tuple[str, ...] = ()
    """What a revisit may call it."""


@dataclass(frozen=True)
class Gone:
    """The server answered 404 or 410."""

    url: str
    fetched_at: datetime
    offset: int = 0
    known_as: tuple[str, ...] = ()


@dataclass(frozen=True)
class Revisit:
    """A fetch that gave the same as another, and so was stored without its content."""

    url: str
    fetched_at: datetime
    refers_to: tuple[str, ...]
    """Names of the other, the surest first."""
    is_page: bool
    """False if it does not say, so that the other may be a 404 or an image."""
    offset: int = 0


@dataclass(frozen=True)
class Skipped:
    """No page: a request, a redirect, an error, an image."""

    kind: str
    url: str | None = None
    content_type: str | None = None
    offset: int = 0


@dataclass(frozen=True)
class Rejected:
    reason: str
    detail: str
    url: str | None = None
    content_hash: str | None = None
    offset: int | None = 0
    """None if a whole folder, archive or table was lost."""


Record = Fetch | Gone | Revisit | Skipped | Rejected


def rejected(error: UnreadableError, url: str | None, offset: int | None = 0, body: bytes | None = None) -> Rejected:
    return Rejected(error.reason, error.detail, url, None if body is None else digest(body), offset)


def by_status(status: int, url: str, fetched_at: datetime, offset: int) -> Gone | Skipped | None:
    """What an HTTP status makes of a record; None if it holds a page."""
    if status in (404, 410):
        return Gone(url, fetched_at, offset)
    if status in (200, 203):
        return None
    return Skipped({2: "partial or empty answer", 3: "redirect"}.get(status // 100, "error page"), url, None, offset)
