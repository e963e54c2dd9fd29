from dataclasses import fields
from itertools import permutations

import pyarrow as pa
import pytest

from namerec_core.identity import resolving
from namerec_core.identity.evidence import coauthor_key
from namerec_core.identity.model import shipped_model
from namerec_core.identity.profile import SEED, Profile, Reason, spelling_key
from namerec_core.identity.rows import PROFILE, profile_from, profile_row
from namerec_core.names.person_name import N_BLOCKINGS, compatible, person_name, typed_name
from namerec_core.storage.column_types import arrow_schema
from tests.support.marked import page, site_people, spellings


def cite(*authors, title="Heat flow in thin films of silicon"):
    return f"{', '.join(authors)} (2020). {title}. Journal of Heat 1(2), 3-4.\n"


def resolve(profiles):
    return resolving.resolve(profiles, shipped_model())


def person(key, name, coauthors=(), orcid=None, **known):
    """Whoever has co-authors has a work."""
    known = {"identifiers": {f"orcid {orcid}": key} if orcid else {}, "works": {key: key} if coauthors else {}} | known
    return Profile({key: SEED}, {typed_name(name)}, coauthors={coauthor_key(typed_name(x)) for x in coauthors}, **known)


def joined(*profiles):
    """The keys of each person, and the reasons that joined anyone."""
    people = resolve(profiles)
    reasons = {reason.kind for one in people for reason in one.members.values()} - {"seed"}
    return sorted("".join(sorted(one.members)) for one in people), reasons


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("José Müller", "JOSE MUELLER"),
        ("Wei Zhang", "Zhang Wei"),
        ("Xiao-Ming Li", "Xiaoming Li"),
        ("García López, Ana", "Ana García"),
        ("García-López, Ana", "López, A."),
        ("van Laar, JM", "Jan M. Laar"),
    ],
)
def test_accents_case_order_and_half_a_surname_do_not_part_a_person(a, b):
    a, b = typed_name(a), typed_name(b)
    assert compatible(a, b)
    assert any(a.block(way) == b.block(way) for way in range(N_BLOCKINGS))


@pytest.mark.parametrize(
    ("a", "b"),
    [("Jane Doe", "John Doe"), ("J. A. Doe", "Jane B. Doe"), ("Xiao Wang", "Xiao Ming Wang"), ("王小明", "王小")],
)
def test_names_that_disagree_are_two_people(a, b):
    assert not compatible(typed_name(a), typed_name(b))


def test_a_particle_read_as_a_middle_name_is_dropped_unless_it_may_be_a_syllable():
    assert person_name("Kees", "Van", "Laar") == person_name("Kees", None, "van Laar")
    assert person_name("Xiao", "Bin", "Wang").given == ("xiao", "bin")


def test_the_forms_of_a_name_on_her_site_are_one_person():
    text = "{Jane A.|Doe}\nAsk Dr {|Doe}.\n" + cite("{Doe,|J}", "{Roe,|R}") + cite("{J.|Doe}", "{Rob|Roe}")
    assert spellings(site_people(page(text)).profiles()) == [
        ["Doe", "Doe, J", "J. Doe", "Jane A. Doe"],
        ["Rob Roe", "Roe, R"],
    ]


def test_on_a_page_an_initial_that_fits_two_people_joins_neither():
    profiles = site_people(page("Notes by {Jane|Doe}, {John|Doe}. Thanks to {J.|Doe} and {|Doe}.")).profiles()
    assert spellings(profiles) == [["J. Doe"], ["Jane Doe"], ["John Doe"]]


def test_two_differently_written_authors_of_one_work_are_two_people_on_any_site():
    text = cite("{Y.|Wang}", "{Yan|Wang}", "{R.|Roe}")
    here, there = (site_people(page(text, url)).profiles() for url in ("https://a.example/", "https://b.example/"))
    assert spellings(resolve([x for x in here + there if x.name.family == ("wang",)])) == [["Y. Wang"], ["Yan Wang"]]


