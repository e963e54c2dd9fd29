import pytest

from namerec_core.facts.finding import facts_of
from namerec_core.facts.page import Link
from namerec_core.identity.site_owners import ownerships
from namerec_core.identity.sites import site_of
from tests.support.marked import page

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
    links = [Link(29, "https://orcid.org/0000-0001-0000-000x"), Link(39, "https://orcid.org/0000-0002-0000-0002")]
    orcids = facts_of(page(text, title="{Jane|Doe}", links=links)).orcids
    assert {m.text: orcid for m, orcid in orcids.items()} == {
        "Rob Roe": "0000-0001-0000-000X",
        "Jane Doe": "0000-0002-0000-0002",
    }
