"""Pages whose names are marked by hand: {Jane|Doe}, {Doe,|J.} and {|Doe} give the given and the family name."""

import re

from namerec_core.facts.finding import facts_of
from namerec_core.facts.page import Mention, ReadPage
from namerec_core.identity.site_owners import ownerships
from namerec_core.identity.site_people import SitePeople
from namerec_core.identity.sites import site_of


def unmarked(marked, doc_id=""):
    text, mentions = "", []
    for number, part in enumerate(re.split(r"\{(.*?)\}", marked)):
        if number % 2:
            given, family = part.split("|")
            part = f"{given} {family}".strip()
            if given.endswith(","):
                given, family = family, given[:-1]
            first, _, middle = given.partition(" ")
            place = (f"{doc_id} {len(text)}", len(text), len(text) + len(part))
            mentions.append(Mention(*place, part, first or None, middle or None, family or None))
        text += part
    return text, mentions


def page(marked, url="https://example.edu/a.html", title="", links=()):
    (text, mentions), (title, in_title) = unmarked(marked, url), unmarked(title)
    return ReadPage(url, url, title, text, mentions, in_title, links)


def site_people(*pages, rivals=None):
    """Of pages that have one owner, or of one page."""
    facts, site = list(map(facts_of, pages)), site_of(pages[0].url)
    return SitePeople(site, facts, ownerships(site, facts)[0].claimed_on, rivals or {})


def spellings(profiles):
    return sorted(sorted({spelling.text for spelling in profile.spellings}) for profile in profiles)
