"""What can be learned from one page alone. Its text is not needed after this."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from namerec_core.facts.both_scripts import Twins
from namerec_core.facts.citations.citation import Citation
from namerec_core.facts.introductions import Renaming
from namerec_core.facts.name_links import Identifier
from namerec_core.facts.owners import Claim
from namerec_core.facts.page import Mention
from namerec_core.facts.site_signs import SiteSigns

FACTS_VERSION = 4
"""Raise this when the same page and names would give other facts: they are then found again, without a name model."""


class PageFacts(NamedTuple):
    doc_id: str
    url: str
    mentions: Sequence[Mention]
    citations: Sequence[Citation]
    claim: Claim
    signs: SiteSigns = SiteSigns()
    identifiers: Sequence[Identifier] = ()
    twins: Sequence[Twins] = ()
    renamings: Sequence[Renaming] = ()
    single_names: Sequence[Mention] = ()
    arrivals: Sequence[tuple[Mention, int]] = ()
    has_missed_works: bool = False
    unread_scripts: Sequence[str] = ()
    institutions: Sequence[tuple[Mention | None, str]] = ()
    """From the page's career facts, once they are stored. None stands for the site's owner."""
    confidences: Mapping[str, float] = MappingProxyType({})
    """The name model's, by mention id. A mention that is missing is certain."""
