import json
from collections import Counter

import pytest

from namerec_core.facts.citations.citation import Citation
from namerec_core.identity.blocks import people_of_sites, resolve_all
from namerec_core.identity.display import LEAST_PERSONHOOD, describe, personhood_features
from namerec_core.identity.model import shipped_model
from namerec_core.identity.profile import SEED, Profile, Spelling, spelling_key
from namerec_core.identity.site_owners import Ownership
from namerec_core.identity.site_people import SitePeople
from namerec_core.training.identity.real_sites import read_pages
from tests.support.crawls import PROJECT
from tests.support.marked import everyone, facts_of, page, spellings

HOME = "https://x.example.org/"
REPORTED = PROJECT / "tests/reported-cases"
CASES = [json.loads(line) for line in (REPORTED / "expected.jsonl").read_text("utf-8").splitlines()]


def citing(head, *lists, years=(), **fields):
    """A homepage with a citation for each list of marked authors."""
    read = page("\n".join((head, *lists)), HOME)
    alone, citations, end = facts_of(page(head, HOME)), [], len(page(head).text)
    for number, listed in enumerate(lists):
        start, end = end + 1, end + 1 + len(page(listed).text)
        authors = [one for one in read.mentions if start <= one.start_char < end]
        year = years[number] if years else None
        citations.append(
            Citation(f"Heat flow in thin films, part {'I' * number}", start, end, authors, year=year, **fields)
        )
    return alone._replace(mentions=read.mentions, citations=citations)


def listings(facts):
    [site] = people_of_sites([facts], shipped_model())
    return site.listings


def test_the_owner_has_the_works_on_his_list_though_his_name_was_read_backwards():
    [ni] = (one for one in everyone([citing("{Ni,|Tao}", "{Ni,|T} {R.|Roe}", "{Ni,|T}")]) if one.homepages)
    assert len(ni.works) == 2
    [ni] = (one for one in everyone([citing("{Tao,|Ni}", "{T|Ni} {R.|Roe}", "{T|Ni}")]) if one.homepages)
    assert len(ni.works) == 2


def test_a_coauthor_who_looks_like_the_owner_backwards_stays_someone_else():
    people = everyone([citing("{Li|Yang}", "{Y.|Li} {L.|Yang}", "{Y.|Li} {L.|Yang}")])
    assert spellings(people) == [["L. Yang", "Li Yang"], ["Y. Li"]]


def test_a_student_is_not_the_author_of_papers_from_long_before_she_came():
    head = "{Jane|Doe}\nProfessor. My group: {Ada|Okafor}, PhD student since 2021"
    people = everyone([citing(head, *["{A.|Okafor} {J.|Doe}"] * 3, years=(2011, 2012, 2022))])
    assert sorted(sorted(one.years) for one in people if one.name.family == ("okafor",)) == [[2011, 2012], [2022]]


@pytest.mark.parametrize("name", ["{A.|Okafor}", "{Ada|Okafor}", "{Y.|Wang}"])
def test_authors_of_one_citation_who_are_written_alike_are_as_many_people(name):
    facts = citing("Papers", " ".join([name] * 120))
    assert len(listings(facts)[0].credits) == len(everyone([facts])) == 120


@pytest.mark.parametrize("name", ["{Ada|Okafor}", "{Y.|Wang}"])
@pytest.mark.parametrize(("is_rival", "n_works"), [(False, [3]), (True, [1, 2])])
def test_one_mention_can_be_told_from_the_others_of_its_spelling(name, is_rival, n_works):
    facts = citing("Papers", *[f"{name} {{R.|Roe}} {{M.|Moe}}"] * 3)
    one = facts.citations[1].authors[0]
    own, spelled = "its own", spelling_key(facts.doc_id, one.text)
    rivals = {own: {spelled}, spelled: {own}} if is_rival else {}
    site = SitePeople(Ownership(HOME, "other"), [facts], rivals, shipped_model(), {one.mention_id: own}, rivals)
    assert [mention_id for mention_id, key in site.mentions if key == own] == [one.mention_id]
    people = resolve_all(site.profiles(), shipped_model())
    assert sorted(len(person.works) for person in people if person.name == one.name) == n_works


