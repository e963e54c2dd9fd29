import pytest

from namerec_core.works.grouping import group_works
from namerec_core.works.listing import Credit, Listing
from namerec_core.works.titles import are_alike, title_key
from namerec_core.works.variants import Variant, clues_of, same_titles

TITLE = "Heat flow in thin films of amorphous silicon"
STOCK = "Introduction to the special issue"


def listing(place, *authors, title=TITLE, year=2020, **about):
    credits = [Credit(f"{place} {author}", f"{author} j", "author", i, False) for i, author in enumerate(authors, 1)]
    return Listing(place, 0, 1, title, credits, year, **about)


def places(*listings):
    return sorted("".join(sorted(one.place[0] for one in work.listings)) for work in group_works(listings))


def test_one_title_is_one_work_only_with_an_author_in_common_at_about_the_same_time():
    same = listing("a", "doe", "roe"), listing("b", "roe", year=2019), listing("c", "doe", year=None)
    assert places(*same, listing("d", "moe"), listing("e", "doe", year=2010)) == ["abc", "d", "e"]


@pytest.mark.parametrize("identifier", [{"doi": "10.1/x"}, {"arxiv_id": "2001.01234"}])
def test_an_identifier_joins_citations_whatever_their_authors(identifier):
    assert places(listing("a", "doe", **identifier), listing("b", "roe", **identifier)) == ["ab"]


def test_two_dois_are_two_works():
    assert places(listing("a", "doe", doi="10.1/x"), listing("b", "doe", doi="10.1/y")) == ["a", "b"]


def test_a_complete_list_of_authors_wins_over_et_al():
    [work] = group_works([listing("a", "doe", "roe", "moe", is_truncated=True), listing("b", "doe", "roe")])
    assert [credit.key for credit in work.credits] == ["b doe", "b roe"]


def test_a_preprint_joins_its_published_version_which_describes_the_work():
    early = {"kind": "preprint", "year": 2016, "venue": "bioRxiv", "doi": "10.1101/1", "arxiv_id": "1601.00001"}
    published = listing("c", "doe", venue="Heat", doi="10.1/x", confidence=0.5)
    [work] = group_works([listing("a", "doe", "roe", **early), listing("b", "doe", **early), published])
    found = [work.row()[column] for column in ("year", "venue", "kind", "doi", "arxiv_id", "confidence")]
    assert found == [2020, "Heat", "article", "10.1/x", "1601.00001", 1.0]


def test_a_talk_and_a_later_journal_version_are_not_the_conference_paper():
    versions = listing("a", "doe", kind="conference"), listing("b", "doe", kind="talk"), listing("c", "doe", year=2021)
    assert places(*versions) == ["a", "b", "c"]


@pytest.mark.parametrize("title", [STOCK, "Guest editors' introduction to the special issue on thin films"])
@pytest.mark.parametrize("has_coauthor", [False, True])
def test_a_stock_title_and_one_name_join_nothing(title, has_coauthor):
    teams = (["wang", f"other{n}"] if has_coauthor else ["wang"] for n in range(1000))
    listings = [listing(str(n), *team, title=title, lead_person=str(n)) for n, team in enumerate(teams)]
    assert len(group_works(listings)) == 1000


def test_a_stock_title_is_one_work_with_the_same_person_or_team_in_the_same_year():
    alone = [listing(place, "wang", title=STOCK, lead_person="p") for place in "ab"]
    teams = [
        listing(place, "doe", "roe", title=STOCK, year=year)
        for place, year in zip("cde", (2020, 2020, 2021), strict=True)
    ]
    assert places(*alone, *teams) == ["ab", "cd", "e"]


@pytest.mark.parametrize(
    ("a", "b", "is_one"),
    [
        (TITLE, "Heat flow in the thin film of amorphous silicon", True),
        (TITLE, "Heat flow in thin films of amorphus silicon", True),
        ("Optimising the colour of thin films", "Optimizing the color of thin films", True),
        (TITLE, f"{TITLE} revisited", False),
        (f"{TITLE} I", f"{TITLE} II", False),
        (f"{TITLE}, 2019", f"{TITLE}, 2018", False),
        ("Heat shock in mice fed vitamin A", "Heat shock in mice fed vitamin D", False),
        ("Absorption of heat by thin films", "Emission of heat by thin films", False),
    ],
)
def test_titles_may_differ_in_small_words_spelling_and_one_slip(a, b, is_one):
    assert are_alike(a, b) == is_one
    if is_one:
        assert set(clues_of(listing("a", "doe", title=a))) & set(clues_of(listing("b", "doe", title=b)))


def test_a_doi_joins_two_titles_unless_one_page_has_it_on_both():
    clue, *_ = clues_of(listing("a", "doe", doi="10.1/x"))
    first, second = Variant("A title", "", ["a"]), Variant("Quite another", "", ["b"])
    assert list(same_titles(clue, [second, first])) == [(second, title_key(first.title))]
    assert list(same_titles(clue, [first, second._replace(doc_ids=["a", "b"])])) == []
