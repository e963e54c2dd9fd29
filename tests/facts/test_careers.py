import pytest

from namerec_core.document.limits import Limits
from namerec_core.document.parsing import parse_html
from namerec_core.facts.careers.finding import find_careers
from namerec_core.facts.careers.institutions import institution_key, is_department, same_institution
from namerec_core.facts.page import Mention, NamedPage
from tests.support.marked import unmarked


def page_of(html):
    """Names are marked, and the first is the owner's if it is the page's heading."""
    plain, names = unmarked(html)
    document, mentions, done = parse_html(plain, Limits()), [], 0
    for name in names:
        start = document.text.index(name.text, done)
        done = start + len(name.text)
        mentions.append(Mention(str(start), start, done, name.text, *name.parts))
    return NamedPage("https://example.edu/", document, mentions), mentions[0] if html.startswith("<h1>{") else None


def facts(html, *kinds):
    found = (
        fact for fact in find_careers(*page_of(html), []) if fact.kind in (kinds or ("position", "degree", "advising"))
    )
    parts = (
        (x.person and x.person.text, x.role, x.organisation, x.current, x.year, x.adviser and x.adviser.text)
        for x in found
    )
    return {tuple(part for part in fact if part is not None) for fact in parts}


def test_prose_gives_the_owners_posts_degree_and_adviser():
    assert facts(
        "<h1>{Maria|Okafor}</h1><p>I am an Associate Professor in the Department of Physics at Aston University. Before"
        " that I was a postdoc at CERN. I did my PhD at the University of Leeds with {Jane|Doe} in 2011."
    ) == {
        ("Maria Okafor", "professor", "Aston University", True),
        ("Maria Okafor", "postdoc", "CERN", False),
        ("Maria Okafor", "phd", "University of Leeds", 2011),
        ("Maria Okafor", "Jane Doe"),
    }


def test_a_cv_in_tables_gives_tenses_and_the_end_of_a_range():
    assert facts(
        "<h1>{Maria|Okafor}</h1><h2>Employment</h2><table><tr><td>2019–present<td>Senior Lecturer<td>Aston University"
        "<tr><td>2015–2019<td>Research Fellow<td>University of Oslo</table><h2>Education</h2><table>"
        "<tr><td>2011–15<td>Ph.D. in Physics<td>ETH Zurich<tr><td>2007–2011<td>B.Sc.<td>University of Ibadan</table>"
    ) == {
        ("Maria Okafor", "lecturer", "Aston University", True),
        ("Maria Okafor", "researcher", "University of Oslo", False),
        ("Maria Okafor", "phd", "ETH Zurich", 2015),
        ("Maria Okafor", "bachelors", "University of Ibadan", 2011),
    }


def test_a_heading_gives_role_and_tense_to_a_roster_and_now_at_a_second_position():
    assert facts(
        "<h1>{Maria|Okafor}</h1><h2>PhD students</h2><ul><li>{Ali|Khan}<li>{Eva|Berg}</ul><h2>Alumni</h2>"
        "<h3>Postdocs</h3><ul><li>{Wei|Wang}, now Assistant Professor at Fudan University</ul>"
        "<h2>Collaborators</h2><ul><li>{Tom|Reed}</ul>"
    ) == {
        ("Ali Khan", "phd_student", True),
        ("Eva Berg", "phd_student", True),
        ("Wei Wang", "postdoc", False),
        ("Wei Wang", "professor", "Fudan University", True),
        *((student, "Maria Okafor") for student in ("Ali Khan", "Eva Berg", "Wei Wang")),
    }


def test_an_address_block_gives_the_institution_and_not_the_department():
    html = "<h1>{Maria|Okafor}</h1><p>Department of Physics<br>Lancaster University<br>Lancaster, UK"
    assert facts(html, "affiliation", "position") == {("Maria Okafor", "Lancaster University", True)}


def test_openings_prizes_and_menus_are_no_facts():
    assert not facts(
        "<h1>{Maria|Okafor}</h1><nav><a href=a>Faculty</a> <a href=b>Graduate Students</a></nav><p>I am looking for PhD"
        " students and postdocs. I often collaborate with {Tom|Reed}.<h2>Awards</h2><p>Best Student Paper Award, 2019"
    )


def test_a_list_of_advisers_is_no_list_of_students():
    html = "<h1>{Maria|Okafor}</h1><p>I am a Professor.<h2>My advisers</h2><ul><li>{Ali|Khan}<li>{Eva|Berg}</ul>"
    assert not {("Ali Khan", "Maria Okafor"), ("Eva Berg", "Maria Okafor")} & facts(html)


def test_an_institute_of_a_university_gives_way_to_the_university():
    html = (
        "<h1>{Maria|Okafor}</h1><p>I am a Lecturer at the Robotics Institute in the School of Law at Aston University."
    )
    assert facts(html) == {("Maria Okafor", "lecturer", "Aston University", True)}


def test_i_on_a_page_that_names_no_owner_is_left_for_the_site_to_settle():
    assert facts("<h2>About</h2><p>I am a Lecturer at Aston University.") == {("lecturer", "Aston University", True)}


def test_a_fact_said_twice_stands_once_at_words_that_say_it():
    page, owner = page_of("<h1>{Maria|Okafor}</h1><p>Lecturer, Aston University<p>I am a lecturer at Aston University.")
    [fact] = (fact for fact in find_careers(page, owner, []) if fact.kind == "position")
    words = page.text[fact.start_char : fact.end_char]
    assert (words.startswith(fact.title), words.endswith("Aston University")) == (True, True)


def test_citations_are_not_read():
    page, owner = page_of("<h1>{Maria|Okafor}</h1><p>I am a Lecturer at Aston University.")
    assert find_careers(page, owner, [(13, len(page.text))]) == []


@pytest.mark.parametrize(
    "html", ["", "<p> ", "<p>İİİ \u03d2 PhD 1999–", "<h1>{|Okafor}</h1>", "<p>" + "Prof. PhD, " * 300]
)
def test_odd_pages_give_facts_within_their_text(html):
    page, owner = page_of(html)
    assert all(0 <= fact.start_char < fact.end_char <= len(page.text) for fact in find_careers(page, owner, []))


@pytest.mark.parametrize(
    ("a", "b", "is_one"),
    [
        ("MIT", "Massachusetts Institute of Technology", True),
        ("The Univ. of Würzburg", "Universität Wuerzburg", True),
        ("UC Berkeley", "University of California at Berkeley", True),
        ("IIT Delhi", "Indian Institute of Technology (IIT), Delhi", True),
        ("Oxford University", "University of Oxford", True),
        ("York University", "University of York", False),
        ("Washington University", "University of Washington", False),
        ("University of Michigan", "Michigan State University", False),
        ("北京大学", "清华大学", False),
    ],
)
def test_spellings_of_one_institution_have_one_key(a, b, is_one):
    assert (institution_key(a) == institution_key(b), same_institution(a, b)) == (is_one, is_one)


def test_initials_fit_a_name_only_among_one_persons_institutions():
    assert same_institution("UPF", "Universitat Pompeu Fabra")
    assert institution_key("UPF") != institution_key("Universitat Pompeu Fabra")


def test_a_department_is_no_institution():
    names = "Department of Physics", "School of Law", "Physics Department", "London School of Economics"
    assert list(map(is_department, names)) == [True, True, True, False]
