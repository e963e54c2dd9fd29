from hypothesis import given
from hypothesis import strategies as st

from namerec_core.careers.joining import SURE, Report, career_of


def position(key, role, organisation=None, *, current=True, own=False, title=None, confidence=0.9):
    return Report(key, "position", role, title or role, organisation, current, None, confidence, own)


def degree(key, level, organisation=None, year=None, *, own=False):
    return Report(key, "degree", level, level, organisation, None, year, 0.9, own)


def held(*reports):
    return [(one.role, one.organisation, one.current, one.fact_ids) for one in career_of(reports).positions]


def test_spellings_of_one_institution_make_one_position_with_all_its_facts():
    full = "Massachusetts Institute of Technology"
    found = held(
        position("a", "professor", "MIT", own=True), position("b", "professor", full), position("c", "professor")
    )
    assert found == [("professor", full, True, ["a", "b", "c"])]


def test_ones_own_page_outweighs_a_stale_roster():
    assert held(position("roster", "phd_student"), position("own", "lecturer", "Aston University", own=True)) == [
        ("lecturer", "Aston University", True, ["own"]),
        ("phd_student", None, False, ["roster"]),
    ]


def test_a_directory_of_the_last_employer_gives_a_past_position():
    career = career_of(
        [position("a", "professor", "Yale"), position("b", "professor", "Duke", own=True, confidence=SURE)]
    )
    assert [(one.organisation, one.current) for one in career.positions] == [("Duke", True), ("Yale", False)]
    assert career.affiliations == ["Duke", "Yale"]


def test_a_doctorate_or_a_list_of_alumni_ends_a_studentship():
    assert held(position("a", "phd_student"), degree("b", "phd")) == [("phd_student", None, False, ["a"])]
    assert held(position("a", "postdoc"), position("b", "postdoc", current=False)) == [
        ("postdoc", None, False, ["a", "b"])
    ]


def test_an_earlier_rank_does_not_end_a_present_one():
    earlier = position("b", "professor", "Yale", current=False, title="Assistant Professor")
    assert [current for _, _, current, _ in held(position("a", "professor", "Yale"), earlier)] == [True, False]


def test_pages_complete_each_others_degrees_and_ones_own_year_counts():
    reports = degree("a", "phd", year=2016), degree("b", "phd", "Yale", 2015, own=True), degree("c", "masters", "Yale")
    assert [one[:3] for one in career_of(reports).degrees] == [("phd", "Yale", 2015), ("masters", "Yale", None)]


def test_a_doubtful_fact_makes_no_position_and_lends_none_its_institution():
    doubtful = position("a", "lecturer", "Yale", confidence=SURE - 0.1)
    assert held(doubtful) == []
    assert held(doubtful, position("b", "lecturer")) == [("lecturer", None, True, ["b"])]


def test_an_address_without_a_role_comes_before_a_past_employer():
    address = Report("a", "affiliation", None, None, "Aston University", True, None, 0.5, True)
    career = career_of([position("b", "postdoc", "Yale", current=False, own=True), address])
    assert career.affiliations == ["Aston University", "Yale"]


_REPORTS = st.builds(
    position,
    st.uuids().map(str),
    st.sampled_from(["professor", "postdoc"]),
    st.sampled_from([None, "MIT", "Massachusetts Institute of Technology", "Yale"]),
    current=st.booleans(),
    own=st.booleans(),
    confidence=st.sampled_from([0.4, 0.9]),
)


@given(st.lists(_REPORTS, max_size=6))
def test_each_sure_fact_is_in_one_position_whatever_the_order(reports):
    career = career_of(reports)
    used = [key for one in career.positions for key in one.fact_ids]
    assert career == career_of(reversed(reports))
    assert len(used) == len(set(used))
    assert set(used) >= {one.fact_id for one in reports if one.confidence >= SURE}
