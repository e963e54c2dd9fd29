"""The URL of a file, which unlike a record has none of its own."""

import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Self
from urllib.parse import quote

from publicsuffixlist import PublicSuffixList

from namerec_core.storage.files import printable
from namerec_core.storage.ids import digest

_COMMON_DOMAINS = "com|org|net|edu|gov|mil|int|info|name|dev|app|page|site|science|test|example"
# wget writes a port as ":8080", or "+8080" on Windows; HTTrack writes "_8080".
_HOST = re.compile(
    rf"(?i)((?:[a-z0-9-]+\.)+(?:({_COMMON_DOMAINS})|([a-z]{{2,}}|xn--[a-z0-9-]+))|localhost|\d+(?:\.\d+){{3}})"
    r"(?:[:+_](\d+))?"
)
_COMPRESSION = re.compile(r"\.(?:gz|zst)$")


@dataclass(frozen=True)
class FileUrls:
    """Only a host in the path, or `base_url`, says that files of two folders are pages of one site."""

    base_url: str = ""
    known: Mapping[str, str] = field(default_factory=dict)
    """For the plain folders and files that the tables hold, their URL; a folder's is what its files' start with."""
    forgotten_paths: frozenset[str] = frozenset()
    """These stay forgotten, whichever folder has them."""

    def of(self, location: str, root: str) -> str:
        """`root` is the input folder."""
        location = _COMPRESSION.sub("", location)
        parts = location[len(root) + 1 :].split("/")
        if mirrored := _mirror_url([posixpath.basename(root), *parts]):
            return mirrored
        if (path := printable("/".join(parts))) in self.forgotten_paths:
            return path
        if self.base_url:
            return f"{self.base_url.rstrip('/')}/{_quoted(parts)}"
        location = printable(location)
        place, url = self._nearest_known(location) or (printable(root), "")
        return url + location[len(place) + 1 :]

    def including(self, roots: Iterable[str]) -> Self:
        """With a prefix for each input folder that is not in a known one."""
        urls = replace(self, known=(known := dict(self.known)))
        for root in sorted(set(map(printable, roots))):
            if not urls._nearest_known(root):
                known[root] = folder_prefix(root) if known else ""
        return urls

    def _nearest_known(self, location: str) -> tuple[str, str] | None:
        while location not in self.known:
            location, slash, _ = location.rpartition("/")
            if not slash:
                return None
        return location, self.known[location]


def folder_prefix(folder: str) -> str:
    """The first plain folder of a set of tables needs none."""
    return f"{posixpath.basename(folder)}-{digest(folder)[:6]}/"


def _mirror_url(path: Sequence[str]) -> str | None:
    for depth, folder in enumerate(path[:-1]):
        host = _HOST.fullmatch(folder)
        # Deep in a site, "wei.li" is more likely a person's folder than a host.
        if host and _has_a_real_ending(host) and (depth <= 1 or host[2] or host[1].count(".") > 1):
            port = f":{host[4]}" if host[4] else ""
            return f"https://{host[1].lower()}{port}/{_quoted(path[depth + 1 :])}"
    return None


def _has_a_real_ending(host: re.Match[str]) -> bool:
    return len(host[3] or "") <= 2 or _suffixes().publicsuffix(host[1]) is not None


@cache
def _suffixes() -> PublicSuffixList:
    return PublicSuffixList(accept_unknown=False, only_icann=True)


def _quoted(parts: Sequence[str]) -> str:
    return quote("/".join(parts), safe="/?&=%:@~+,;!$'()*[]", errors="surrogateescape")
