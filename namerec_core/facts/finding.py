"""What can be learned from one page alone. Its text is not needed after this."""

from collections.abc import Sequence
from typing import NamedTuple

from namerec_core.facts.both_scripts import Twins, twins_of
from namerec_core.facts.citations import Citation, find_citations
from namerec_core.facts.owners import Claim, affiliation_of, claim_of, orcids_of
from namerec_core.facts.page import Mention, ReadPage
from namerec_core.names.repairs import reread


class PageFacts(NamedTuple):
    doc_id: str
    url: str
    mentions: Sequence[Mention]
    citations: Sequence[Citation]
    claim: Claim
    orcids: dict[Mention, str]
    affiliation: str | None
    twins: Sequence[Twins]


def facts_of(page: ReadPage) -> PageFacts:
    page, second_halves = reread(page)
    citations = find_citations(page)
    claim = claim_of(page, citations)
    affiliation = affiliation_of(page) if claim.owner else None
    orcids, twins = orcids_of(page, claim), twins_of(page.text, page.mentions, claim.owner)
    mentions = [*page.mentions, *second_halves]
    return PageFacts(page.doc_id, page.url, mentions, citations, claim, orcids, affiliation, twins)
