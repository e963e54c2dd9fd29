"""Links to someone's homepage, and to their record at ORCID, Google Scholar, DBLP or GitHub, and whose each is."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from namerec_core.document.document import Link
from namerec_core.facts.identifiers import ORCID, checked_orcid
from namerec_core.facts.page import Mention, NamedPage
from namerec_core.facts.site_signs import linked_url, page_address

HOMEPAGE = "homepage"
"""The scheme of any other address that a name is linked to."""

_RECORDS = {
    "orcid": re.compile(rf"(?i)orcid\W.{{0,40}}?({ORCID})"),
    "google_scholar": re.compile(r"scholar\.google\.[a-z.]{2,7}/citations\?(?!.*view_citation).*?\buser=([\w-]{12})"),
    "dblp": re.compile(r"//dblp[\w.-]{0,20}/(?:pid|pers(?:/hd)?)/(\w+/[^\s/?#]+?)(?:\.html)?/?(?:[?#]|$)"),
    "github": re.compile(r"(?i)//(?:www\.)?github\.com/([\w-]{1,39})/?(?:[?#]|$)"),
}
_WRITTEN_ORCID = re.compile(rf"(?i)orcid\W.{{0,12}}?({ORCID})")
_A_FILE = re.compile(r"(?i)\.(?:pdf|jpe?g|png|docx?|pptx?|bib|zip)$|^(?:dx\.)?doi\.org/|^arxiv\.org/abs/")
_LONGEST_TITLES, _LONGEST_ENTRY, _ENTRIES_OF_A_LIST = 16, 250, 2


class Identifier(NamedTuple):
    mention: Mention | None
    """None if it stands by no name, as in a menu. It may then be that of the site's owner."""
    scheme: str
    value: str


def identifiers_of(page: NamedPage) -> list[Identifier]:
    starts = [mention.start_char for mention in page.mentions]
    found, loose = [], []
    for link, record in _links(page):
        before = page.mentions[max(0, (n := bisect_left(starts, link.end_char)) - 2) : n]
        if named := _named_by(link, before):
            found += [Identifier(named, *one) for one in filter(None, [record or _homepage(page, link)])]
        elif record:
            loose.append((link, before[-1] if before else None, record))
    found += _in_entries(page.text, loose)
    return list(dict.fromkeys(found))


def _links(page: NamedPage) -> Iterator[tuple[Link, tuple[str, str] | None]]:
    """Each with the scheme and value of the record that it leads to."""
    for link in page.document.links:
        target = unquote(link.target[:500]).strip()
        matches = ((scheme, pattern.search(target)) for scheme, pattern in _RECORDS.items())
        scheme, value = next(((scheme, match[1]) for scheme, match in matches if match), (None, ""))
        if scheme is None:
            yield link, None
        elif checked := _checked(scheme, value):
            yield link, (scheme, checked)
    for written in _WRITTEN_ORCID.finditer(page.text):
        if orcid := checked_orcid(written[1]):
            yield Link(written.start(), written.start(), ""), ("orcid", orcid)


def _checked(scheme: str, value: str) -> str | None:
    return checked_orcid(value) if scheme == "orcid" else value.lower() if scheme == "github" else value


def _named_by(link: Link, before: Sequence[Mention]) -> Mention | None:
    """The name that is the link's text, or that the link follows as an icon."""
    inside = [mention for mention in before if mention.end_char > link.start_char]
    if len(inside) == 1 and link.end_char - link.start_char <= len(inside[0].text) + _LONGEST_TITLES:
        return inside[0]
    is_icon = link.start_char == link.end_char and bool(before) and link.start_char - before[-1].end_char <= 1
    return before[-1] if is_icon and (not link.target or _RECORDS["orcid"].search(link.target)) else None


def _homepage(page: NamedPage, link: Link) -> tuple[str, str] | None:
    if link.target.startswith("#") or not link.target or not (url := linked_url(page.url, link.target)):
        return None
    address = page_address(url)
    return None if _A_FILE.search(address) else (HOMEPAGE, address)


def _in_entries(text: str, loose: Sequence[tuple[Link, Mention | None, tuple[str, str]]]) -> Iterator[Identifier]:
    """In a list of people, each one's links follow their name. Elsewhere a name before a link says nothing."""

    def follows(link: Link, mention: Mention | None) -> bool:
        return bool(mention and link.start_char - mention.end_char <= _LONGEST_ENTRY)

    def heads_an_entry(mention: Mention) -> bool:
        return len(text[max(0, mention.start_char - 40) : mention.start_char].rpartition("\n")[2]) <= _LONGEST_TITLES

    entries = {(x.name, record) for link, x, record in loose if x and follows(link, x) and heads_an_entry(x)}
    schemes = [scheme for scheme, _ in {record for _, record in entries}]
    is_a_list = len({name for name, _ in entries}) >= _ENTRIES_OF_A_LIST and len(schemes) > len(set(schemes))
    for link, mention, record in loose:
        is_beside = bool(mention and re.fullmatch(r"[ ,:(\[|]{0,3}", text[mention.end_char : link.start_char][:4]))
        yield Identifier(mention if is_beside or (is_a_list and follows(link, mention)) else None, *record)
