"""When a page was fetched, from the many ways in which crawlers write it."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

from namerec_core.document.limits import UnreadableError

EARLIEST = datetime(1990, 1, 1, tzinfo=UTC)
"""Nothing was crawled before the web."""
CLOCK_ERROR = timedelta(days=1)

_LATEST_SECONDS = 10**10
_UNSET = re.compile(r"-?[0.]+|-1|0000-00-00.*")
# As in web archives, down to any field. Ten digits from 1 are Unix time.
_DIGITS_OF_A_DATE = re.compile(r"(?!1\d{9}$)(199\d|20\d\d)(?:-?(\d\d))?((?:\d\d){0,4})(?:(?<=\d{14})\d{3})?", re.ASCII)
_NUMBER = re.compile(r"\d{1,20}(?:\.\d*)?(?:e\+?\d\d?)?", re.ASCII)
_ZONE_NAME = re.compile(r"(?i) ?(?:UTC|GMT)$|(?<=[+-]\d{4}) [A-Z]{3,5}$")


def fetch_time(value: object, file_time: datetime) -> datetime:
    """A time that cannot be true is as good as none. Go and databases write year 1, or 0, for one that is not set."""
    text = str(value).strip()
    if value is None or _UNSET.fullmatch(text):
        return file_time
    try:
        time = parse_time(text)
    except (ValueError, OverflowError) as error:
        raise UnreadableError("bad_time", f"the fetch time is {text[:40]!r}; write it as 2025-01-31T12:00Z") from error
    time = time if time.tzinfo else time.replace(tzinfo=UTC)
    return time.astimezone(UTC) if EARLIEST <= time <= datetime.now(UTC) + CLOCK_ERROR else file_time


def file_time(modified_ns: int) -> datetime:
    return datetime.fromtimestamp(max(0, min(modified_ns / 1e9, datetime.now(UTC).timestamp())), UTC)


def parse_time(text: str) -> datetime:
    """Without a zone if the text has none. Raises ValueError or OverflowError."""
    if digits := _DIGITS_OF_A_DATE.fullmatch(text):
        year, month, rest = digits.groups("01")
        with suppress(ValueError):
            return datetime.strptime(f"{year}{month}{rest or '01':0<8}", "%Y%m%d%H%M%S")
    if _NUMBER.fullmatch(text):
        seconds = float(text)
        while seconds > _LATEST_SECONDS:  # milli-, micro- or nanoseconds
            seconds /= 1000
        if seconds < EARLIEST.timestamp():
            raise ValueError("too small for Unix time")
        return datetime.fromtimestamp(seconds, UTC)
    if re.match(r"\d{4}[-/\d]", text):
        return datetime.fromisoformat(re.sub(r" (?=[+-])", "", _ZONE_NAME.sub("", text)).replace("/", "-"))
    return parsedate_to_datetime(text if ":" in text else f"{text} 00:00")
