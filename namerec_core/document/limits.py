from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    """Set well above real pages. A page past one is rejected before it is parsed."""

    max_page_bytes: int = 10_000_000
    """Also after inflating."""
    max_tags: int = 200_000
    max_nesting: int = 2_000


class UnreadableError(Exception):
    """Becomes a row of `rejects`."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail


def too_large(limits: Limits) -> UnreadableError:
    return UnreadableError("too_large", f"more than {limits.max_page_bytes:,} bytes; raise max_page_bytes")
