"""What can be learned from one page alone. Its text is not needed after this."""

from collections.abc import Sequence
from typing import NamedTuple

from namerec_core.facts.both_scripts import Twins, twins_of
from namerec_core.facts.citations import Citation, find_citations
from namerec_core.facts.owners import Affiliation, Claim, affiliation_of, claim_of, orcids_of
from namerec_core.facts.page import Mention, NamedPage

FACTS_VERSION = 1
"""Raise this when the same page and names would give other facts: they are then found again, without a name model."""


class PageFacts(NamedTuple):
    doc_id: str
    url: str
    mentions: Sequence[Mention]
    citations: Sequence[Citation]
    claim: Claim
    orcids: dict[Mention, str]
    affiliation: Affiliation | None
    twins: Sequence[Twins]


def find_facts(doc_id: str, page: NamedPage) -> PageFacts:
    citations = find_citations(page)
    claim = claim_of(page, citations)
    affiliation = affiliation_of(page) if claim.owner else None
    orcids, twins = orcids_of(page, claim), twins_of(page.text, page.mentions, claim.owner)
    return PageFacts(doc_id, page.url, page.mentions, citations, claim, orcids, affiliation, twins)
