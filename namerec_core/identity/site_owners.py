"""Settles the owner of each page of a site, from what all of its pages claim."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from namerec_core.facts.owners import Kind
from namerec_core.facts.page import Mention
from namerec_core.facts.page_facts import PageFacts
from namerec_core.identity.sites import is_front_page, page_address
from namerec_core.names.person_name import compatible


class Ownership(NamedTuple):
    site: str
    kind: Kind
    claimed_on: PageFacts | None
    """The page that names the owner."""


def ownerships(site: str, pages: Sequence[PageFacts]) -> list[Ownership]:
    home = _home(site, pages)
    settled = []
    for page in pages:
        owner, kind = page.claim
        if home and (_same(owner, home.claim.owner) if owner else _inherits(page, home, site)):
            settled.append(Ownership(site, home.claim.kind, home))
        elif owner:  # someone's own page among other people's
            settled.append(Ownership(page_address(page.url), kind, page))
        else:
            settled.append(Ownership(site, kind, None))
    return settled


def _home(site: str, pages: Sequence[PageFacts]) -> PageFacts | None:
    """The page that names the owner of the whole site: the front page, or one that most others agree with."""
    claims = [(page, page.claim.owner) for page in pages if page.claim.owner]
    claims.sort(key=lambda claim: (not is_front_page(claim[0].url, site), len(claim[0].url), claim[0].url))
    if claims and is_front_page(claims[0][0].url, site):
        return claims[0][0]
    if any(page.claim.kind == "directory" and is_front_page(page.url, site) for page in pages):
        return None
    votes = Counter(owner.name.block(0) for _, owner in claims)
    return next((page for page, owner in claims if 3 * votes[owner.name.block(0)] > 2 * len(claims)), None)


def _inherits(page: PageFacts, home: PageFacts, site: str) -> bool:
    """Without a front page, a folder may hold unrelated pages, so the page must name the owner."""
    is_surely_one_site = is_front_page(home.url, site) or "~" in site
    return is_surely_one_site or any(_same(mention, home.claim.owner) for mention in page.mentions)


def _same(a: Mention | None, b: Mention | None) -> bool:
    return bool(a and b and a.name.is_whole and compatible(a.name, b.name))
