import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from namerec_core.document.document import Link
from namerec_core.facts.citations.citation import Citation
from namerec_core.facts.citations.finding import find_citations
from namerec_core.facts.citations.missed import has_missed_works
from tests.support.marked import facts_of, page

TITLES = ["Heat flow in thin films", "Sound, light and heat: a study of grain boundaries", "On the cooling of silicon"]


def listed(layout, heading="Publications\n"):
    return find_citations(page(heading + "".join(layout.replace("TITLE", title) + "\n" for title in TITLES)))


@pytest.mark.parametrize(
    "layout",
    [
        "{Doe,|J.}, & {Roe,|R.} (2020). TITLE. Journal of Heat, 12(3), 1-9.",
        "[3] {J.|Doe}* and {R.|Roe}, “TITLE,” in Proc. HEAT, 2020, pp. 1990-1999.",
        "{J.|Doe}, {R.|Roe}, TITLE, Phys. Rev. B 83, 2353 (2020).",
        "{Doe,|J.}, {Roe,|R.}: TITLE. In: {Moe,|M.} (ed.) Films. Springer (2020)",
        "TITLE. {Jane|Doe} and {Rob|Roe}. In Symposium on Films 2020. [pdf]",
        "TITLE\n{Jane|Doe}, {Rob|Roe}\nHEAT 2020\n",
        "TITLE\n8 citations\nJournal Article\n2020\n\n{Jane|Doe}, {Rob|Roe}\n\nHeat Vol. 9 No. 11",
        "{Jane|Doe} and {Rob|Roe}\nTITLE\nAppl. Math. Lett., 158:109, 2020\n",
        "TITLE\n{Doe,|J.}, {Roe,|R.} Dis Model Mech. 2020 May 1;16(5):49.",
    ],
)
def test_each_layout_gives_the_same_citations(layout):
    found = [(c.title, c.year, [author.last_name for author in c.authors], c.implies_owner) for c in listed(layout)]
    assert found == [(title, 2020, ["Doe", "Roe"], False) for title in TITLES]


@pytest.mark.parametrize(
    ("layout", "authors"),
    [
        ("TITLE, J. Funct. Anal. 278 (2020) 108472 (with {Rob|Roe})", ["Roe"]),
        ("TITLE\nwith {Rob|Roe}\nJournal of Heat, 2020", ["Roe"]),
        ("TITLE, Pacific J. Math. 250 (2020) 339-352", []),
        ("TITLE\nJournal of Heat, 83(2): 706-721, 2020", []),
    ],
)
def test_with_and_a_list_without_authors_imply_the_owner(layout, authors):
    found = [(c.title, c.year, [author.last_name for author in c.authors], c.implies_owner) for c in listed(layout)]
    assert found == [(title, 2020, authors, True) for title in TITLES]


@pytest.mark.parametrize("source", [". In Proceedings of HEAT", ", in: Proceedings of HEAT", ". Proceedings of HEAT"])
@pytest.mark.parametrize(
    "title",
    [
        "Findings of the HEAT 2020 Workshop",
        "Cooling Thin Films: Shared Task 3, HEAT 2020",
        "Hot or not... heat flow in thin films",
        "The shared task on thin films (HEAT2019)",
        "“Is it hot?” Heat flow in thin films",
        "“Is it hot?”: Heat flow in thin films",
    ],
)
def test_the_sentence_before_the_proceedings_is_the_title_whatever_it_holds(title, source):
    assert [c.title for c in find_citations(page(f"{{J.|Doe}}, {{R.|Roe}}. {title}{source}, 2020."))] == [title]


def test_a_quoted_title_may_hold_quotes():
    [one] = find_citations(page("{J.|Doe}, {R.|Roe}, “Is “hot” a word for films?”, Nature 1(2), 2020."))
    assert one.title == "Is “hot” a word for films?"


