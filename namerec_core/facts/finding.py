"""A page and its names -> its facts."""

from namerec_core.facts.affiliations import affiliation_of
from namerec_core.facts.both_scripts import twins_of
from namerec_core.facts.citations.finding import find_citations
from namerec_core.facts.owners import claim_of, orcids_of
from namerec_core.facts.page import NamedPage
from namerec_core.facts.page_facts import PageFacts


def find_facts(doc_id: str, page: NamedPage) -> PageFacts:
    citations = find_citations(page)
    claim = claim_of(page, citations)
    affiliation = affiliation_of(page) if claim.owner else None
    orcids, twins = orcids_of(page, claim), twins_of(page.text, page.mentions, claim.owner)
    return PageFacts(doc_id, page.url, page.mentions, citations, claim, orcids, affiliation, twins)
