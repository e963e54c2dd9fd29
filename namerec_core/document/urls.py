"""The URL of a file, and the id of a URL."""

import re
from collections.abc import Sequence
from urllib.parse import quote, urlsplit

from w3lib.url import canonicalize_url

from namerec_core.storage.ids import digest

_COMMON_DOMAINS = "com|org|net|edu|gov|mil|int|info|name|dev|app|page|site|science|test|example"
# wget writes a port as ":8080", or "+8080" on Windows; HTTrack writes "_8080".
_HOST = re.compile(
    rf"(?i)((?:[a-z0-9-]+\.)+(?:({_COMMON_DOMAINS})|[a-z]{{2}})|localhost|\d+(?:\.\d+){{3}})(?:[:+_](\d+))?"
)
_INDEX_PAGE = re.compile(r"/index\.html?$")


def file_url(root_name: str, parts: Sequence[str], base_url: str | None) -> str:
    """`parts` is the file's path below the input folder, which is called `root_name`."""
    *folders, name = root_name, *parts
    path = [*folders, name.removesuffix(".gz")]
    for depth, folder in enumerate(folders):
        host = _HOST.fullmatch(folder)
        # Deep in a site, "wei.li" is more likely a person's folder than a host.
        if host and (depth <= 1 or host[2] or host[1].count(".") > 1):
            port = f":{host[3]}" if host[3] else ""
            return f"https://{host[1].lower()}{port}/{_quoted(path[depth + 1 :])}"
    return f"{base_url.rstrip('/')}/{_quoted(path[1:])}" if base_url else printable("/".join(path[1:]))


def printable(path: str) -> str:
    """A file name may hold bytes that are not UTF-8; a table may not."""
    return path.encode(errors="surrogateescape").decode(errors="backslashreplace")


def host_of(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None


def doc_id(url: str) -> str:
    """Spellings of one address share an id: a mirror records neither the scheme nor "/" for "/index.html"."""
    try:
        parts = urlsplit(canonicalize_url(url))
        if parts.scheme not in ("http", "https") or not parts.hostname:
            return digest(url)
        port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
    except ValueError:
        return digest(url)
    return digest(f"{parts.hostname}{port}{_INDEX_PAGE.sub('/', parts.path)}?{parts.query}")


def _quoted(parts: Sequence[str]) -> str:
    return quote("/".join(parts), safe="/?&=%:@~+,;!$'()*[]", errors="surrogateescape")
