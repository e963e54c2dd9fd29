import pytest

from namerec_core.document.document import Link
from namerec_core.facts.citations.citation import citation_row
from namerec_core.facts.rows import claim_row, facts_from
from namerec_core.identity.site_owners import ownerships
from namerec_core.identity.sites import site_of
from tests.support.marked import facts_of, page

STAFF = "".join(f"{{Ann|{name}}}\nProfessor\n" for name in ("Abel", "Bell", "Cole", "Dunn", "Earl", "Ford"))
PAPERS = "{R.|Roe} and {M.|Moe} (2020). Heat flow in thin films. Nature 1(2), 3-4.\n"


@pytest.mark.parametrize(
    ("url", "site"),
    [
        ("https://www.Example.edu/~doe/papers/a.html", "example.edu/~doe"),
        ("https://example.edu/%7Edoe", "example.edu/~doe"),
        ("https://example.edu/physics/people/jane-doe/cv.html", "example.edu/physics/people/jane-doe"),
        ("https://example.edu/people/index.html", "example.edu"),
        ("https://sites.example.com/view/doe/research", "sites.example.com/view/doe"),
        ("https://doe.example.org", "doe.example.org"),
        ("https://doe.example.org/en/publications/2020/", "doe.example.org"),
        ("https://doe.example.org/heatmap/index.html", "doe.example.org/heatmap"),
        ("doe/cv.html", "doe"),
        ("cv.html", ""),
    ],
)
def test_a_host_is_not_a_site(url, site):
    assert site_of(url) == site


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


def owners(*pages):
    settled = ownerships(site_of(pages[0].url), list(map(facts_of, pages)))
    return [one.claimed_on and one.claimed_on.claim.owner.text for one in settled]


def test_a_sites_publications_page_belongs_to_its_owner():
    site = "https://example.edu/~doe/"
    assert owners(page("{Jane|Doe}", site), page(PAPERS, site + "pubs.html")) == ["Jane Doe", "Jane Doe"]


def test_people_who_share_a_folder_each_own_only_their_page():
    texts = {"jane.html": "{Jane|Doe}", "rob.html": "{Rob|Roe}", "index.html": STAFF, "news.html": "Open day"}
    pages = (page(text, f"https://example.edu/{name}") for name, text in texts.items())
    assert owners(*pages) == ["Jane Doe", "Rob Roe", None, None]


def test_an_orcid_goes_to_the_name_before_it_or_else_to_the_owner():
    text = "{Jane|Doe}\nMy friend is {Rob|Roe}. Profiles"
    links = [
        Link(29, 29, "https://orcid.org/0000-0002-1694-233x"),
        Link(31, 39, "https://orcid.org/0000-0002-1825-0097"),
    ]
    orcids = facts_of(page(text, title="{Jane|Doe}", links=links)).orcids
    assert {m.text: orcid for m, orcid in orcids.items()} == {
        "Rob Roe": "0000-0002-1694-233X",
        "Jane Doe": "0000-0002-1825-0097",
    }


@pytest.mark.parametrize("orcid", ["0000-0000-0000-0000", "0000-0000-0000-0001", "0000-0002-1825-0098"])
def test_a_templates_or_a_mistyped_orcid_is_nobodys(orcid):
    assert facts_of(page(f"{{Jane|Doe}}\nORCID: {orcid}", title="{Jane|Doe}")).orcids == {}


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
    assert (len(facts.citations), len(facts.orcids), text[slice(*facts.affiliation[1:])]) == (1, 1, "Aston University")
