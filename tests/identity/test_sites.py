import pytest

from namerec_core.document.document import Link
from namerec_core.identity import site_owners
from namerec_core.identity.blocks import people_of_sites
from namerec_core.identity.model import shipped_model
from tests.support.marked import everyone, facts_of, page

STAFF = "".join(f"{{Ann|{name}}}\nProfessor\n" for name in ("Abel", "Bell", "Cole", "Dunn", "Earl", "Ford"))
PAPERS = "{R.|Roe} and {M.|Moe} (2020). Heat flow in thin films. Nature 1(2), 3-4.\n"
JANE = "{Jane|Doe}\nProfessor of physics"


def settled(*pages):
    sites = people_of_sites(map(facts_of, pages), shipped_model())
    found = {one.url: site.ownership for site in sites for one in site.pages}
    return [found[one.url] for one in pages]


def owners(*pages):
    return [one.owner and one.owner.mention.text for one in settled(*pages)]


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
    assert [one.site for one in settled(page("Open day", url))] == [site]


def test_a_sites_publications_page_belongs_to_its_owner():
    site = "https://example.edu/~doe/"
    assert owners(page("{Jane|Doe}", site), page(PAPERS, site + "pubs.html")) == ["Jane Doe", "Jane Doe"]


def test_people_who_share_a_folder_each_own_only_their_page():
    texts = {"jane.html": "{Jane|Doe}", "rob.html": "{Rob|Roe}", "index.html": STAFF, "news.html": "Open day"}
    pages = (page(text, f"https://example.edu/{name}") for name, text in texts.items())
    assert owners(*pages) == ["Jane Doe", "Rob Roe", None, None]


def test_the_pages_below_a_folder_called_homepage_are_one_site():
    pages = {"index.html": JANE, "cv.html": JANE, "list.html": PAPERS, "research/heat.html": "Heat"}
    found = settled(*(page(text, f"https://x.example.org/homepage/{name}") for name, text in pages.items()))
    assert {(one.site, one.owner.mention.text) for one in found} == {("x.example.org/homepage", "Jane Doe")}


def test_a_page_in_a_second_language_has_the_same_owner():
    chinese = page("{陈|玉博}\n教授", "https://x.example.org/index-zh.html")
    [name] = chinese.mentions
    chinese = chinese._replace(mentions=[name._replace(first_name="玉博", last_name="陈")])
    [person] = everyone(map(facts_of, [page("{Yubo|Chen}\nProfessor", "https://x.example.org/"), chinese]))
    assert (len(person.names), list(person.homepages)) == (2, ["x.example.org"])


@pytest.mark.parametrize(
    ("up", "down", "title", "owner"),
    [
        (["../"], [], "", "Jane Doe"),
        ([], ["heat/"], "", "Jane Doe"),
        ([], [], "Hot Matter", "Jane Doe"),
        ([], [], "", None),
    ],
)
def test_a_link_or_a_title_ties_a_folder_to_the_site_above(up, down, title, owner):
    up, down = ([Link(0, 0, target) for target in targets] for targets in (up, down))
    home = page(JANE, "https://x.example.org/", "Home | Hot Matter", down)
    assert owners(home, page(PAPERS, "https://x.example.org/heat/", title, up)) == ["Jane Doe", owner]


@pytest.mark.parametrize("at_once", [5_000, 3])
def test_people_with_folders_on_one_host_keep_their_sites_though_all_link_to_its_front_page(monkeypatch, at_once):
    monkeypatch.setattr(site_owners, "PAGES_AT_ONCE", at_once)
    names, logo = ["Jane|Doe", "Rob|Roe", "Laura|Tanaka"], [Link(0, 0, "/")]
    pages = [page("Welcome to Aston", "https://example.edu/")]
    for number, name in enumerate(names):
        texts = {"": f"{{{name}}}\nProfessor", "a.html": PAPERS, "b.html": "Open day", "papers/": PAPERS}
        pages += [page(text, f"https://example.edu/u{number}/{file}", links=logo) for file, text in texts.items()]
    assert owners(*pages) == [None, *(name.replace("|", " ") for name in names for _ in range(4))]


@pytest.mark.parametrize(
    ("path", "text", "title"),
    [
        ("blog/a-visit/", "{Rob|Roe}\nProfessor Roe came to see us.", "{Rob|Roe}"),
        ("quercus-robur.html", "{Quercus|Robur}\nA tree of the old forests.", "{Quercus|Robur}"),
        ("heat.html", "{Rob|Roe}\nAbstract. We study heat with a student.", "Heat"),
    ],
)
def test_a_post_a_plant_or_a_paper_has_no_owner_of_its_own(path, text, title):
    other = page(text, f"https://x.example.org/{path}", title)
    assert owners(page(JANE, "https://x.example.org/"), other) == ["Jane Doe", "Jane Doe"]
    if title != "Heat":
        assert owners(page("Welcome", "https://x.example.org/"), other) == [None, None]


def test_a_group_belongs_to_its_head_and_a_members_page_to_the_member():
    texts = {
        "index.html": ("We study heat.", "Heat Lab"),
        "people.html": ("Members\nPrincipal Investigator\n{Jane|Doe}\nStudents\n{Wei|Wang}\n" + STAFF, "Heat Lab"),
        "weiwang.html": ("{Wei|Wang}\nPhD student", "{Wei|Wang} | Heat Lab"),
    }
    pages = [page(text, f"https://x.example.org/{name}", title) for name, (text, title) in texts.items()]
    assert owners(*pages) == ["Jane Doe", "Jane Doe", "Wei Wang"]
    assert sum(one.name.family == ("wang",) for one in everyone(map(facts_of, pages))) == 1


def test_a_department_belongs_neither_to_its_founder_nor_to_whom_its_front_page_starts_with():
    names = ["Laura|Tanaka", "Rob|Baker", "Wei|Wang", "Ana|Silva", "Peter|Novak", "Elena|Petrov"]
    staff = [page(f"{{{x}}}\nProfessor", f"https://aston.edu/p{n}.html", f"{{{x}}}") for n, x in enumerate(names)]
    front = page("{Jane|Doe}\nwins a prize. We were founded by {Thomas|Aston}.", "https://aston.edu/")
    *found, _, news = owners(*staff, front, page("Open day", "https://aston.edu/news.html"))
    assert (found, news) == ([name.replace("|", " ") for name in names], None)
