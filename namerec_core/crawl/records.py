"""What a crawl holds. Every record of every input becomes exactly one of these."""

from dataclasses import dataclass
from datetime import datetime

from namerec_core.document.limits import UnreadableError
from namerec_core.storage.ids import digest


@dataclass(frozen=True)
class Fetch:
    """A page as it was crawled."""

    url: str
    fetched_at: datetime
    body: bytes
    content_type: str
    """text/html or text/plain, perhaps with a charset."""
    offset: int = 0


@dataclass(frozen=True)
class Gone:
    """The server answered 404 or 410."""

    url: str
    fetched_at: datetime


@dataclass(frozen=True)
class Skipped:
    """No page: a request, a redirect, an error, an image."""


@dataclass(frozen=True)
class Rejected:
    reason: str
    detail: str
    url: str | None = None
    content_hash: str | None = None
    offset: int = 0


Record = Fetch | Gone | Skipped | Rejected


def rejected(error: UnreadableError, url: str | None, offset: int = 0, body: bytes | None = None) -> Rejected:
    return Rejected(error.reason, error.detail, url, None if body is None else digest(body), offset)


def by_status(status: int, url: str, fetched_at: datetime) -> Gone | Skipped | None:
    """What an HTTP status makes of a record; None if it holds a whole page."""
    if status in (404, 410):
        return Gone(url, fetched_at)
    return None if status in (200, 203) else Skipped()