@pytest.mark.parametrize("middle", ["{A.|Moe}\u2019", "{Moe,|A.}-lin", "{A.|Moe} de Poe", "Ann de la Moe"])
def test_what_the_model_missed_of_a_name_does_not_cut_the_list(middle):
    one, *_ = listed(f"{{J.|Doe}}, {middle}, and {{R.|Roe}}. 2020. TITLE. Journal of Heat 1(2).")
    assert (one.title, one.authors[-1].text) == (TITLES[0], "R. Roe")


def test_a_year_may_stand_in_a_heading():
    assert {c.year for c in listed("{Jane|Doe} and {Rob|Roe}. TITLE. Journal of Heat.", "Papers\n2017\n")} == {2017}


def test_editors_are_no_authors_and_et_al_is_noted():
    one, *_ = listed("{Doe,|J.} et al. (2020). TITLE. In {M.|Moe} & {P.|Poe} (Eds.), Films (pp. 1-9). Routledge.")
    assert ([m.text for m in one.authors], [m.text for m in one.editors]) == (["Doe, J."], ["M. Moe", "P. Poe"])
    assert one.authors_truncated


def test_a_doi_comes_from_the_text_or_from_a_link_of_the_same_citation():
    entry = "{Doe,|J.}, & {Roe,|R.} (2020). Heat flow in thin films. Nature, 12(3), 1-9. "
    marked = f"{entry}doi:10.1000/AB(1).\n{entry}[link]\n{entry}"
    link = Link(*re.search("link", page(marked).text).span(), "https://doi.org/10.2000%2Fxyz")
    assert [c.doi for c in find_citations(page(marked, links=[link]))] == ["10.1000/ab(1)", "10.2000/xyz", None]


@pytest.mark.parametrize(
    "text",
    [
        "Students\n" + "{Jane|Doe} (2020). Heat flow in thin films. Now at Aston University.\n" * 4,
        "{Jane|Doe}, Professor of Physics, 2019\n{Rob|Roe}, Lecturer in the Department of Chemistry, 2020\n",
        "In 2020 I worked with {Jane|Doe} and {Rob|Roe} on heat flow in thin films.",
    ],
)
def test_lists_of_people_and_prose_are_no_publications(text):
    assert find_citations(page(text)) == []


_BITS = ["{J.|Doe}", "{|Roe}", "{Jane|}", ", ", " and ", "\n", ". ", "“", "”", "(", ")", "2020", "with ", "Papers", "*"]


@given(st.lists(st.sampled_from([*_BITS, TITLES[0], "Journal 1(2)", "\t", " (eds.) "]), max_size=40).map("".join))
def test_citations_lie_in_order_inside_any_page_and_hold_their_titles(marked):
    one = page(marked)
    edges = [edge for c in facts_of(one).citations for edge in (c.start_char, c.end_char)]
    assert [0, *edges, len(one.text)] == sorted([0, *edges, len(one.text)])
    assert all(c.title in one.text[c.start_char : c.end_char] for c in facts_of(one).citations if c.title)


def test_a_title_is_kept_as_it_is_written_and_an_arxiv_id_without_its_version():
    [one] = find_citations(page("{J.|Doe}, {R.|Roe}. Heat flow in thin\u00a0films. arXiv:2001.01234v2, 2020."))
    assert (one.title, one.arxiv_id, one.year) == ("Heat flow in thin\u00a0films", "2001.01234", 2020)


def test_venue_and_kind_are_read_and_a_talk_is_no_paper():
    found = find_citations(
        page(
            f"Publications\n{{J.|Doe}}, {{R.|Roe}}. {TITLES[0]}. Journal of Heat 12(3): 1-9, 2020.\n"
            f"{{J.|Doe}}, {{R.|Roe}}. {TITLES[1]}. In Proceedings of the Workshop on Films, pages 1-9, 2019.\n"
            f"Talks\n{{J.|Doe}}, {{R.|Roe}}. {TITLES[2]}. Poster presented at the Heat Meeting, Leeds, May 2018."
        )
    )
    assert [(one.venue, one.kind) for one in found] == [
        ("Journal of Heat", "article"),
        ("Proceedings of the Workshop on Films", "conference"),
        ("Heat Meeting", "talk"),
    ]
    assert all(0.5 < one.confidence <= 1 for one in found)


