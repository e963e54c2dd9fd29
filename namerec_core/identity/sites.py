"""The site that a URL is part of. A host is not a site: many people may have a folder on one."""

import re
from urllib.parse import unquote

from namerec_core.document.urls import address_of

_HOLDS_PEOPLE = re.compile(
    r"(?i)people|persons?|personal|staff|faculty|members?|team|users?|u|homes?|homepages?|profiles?|authors?"
    r"|view|sites?"
    r"|researchers?|perso|mitarbeiter|directory"
)
_PART_OF_A_SITE = re.compile(
    r"(?i)_?(?:publications?|pubs?|papers?|research|cv|vita|resume|about(?:.?me)?|bio|contact|teaching|courses?|talks?"
    r"|blog|posts?|news|projects?|software|students|group|lab|writing|books?|home|pages?|html|\d{4})"
)
_LANGUAGE = re.compile(r"en|de|fr|es|it|pt|zh|cn|ja|english")
_FRONT_PAGE = re.compile(r"(?i)(?:(?:index|home|default|main|about)(?:[._-]\w++)*)?")


def site_of(url: str) -> str:
    """The host and folder, without a scheme: `example.edu/~doe`."""
    *folders, file = _address(url).partition("?")[0].split("/")
    steps = [*folders, file]
    for depth, step in enumerate(folders):
        following = steps[depth + 1]
        if step.startswith("~"):
            return "/".join(steps[: depth + 1])
        if depth and _HOLDS_PEOPLE.fullmatch(step) and not _FRONT_PAGE.fullmatch(following):
            return "/".join(steps[: depth + 2])
    if file and ("." not in file or file.startswith("~")):
        folders.append(file)
    for depth, step in enumerate(folders):
        if depth and _PART_OF_A_SITE.fullmatch(step):
            del folders[depth:]
    while len(folders) > 1 and (_LANGUAGE.fullmatch(folders[-1]) or _HOLDS_PEOPLE.fullmatch(folders[-1])):
        folders.pop()
    return "/".join(folders)


def is_front_page(url: str, site: str) -> bool:
    return bool(_FRONT_PAGE.fullmatch(_address(url).removeprefix(site).strip("/")))


def page_address(url: str) -> str:
    """One spelling for the ways to write a homepage's address."""
    return re.sub(r"/(?:index\.\w+)?$", "", _address(url)).lower()


def _address(url: str) -> str:
    """As a person would write it: without the scheme, www and escapes."""
    address = address_of(url.strip())
    return unquote(str(address).removeprefix(f"{address.scheme}://").removeprefix("www."))