@pytest.mark.parametrize(
    ("known", "reason"),
    [
        ({"works": {"heat": "Heat"}}, "shared_work"),
        ({"orcid": "0000-0002-0000-0002"}, "orcid"),
        ({"coauthors": ["Ada Okafor", "B. Lindqvist"]}, "shared_coauthors"),
        ({"links": {"example.edu/~yan"}}, "same_link"),
        ({"identifiers": {"dblp 12/345": "a"}}, "same_link"),
    ],
)
def test_evidence_joins_even_a_common_name(known, reason):
    assert joined(person("a", "Yan Wang", **known), person("b", "Y. Wang", **known)) == (["ab"], {reason})


def wangs(*texts):
    """For each person called Wang, the titles of their works. Each text is a site."""
    sites = (site_people(page(text, f"https://s{number}.example/")) for number, text in enumerate(texts))
    people = resolve([x for site in sites for x in site.profiles() if x.name.family == ("wang",)])
    return sorted((x.name.given[0], sorted({title.split()[0] for title in x.works.values()})) for x in people)


HEAT, SOUND = "Heat flow in thin films of silicon", "Sound waves at grain boundaries of steel"


def test_a_sites_y_wangs_are_one_person_unless_their_works_show_otherwise():
    initials = cite("{Y.|Wang}", "{R.|Roe}", title=HEAT) + cite("{Y.|Wang}", "{M.|Moe}", title=SOUND)
    yan, yu = cite("{Yan|Wang}", "{R.|Roe}", title=HEAT), cite("{Yu|Wang}", "{M.|Moe}", title=SOUND)
    assert wangs(initials) == [("y", ["Heat", "Sound"])]
    assert wangs(initials, yan) == [("yan", ["Heat", "Sound"])]
    assert wangs(initials, yan, yu) == [("yan", ["Heat"]), ("yu", ["Sound"])]


def test_two_y_wangs_of_one_work_are_told_apart_by_their_order():
    assert wangs(cite("{Y.|Wang}", "{R.|Roe}", "{Y.|Wang}"), cite("{Yan|Wang}", "{R.|Roe}", "{Yu|Wang}")) == [
        ("yan", ["Heat"]),
        ("yu", ["Heat"]),
    ]


def test_a_correction_holds_for_all_of_a_pages_y_wangs_and_keeps_their_keys():
    one = page(cite("{Y.|Wang}", "{R.|Roe}", title=HEAT) + cite("{Y.|Wang}", "{M.|Moe}", title=SOUND))
    free, corrected = (
        [x.members.keys() for x in site_people(one, named=named).profiles() if x.name.family == ("wang",)]
        for named in ((), {spelling_key(one.url, "Y. Wang")})
    )
    assert corrected == [free[0] | free[1]]


COMMON_COAUTHORS = ["J. Li", "Y. Zhang", "X. Liu", "H. Chen"]


@pytest.mark.xfail(strict=True, reason="without a subject in common, the scorer makes this only a possible duplicate")
def test_four_coauthors_with_common_names_join_an_initial():
    assert joined(person("a", "Yan Wang", COMMON_COAUTHORS), person("b", "Y. Wang", COMMON_COAUTHORS))[0] == ["ab"]


def test_long_lists_of_coauthors_share_common_names_by_chance():
    shared = COMMON_COAUTHORS
    some, others = ([f"{x}. {family}" for x in "ABCDEFGHIJKLMNOPQRST"] for family in ("Wu", "Xu"))
    assert joined(person("a", "Yan Wang", shared + some), person("b", "Y. Wang", shared + others))[0] == ["a", "b"]


def test_chance_takes_nothing_from_a_coauthor_with_an_uncommon_name():
    coauthors = (["A. Okafor", "J. Li"], ["A. Okafor", "X. Wu"])
    assert joined(*(person(key, "M. Smith", own) for key, own in zip("ab", coauthors, strict=True)))[0] == ["ab"]


def test_one_coauthor_does_not_join_the_owners_of_two_homepages():
    owners = (person(key, "Adaeze Okafor", ["B. Lindqvist"], homepages={key: key}, works={key: key}) for key in "ab")
    assert joined(*owners)[0] == ["a", "b"]


