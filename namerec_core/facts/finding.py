"""A page and its names -> its facts."""

from namerec_core.facts.both_scripts import twins_of
from namerec_core.facts.citations.finding import find_citations
from namerec_core.facts.citations.missed import has_missed_works
from namerec_core.facts.introductions import arrivals_of, renamings_of, single_names_of
from namerec_core.facts.name_links import identifiers_of
from namerec_core.facts.owners import claim_of
from namerec_core.facts.page import NamedPage
from namerec_core.facts.page_facts import PageFacts
from namerec_core.facts.site_signs import site_signs
from namerec_core.names.scripts import unread_scripts


def find_facts(doc_id: str, page: NamedPage) -> PageFacts:
    citations = find_citations(page)
    claim = claim_of(page, citations)
    cited = {person for citation in citations for person in (*citation.authors, *citation.editors)}
    loose = [mention for mention in page.mentions if mention not in cited]
    return PageFacts(
        doc_id,
        page.url,
        page.mentions,
        citations,
        claim,
        signs=site_signs(page),
        identifiers=identifiers_of(page),
        twins=twins_of(page.text, page.mentions),
        renamings=list(renamings_of(page, loose)),
        single_names=list(single_names_of(page, loose)),
        arrivals=list(arrivals_of(page, loose)),
        has_missed_works=has_missed_works(page, citations),
        unread_scripts=unread_scripts(page.text),
    )
