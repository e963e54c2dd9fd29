"""The one place that says which spellings of a URL mean the same."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

from w3lib.url import canonicalize_url

from namerec_core.storage.ids import digest

_INDEX_PAGE = re.compile(r"/index\.html?$")


class Address(NamedTuple):
    """A URL without what no server sees or minds: the host's case, a default port, the order of a query, a fragment.

    Anything that is no web address, such as a file's path, is all `path`.
    """

    scheme: str
    host: str
    port: str
    path: str
    query: str

    def __str__(self) -> str:
        if not self.host:
            return self.path
        return f"{self.scheme}://{self.host}{self.port}{self.path}" + f"?{self.query}" * bool(self.query)


def address_of(url: str) -> Address:
    try:
        parts = urlsplit(canonicalize_url(url))
        if parts.scheme in ("http", "https") and parts.hostname:
            port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
            return Address(parts.scheme, parts.hostname, port, parts.path, parts.query)
    except ValueError:
        pass
    return Address("", "", "", url, "")


def doc_id(url: str) -> str:
    """Aliases share an id: a mirror records neither the scheme nor "/" for "/index.html"."""
    _, host, port, path, query = address_of(url)
    return digest(f"{host}{port}{_INDEX_PAGE.sub('/', path)}?{query}" if host else url)
