"""What can be learned from one page alone. Its text is not needed after this."""

from collections.abc import Sequence
from typing import NamedTuple

from namerec_core.facts.affiliations import Affiliation
from namerec_core.facts.both_scripts import Twins
from namerec_core.facts.citations.citation import Citation
from namerec_core.facts.owners import Claim
from namerec_core.facts.page import Mention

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
