import re

import pytest

from namerec_core.document.document import Link
from namerec_core.facts.citations.citation import citation_row
from namerec_core.facts.rows import claim_row, facts_from
from namerec_core.identity.display import describe
from tests.support.marked import everyone, facts_of, page, site_people, unmarked

STAFF = "".join(f"{{Ann|{name}}}\nProfessor\n" for name in ("Abel", "Bell", "Cole", "Dunn", "Earl", "Ford"))
PAPERS = "{R.|Roe} and {M.|Moe} (2020). Heat flow in thin films. Nature 1(2), 3-4.\n"


@pytest.mark.parametrize(
    ("text", "title", "owner", "kind"),
    [
        ("Teaching and talks", "CV | {Jane|Doe}", "Jane Doe", "personal"),
        ("{Jane|Doe}\nI thank {Rob|Roe}. {Rob|Roe} is kind. See {Rob|Roe}.", "", "Jane Doe", "personal"),
        ("Home News\nHello! My name is {Jane|Doe}.", "", "Jane Doe", "personal"),
        ("Members\nPrincipal Investigator\n{Jane|Doe}\nStudents\n" + STAFF, "Heat Lab", "Jane Doe", "group"),
        ("Members\n" + STAFF, "Heat Lab", None, "group"),
        (STAFF, "Faculty", None, "directory"),
        ("Opening hours", "Library", None, "other"),
    ],
)
def test_a_page_claims_its_owner(text, title, owner, kind):
    claim = facts_of(page(text, title=title)).claim
    assert (claim.owner and claim.owner.text, claim.kind) == (owner, kind)


def test_an_orcid_goes_to_the_name_before_it_or_else_to_the_owner():
    text = "{Jane|Doe}\nMy friend is {Rob|Roe}. Profiles"
    links = [
        Link(29, 29, "https://orcid.org/0000-0002-1694-233x"),
        Link(31, 39, "https://orcid.org/0000-0002-1825-0097"),
    ]
    people = site_people(page(text, title="{Jane|Doe}", links=links)).profiles()
    assert {describe(one)["display_name"]: one.orcid for one in people} == {
        "Rob Roe": "0000-0002-1694-233X",
        "Jane Doe": "0000-0002-1825-0097",
    }


@pytest.mark.parametrize("orcid", ["0000-0000-0000-0000", "0000-0000-0000-0001", "0000-0002-1825-0098"])
def test_a_templates_or_a_mistyped_orcid_is_nobodys(orcid):
    assert facts_of(page(f"{{Jane|Doe}}\nORCID: {orcid}", title="{Jane|Doe}")).identifiers == []


def test_a_pages_facts_come_back_from_their_rows_as_they_were():
    text = f"I am at Aston University. ORCID: 0000-0002-1825-0097\nPapers\n{PAPERS}"
    one = page(text, title="{Jane|Doe}")
    facts = facts_of(one)
    names = {
        table: [{key: value for key, value in m._asdict().items() if key != "in_title"} for m in getattr(one, table)]
        for table in ("mentions", "title_mentions")
    }
    row = claim_row(facts) | names | {"doc_id": one.url, "url": one.url}
    assert facts_from(row | {"citations": list(map(citation_row, facts.citations))}) == facts
    assert (len(facts.citations), len(facts.identifiers)) == (1, 1)


def linked(marked, *targets, url="https://example.edu/~doe/"):
    """The words in [brackets] are links, to `targets` in their order."""
    text, links = unmarked(marked)[0], []
    for number, (found, target) in enumerate(zip(re.finditer(r"\[.*?\]", text), targets, strict=True)):
        links.append(Link(found.start() - 2 * number, found.end() - 2 * number - 2, target))
    return page(re.sub(r"[][]", "", marked), url, "{Jane|Doe}" if marked.startswith("{Jane") else "", links)


def identifiers(one):
    return {describe(x)["display_name"]: sorted(x.identifiers) for x in site_people(one).profiles() if x.identifiers}


SCHOLAR = "https://scholar.google.de/citations?hl=en&user="


def test_an_identifier_belongs_to_whom_it_is_linked_from():
    text = "{Jane|Doe}\nProfessor\n[Scholar] [DBLP] [GitHub]\nI work with [{Rob|Roe}] and {Ann|Abel}. Theme by [Max]"
    records = "https://dblp.org/pid/12/345-2.html", "https://github.com/JaneDoe", f"{SCHOLAR}RRRRRRRRRRRR"
    assert identifiers(linked(text, f"{SCHOLAR}JJJJJJJJJJJJ", *records, "https://github.com/themes4all")) == {
        "Jane Doe": ["dblp 12/345-2", "github janedoe", "google_scholar JJJJJJJJJJJJ"],
        "Rob Roe": ["google_scholar RRRRRRRRRRRR"],
    }


def test_in_a_list_of_people_each_has_the_links_below_their_name():
    one = linked(STAFF.replace("Professor", "Professor [Scholar]", 2), SCHOLAR + "A" * 12, SCHOLAR + "B" * 12)
    assert identifiers(one) == {"Ann Abel": [f"google_scholar {'A' * 12}"], "Ann Bell": [f"google_scholar {'B' * 12}"]}


def test_a_link_on_a_common_name_joins_it_to_the_owner_of_that_homepage():
    wang = facts_of(page("{Wei|Wang}\nProfessor", "https://example.org/~wang/index.html"))
    for target, n_wangs in (("http://www.example.org/~wang", 1), ("paper.pdf", 2)):
        doe = facts_of(linked("{Jane|Doe}\nProfessor. I was taught by [{Wei|Wang}].", target))
        assert sum(one.name.family == ("wang",) for one in everyone([wang, doe])) == n_wangs