def test_a_surname_and_an_initial_or_a_common_name_are_no_evidence():
    assert joined(person("a", "Adaeze Okafor"), person("b", "A. Okafor"), person("c", "A. Okafor"))[0] == [
        "a",
        "b",
        "c",
    ]
    assert joined(person("a", "Yan Wang", ["J. Li"]), person("b", "Yan Wang", ["J. Li"]))[0] == ["a", "b"]
    assert joined(person("a", "David Smith"), person("b", "David Smith"))[0] == ["a", "b"]


def test_a_rare_name_is_evidence_unless_two_homepages_or_orcids_say_otherwise():
    assert joined(person("a", "Adaeze Okafor"), person("b", "Adaeze N. Okafor")) == (["ab"], {"rare_name"})
    owners = (person(key, "Adaeze Okafor", homepages={key: key}, works={key: key}) for key in "ab")
    assert joined(*owners)[0] == ["a", "b"]
    assert joined(*(person(key, "Adaeze Okafor", orcid=key) for key in "ab"))[0] == ["a", "b"]


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_an_initial_never_bridges_two_full_names_in_any_order(order):
    people = [
        person("a", "Jane Doe", works={"x": ""}),
        person("b", "J. Doe", works={"x": "", "y": ""}),
        person("c", "John Doe", works={"y": ""}),
    ]
    assert joined(*(people[number] for number in order))[0] == ["ab", "c"]


def test_a_profile_comes_back_from_its_row_as_it_was(spark):
    [one] = (x for x in site_people(page("{Jane|Doe}\n" + cite("{J.|Doe}", "{R.|Doe}"))).profiles() if x.homepages)
    one.identifiers, one.affiliations, one.doubts = {"orcid 0": "a"}, {"Aston"}, {"b": Reason("rare_name", None, 0.3)}
    [row] = pa.array([profile_row(one)], pa.struct(arrow_schema(PROFILE))).to_pylist()
    again = profile_from(row)
    assert [getattr(again, x.name) for x in fields(one)] == [getattr(one, x.name) for x in fields(one)]
    assert (again.name.family, again.members[again.seed].kind) == (("doe",), "seed")


def test_a_large_block_is_compared_with_neighbours_only(monkeypatch):
    calls, may_be = [], resolving.may_be
    monkeypatch.setattr(resolving, "may_be", lambda *pair: calls.append(1) or may_be(*pair))
    shared = {"coauthors": ["Ada Okafor", "B. Lindqvist"]}
    assert len(resolve([person(str(n), "Y. Wang", orcid=str(n), **shared) for n in range(1000)])) == 1000
    assert len(calls) < 20 * 1000


def test_an_unsure_pair_stays_apart_and_is_noted_with_its_score():
    first, second = resolve([person("a", "Adaeze Okafor"), person("b", "A. Okafor")])
    assert list(second.doubts) == [first.seed]
    assert resolving.LEAST_TO_DOUBT <= second.doubts["a"].score < 1


def test_more_evidence_gives_a_higher_score():
    def score(*coauthors):
        [one] = resolve([person(key, "Laura Wagner", coauthors) for key in "ab"])
        return one.members["b"].score

    assert 0.5 < score("B. Lindqvist") < score("B. Lindqvist", "Ada Okafor", "Peter Novak") <= 1


def test_a_short_first_name_joins_on_a_shared_work():
    assert joined(*(person(x[2], x, works={"heat": ""}) for x in ("Tim Okafor", "Timothy Okafor")))[1] == {
        "shared_work"
    }


def test_namesakes_are_told_apart_by_their_subjects():
    def writer(key, title):
        return person(key, "Michael Wagner", [f"A. {key}son"], topics=set(title.split()), venues={title[-20:]})

    parsing = "neural dependency parsing of low resource languages computational linguistics"
    translation = "neural machine translation of low resource languages computational linguistics"
    surgery = "outcomes after knee arthroplasty in elderly patients orthopaedic surgery"
    assert joined(writer("a", parsing), writer("b", translation), writer("c", surgery))[0] == ["ab", "c"]