def test_fields_may_be_named():
    found = listed("Title: TITLE\nAuthors: {J.|Doe}, {R.|Roe}\nJournal: Angew. Chem. Int. Ed. 2020, 59, 1-9\n")
    assert [(one.title, one.year, len(one.authors)) for one in found] == [(title, 2020, 2) for title in TITLES]


def test_working_papers_need_neither_year_nor_venue():
    found = listed("TITLE (with {Rob|Roe})", "Working Papers\n")
    assert [(one.title, one.kind, one.year) for one in found] == [(title, "preprint", None) for title in TITLES]


def test_a_year_comes_from_a_heading_with_a_count_and_not_from_the_last_update():
    entry = "{Jane|Doe} and {Rob|Roe}. TITLE. Journal of Heat."
    assert {one.year for one in listed(entry, "Papers\n2023 (9 publications)\n")} == {2023}
    assert {one.year for one in listed(entry, "Last update: March 2023\nPapers\n")} == {None}


@pytest.mark.parametrize("quotes", [("", ""), ("“", "”"), ('"', '"')])
@pytest.mark.parametrize(
    "title", ["[18F]FDG uptake in thin films", "(+)-Catechin in tea leaves", ".NET for physicists", "#MeToo in the lab"]
)
def test_a_title_keeps_its_odd_start_and_loses_its_quotation_marks(title, quotes):
    entries = (
        f"{{Doe,|J.}}, & {{Roe,|R.}} (2020). {one.join(quotes)}. Nature, 12(3), 1-9." for one in (*TITLES, title)
    )
    assert [one.title for one in find_citations(page("\n".join(entries)))] == [*TITLES, title]


def test_an_entry_may_be_wrapped_over_lines():
    lines = [
        "[1] {J.|Doe} and {R.|Roe}. Sound, light and heat: a study of",
        "grain boundaries. Journal of",
        "Heat 3, 2020.",
    ]
    entry = "\n    ".join(lines) + "\n"
    found = find_citations(page("Publications\n\n" + entry + entry.replace("[1]", "[2]")))
    assert [(" ".join(one.title.split()), one.venue) for one in found] == [(TITLES[1], "Journal of Heat")] * 2


def test_a_reference_without_a_title_has_its_other_fields():
    found = listed("{J.|Doe} and {R.|Roe}, Phys. Rev. B 83, 2353 (2020).")
    assert [(one.title, one.venue, one.year) for one in found] == [(None, "Phys. Rev. B", 2020)] * 3


def test_a_consortium_is_an_author_apart_from_the_people():
    found = listed("{Doe,|J.}, {Roe,|R.}, Thin Film Consortium. TITLE. Nature. 2020;12(3):1-9.")
    assert [(one.title, len(one.authors), one.group_authors) for one in found] == [
        (title, 2, ["Thin Film Consortium"]) for title in TITLES
    ]


def test_a_list_longer_than_the_readers_window_loses_nothing():
    entries = [f"{{J.|Doe}}, {{R.|Roe}}. {TITLES[n % 3]}. Journal of Heat {n}, 2020." for n in range(400)]
    assert [one.title for one in find_citations(page("\n".join(entries)))] == [TITLES[n % 3] for n in range(400)]


def test_a_page_that_looks_like_a_list_and_gives_few_works_is_flagged():
    lines = page("{J.|Doe}, Heat 12(3): 1-9.\n" * 9)
    one_work = [Citation(TITLES[0], 0, 1)]
    assert has_missed_works(lines, one_work)
    assert not has_missed_works(lines, one_work * 9)
    filled_by_a_script = page("Loading", url="https://example.edu/publications/index.html")
    assert has_missed_works(filled_by_a_script, [])
    assert not has_missed_works(filled_by_a_script, one_work)
    assert not has_missed_works(page("Loading"), [])


def test_a_volume_that_looks_like_an_early_year_is_no_year():
    found = listed("{Doe,|J.}; {Roe,|R.}; “TITLE,” Heat Conference Proceedings, 1628, pp. 916, July 13-18, 2014.")
    assert [one.year for one in found] == [2014] * 3