def test_one_mention_that_is_someone_else_leaves_the_other_spellings_together():
    facts = facts_of(page("We thank {Ada|Okafor}, {Ada|Okafor}, {Okafor,|Ada} and {A.|Okafor}."))
    one = facts.mentions[0]
    own, spelled = "its own", spelling_key(facts.doc_id, one.text)
    rivals = {own: {spelled}, spelled: {own}}
    site = SitePeople(Ownership(HOME, "other"), [facts], rivals, shipped_model(), {one.mention_id: own}, rivals)
    assert sorted(person.spellings.total() for person in site.profiles()) == [1, 3]


@pytest.mark.parametrize(("authors", "implied"), [("{R.|Roe}", [False, True]), ("{R.|Roe} {J.|Doe}", [False, False])])
def test_et_al_hides_the_owner_unless_she_is_named(authors, implied):
    [listing] = listings(citing("{Jane|Doe}", authors, authors_truncated=True))
    assert [credit.implied for credit in listing.credits] == implied


def test_a_work_of_a_group_alone_is_listed():
    assert [
        one.credits for one in listings(citing("Papers", "Heat Consortium", group_authors=["Heat Consortium"]))
    ] == [[]]


@pytest.mark.parametrize(("kind", "n_coauthors"), [("talk", 0), ("article", 1)])
def test_a_talk_gives_no_coauthors(kind, n_coauthors):
    assert {len(one.coauthors) for one in everyone([citing("Papers", "{R.|Roe} {M.|Moe}", kind=kind)])} == {n_coauthors}


def test_an_author_with_a_single_name_is_a_person_and_a_lone_first_name_is_not():
    people = everyone([citing("Thanks to {Max|}", "{|Wijaya} {R.|Roe}", "{M.|Moe} {Wijaya|}")])
    found = {(x["display_name"], x["last_name"]) for x in map(describe, people)}
    assert found == {("Wijaya", "Wijaya"), ("R. Roe", "Roe"), ("M. Moe", "Moe")}


@pytest.mark.parametrize(
    "head",
    [
        "{Jane|Doe} (née {|Roe})\nProfessor",
        "{Jane|Doe}, formerly {Jane|Roe}\nProfessor",
        "{Jane|Doe}\nProfessor of physics at Aston, keen on heat.\nMy early work appeared under the name {Jane|Roe}.",
    ],
)
def test_a_former_name_joins_both_names_also_on_other_sites(head):
    there = citing("Papers", "{J.|Roe} {M.|Moe}")._replace(doc_id="there", url="https://y.example.org/")
    people = everyone([citing(head, "{J.|Roe} {M.|Moe}"), there])
    assert sorted((x["display_name"], x["n_pages"]) for x in map(describe, people)) == [("Jane Doe", 2), ("M. Moe", 2)]


def test_a_doubtful_mention_of_ordinary_words_is_probably_no_person():
    read = page("See {Machine|Learning} and {Laura|Tanaka}.")
    facts = facts_of(read)._replace(
        confidences={x.mention_id: p for x, p in zip(read.mentions, (0.6, 0.99), strict=True)}
    )
    model, people = shipped_model(), sorted(everyone([facts]), key=lambda one: one.name)
    tanaka, learning = model.personhood([personhood_features(x, model.lexicon, is_author=False) for x in people])
    assert learning < LEAST_PERSONHOOD < 0.5 < tanaka


@pytest.mark.parametrize("case", [case for case in CASES if "people" in case], ids=lambda case: case["id"])
def test_the_people_of_a_reported_case_are_right(case):
    people = list(map(describe, everyone(read_pages(REPORTED / case["source"]))))
    for expected in case["people"]:
        surnames = {expected["last"], *expected["spellings"]}
        assert sum(person["last_name"] in surnames for person in people) == expected["count"]


def test_a_surname_is_shown_in_full_where_its_bearer_writes_an_initial():
    spellings = {Spelling("Asha Devi R", "Asha", "Devi", "R"): 5, Spelling("Asha D. Rao", "Asha", "D.", "Rao"): 1}
    spellings[Spelling("Asha Devi R", "Devi", "R", "Asha")] = 1
    assert describe(Profile({"key": SEED}, set(), Counter(spellings), {"Asha Devi R"}))["display_name"] == "Asha D. Rao"
