"""What shows that a page and its neighbours are one site: links among them, and the same menu or title."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote, urljoin

from namerec_core.document.urls import address_of
from namerec_core.facts.page import NamedPage

_MAX_FOLDERS, _MENU_ITEMS, _MAX_TITLE_PARTS, _LONGEST_ITEM = 40, 4, 4, 30
_BETWEEN_TITLE_PARTS = re.compile(r"\s[-/]\s|[|:\u00b7\u2022\u2013\u2014\u00bb]")


class SiteSigns(NamedTuple):
    linked_folders: Sequence[str] = ()
    """Folders above and below the page's own that it has links into."""
    banners: Sequence[str] = ()
    """The parts of its title, and the start of its menu."""


def site_signs(page: NamedPage) -> SiteSigns:
    own, folders, menu = folder_of(page.url), dict[str, None](), list[str]()
    targets = {link.target: link for link in page.document.links if not link.target.startswith("#")}
    for link in targets.values():
        if not (url := linked_url(page.url, link.target)):
            continue
        folder = folder_of(url)
        if folder.partition("/")[0] == own.partition("/")[0] and len(menu) < _MENU_ITEMS:
            menu += filter(None, [" ".join(page.text[link.start_char : link.end_char].split())[:_LONGEST_ITEM]])
        if is_below(folder, own) or is_below(own, folder):
            folders[folder] = None
    banners = [part for part in title_parts(page.title) if " " in part][:_MAX_TITLE_PARTS]
    return SiteSigns(list(folders)[:_MAX_FOLDERS], [*banners, *(["|".join(menu)] if len(menu) > 2 else ())])


def title_parts(title: str) -> list[str]:
    return [part.strip().casefold() for part in _BETWEEN_TITLE_PARTS.split(title)]


def linked_url(url: str, target: str) -> str | None:
    """None unless the link leads to a page or a file."""
    if re.match(r"(?i)(?!https?:)[a-z]+:", target := target.strip()):
        return None
    try:
        return urljoin(url, target)
    except ValueError:
        return None


@lru_cache(maxsize=20_000)
def plain_address(url: str) -> str:
    """As a person would write it: without the scheme, www and escapes."""
    address = address_of(url.strip())
    return unquote(str(address).removeprefix(f"{address.scheme}://").removeprefix("www."))


def page_address(url: str) -> str:
    """One spelling for the ways to write a homepage's address."""
    return re.sub(r"/(?:index\.\w+)?$", "", plain_address(url)).lower()


def folder_of(url: str) -> str:
    """The host and the folders. A last step without a file's ending is a folder too."""
    folder, _, file = plain_address(url).partition("?")[0].rpartition("/")
    return f"{folder}/{file}" if folder and file and ("." not in file or file.startswith("~")) else folder


def is_below(folder: str, other: str) -> bool:
    return folder.startswith(f"{other}/")
