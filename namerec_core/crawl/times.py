from datetime import UTC, date, datetime
from email.utils import parsedate_to_datetime

from namerec_core.document.limits import UnreadableError

_LATEST_SECONDS = 10**10


def parse_time(value: object) -> datetime:
    """ISO 8601, an HTTP date, 14 digits as in web archives, or Unix time. No zone means UTC."""
    text = str(value).strip()
    try:
        if isinstance(value, date) or "-" in text[:5] or (text.isdigit() and len(text) == 8):
            time = datetime.fromisoformat(text)
        elif text.isdigit() and len(text) == 14:
            time = datetime.strptime(text, "%Y%m%d%H%M%S")
        elif text.replace(".", "", 1).isdigit() and len(text) < 30:
            seconds = float(text)
            while seconds > _LATEST_SECONDS:  # milli-, micro- or nanoseconds
                seconds /= 1000
            time = datetime.fromtimestamp(seconds, UTC)
        else:
            time = parsedate_to_datetime(text)
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError) as error:
        raise UnreadableError("bad_time", f"the fetch time is {text[:40]!r}; write it as 2025-01-31T12:00Z") from error
