import re
from typing import NamedTuple

from namerec_core.facts.page import NamedPage

_INSTITUTION = re.compile(
    r"(?:[A-Z][\w.&'\u2019-]* ){0,3}(?:Universi\w+|Institut\w*|College|Polytechnic|Politecnico)"
    r"(?: (?:(?:of|for|de|di|del|do|at|für) )?(?:[A-Z][\w'\u2019-]+))*"
)


class Affiliation(NamedTuple):
    text: str
    start_char: int | None
    """None if it stands in the title."""
    end_char: int | None


def affiliation_of(page: NamedPage) -> Affiliation | None:
    """The first institution that a page names is nearly always its owner's present one."""
    for text, in_title in ((page.title, True), (page.text[:3000], False)):
        for found in _INSTITUTION.finditer(text):
            if " " in found[0]:
                return Affiliation(found[0], *((None, None) if in_title else found.span()))
    return None
