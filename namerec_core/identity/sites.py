"""Which pages are one site. A host is not a site: thousands of people may have a folder on one."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from namerec_core.facts.page_facts import PageFacts
from namerec_core.facts.site_signs import folder_of, plain_address

_HOLDS_PEOPLE = re.compile(
    r"(?i)people|persons?|personal|staff|faculty|members?|team|users?|u|homes?|homepages?|profiles?|authors?"
    r"|view|sites?|researchers?|perso|mitarbeiter|directory"
)
_LANGUAGE = r"(?:en|de|fr|es|it|pt|zh|cn|ja|jp|ko|kr|ru)(?:[-_][a-z]{2,4})?|english"
_POSTS = r"blogs?|posts?|news|events?|articles?|stories|tags?|(?:19|20)\d\d"
_PART_OF_A_SITE = re.compile(
    r"(?i)_?(?:publications?|pubs?|papers?|research|cv|vita|resume|about(?:.?me)?|bio|contact|teaching|courses?|talks?"
    rf"|projects?|software|students|group|lab|writing|books?|pages?|html|{_POSTS}|{_LANGUAGE})"
)
_FRONT_PAGE = re.compile(
    rf"(?i)(?:(?:{_LANGUAGE})(?:/|$))?(?:(?:index|home|default|main|about|profile)(?:[._-][^\W_]++)*+)?"
)
_POST = re.compile(rf"(?i)/_?(?:{_POSTS})/.|/(?:19|20)\d\d-\d\d-\d\d")


def territory_of(url: str) -> str:
    """No site is wider than this: a host, or a folder such as `example.edu/~doe`."""
    steps = folder_of(url).split("/")
    return "/".join(steps[: next((depth for depth, step in enumerate(steps) if step.startswith("~")), 0) + 1])


def reading_order(url: str) -> str:
    """Sorts the pages of a folder together and before the folders below it, its front page first."""
    folder = folder_of(url)
    return f"{folder.replace('/', chr(2))}\x01{int(not is_front_page(url, folder))}{url}"


def site_of(url: str) -> str:
    """A guess from the URL alone, for a page that the crawl may not have."""
    steps = folder_of(url).split("/")
    depth = territory_of(url).count("/") + 1
    return "/".join(steps[: next((n for n in range(depth, len(steps)) if _PART_OF_A_SITE.fullmatch(steps[n])), None)])


def is_front_page(url: str, site: str) -> bool:
    address = plain_address(url)
    return address.startswith(site) and bool(_FRONT_PAGE.fullmatch(address.removeprefix(site).strip("/")))


def is_post(url: str, site: str) -> bool:
    """What a post is called after is its subject, not its owner."""
    return bool(_POST.search(plain_address(url).removeprefix(site)))


def folders_above(folder: str) -> Iterator[str]:
    while folder := folder.rpartition("/")[0]:
        yield folder


class _Site:
    def __init__(self) -> None:
        self.pages: list[PageFacts] = []
        self.folders: set[str] = set()
        self.linked: set[str] = set()
        self.marks: set[str] = set()

    def add(self, folder: str, pages: Sequence[PageFacts]) -> None:
        self.pages += pages
        self.folders.add(folder)
        self.linked.update(linked for page in pages for linked in page.signs.linked_folders)
        self.marks.update(_marks(pages))

    def is_tied_to(self, folder: str, pages: Sequence[PageFacts]) -> bool:
        links_up = any(not self.folders.isdisjoint(page.signs.linked_folders) for page in pages)
        return links_up or folder in self.linked or not self.marks.isdisjoint(_marks(pages))


def sites_among(pages: Iterable[PageFacts]) -> dict[str, list[PageFacts]]:
    """The pages of one territory, by the top folder of their site. People's own corners are not yet set apart.

    A folder is part of the site above it if a link, a menu, a title or a claimed owner ties the two, or if its name is
    that of a part of a site.
    """
    by_folder = defaultdict(list)
    for page in pages:
        by_folder[folder_of(page.url)].append(page)
    sites: defaultdict[str, _Site] = defaultdict(_Site)
    top_of: dict[str, str] = {}
    for folder in sorted(by_folder, key=lambda folder: folder.split("/")):
        own = by_folder[folder]
        top = _by_name(own[0].url)
        if top in top_of:
            top = top_of[top]
        elif (above := next((top_of[x] for x in folders_above(top) if x in top_of), None)) is not None:
            top = above if sites[above].is_tied_to(folder, own) else top
        top_of[folder] = top
        top_of.setdefault(top, top)
        sites[top].add(folder, own)
    return {top: site.pages for top, site in sites.items()}


def _by_name(url: str) -> str:
    """The folder that a page belongs to by names alone: `people` lists the people of the site above it."""
    guess = site_of(url)
    above, _, name = guess.rpartition("/")
    is_a_list = guess != territory_of(url) and _HOLDS_PEOPLE.fullmatch(name) and not name.lower().startswith("home")
    return above if is_a_list else guess


def _marks(pages: Sequence[PageFacts]) -> Iterator[str]:
    for page in pages:
        yield from page.signs.banners
        if page.claim.owner:
            yield page.claim.owner.name.block(2)


def usual_banners(pages: Sequence[PageFacts]) -> set[str]:
    """Those of a third of the pages, and of two at least."""
    counts = Counter(banner for page in pages for banner in set(page.signs.banners))
    return {banner for banner, n in counts.items() if n >= max(2, len(pages) / 3)}
