"""What a crawl holds. Every record of every input becomes exactly one of these."""

import hashlib
from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Limits:
    """Set well above real pages. A page past one is rejected before it is parsed."""

    max_page_bytes: int = 10_000_000
    """Also after inflating."""
    max_tags: int = 200_000
    max_nesting: int = 2_000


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


class UnreadableError(Exception):
    """Becomes a row of `rejects`."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail

    def rejected(self, url: str | None, offset: int = 0, body: bytes | None = None) -> Rejected:
        return Rejected(self.reason, self.detail, url, None if body is None else digest(body), offset)


def by_status(status: int, url: str, fetched_at: datetime) -> Gone | Skipped | None:
    """What an HTTP status makes of a record; None if it holds a whole page."""
    if status in (404, 410):
        return Gone(url, fetched_at)
    return None if status in (200, 203) else Skipped()


def digest(content: bytes | str) -> str:
    """The hash behind every id: the first 128 bits of SHA-256, in hexadecimal."""
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()[:32]
