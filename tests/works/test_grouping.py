from namerec_core.works.grouping import Credit, Listing, group_works


def listing(place, *authors, year=2020, doi=None, is_truncated=False):
    credits = [Credit(f"{place} {author}", f"{author} j", "author", i, False) for i, author in enumerate(authors, 1)]
    return Listing(place, 0, 1, "Introduction", year, doi, is_truncated, credits)


def places(*listings):
    return sorted("".join(sorted(one.place[0] for one in work.listings)) for work in group_works(listings))


def test_one_title_is_one_work_only_with_an_author_in_common_at_about_the_same_time():
    same = listing("a", "doe", "roe"), listing("b", "roe", year=2019), listing("c", "doe", year=None)
    assert places(*same, listing("d", "moe"), listing("e", "doe", year=2010)) == ["abc", "d", "e"]


def test_a_doi_joins_citations_whatever_their_authors():
    assert places(listing("a", "doe", doi="10.1/x"), listing("b", "roe", doi="10.1/x")) == ["ab"]


def test_a_complete_list_of_authors_wins_over_et_al():
    [work] = group_works([listing("a", "doe", "roe", "moe", is_truncated=True), listing("b", "doe", "roe")])
    assert [credit.key for credit in work.credits] == ["b doe", "b roe"]
