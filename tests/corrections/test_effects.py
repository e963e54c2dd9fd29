"""Corrections are given on one night's tables, and take effect on another's."""

from collections import defaultdict

import pytest

from namerec_core.corrections.anchoring import anchored
from namerec_core.corrections.correction import Correction
from namerec_core.corrections.effects import Owned, effects_of
from namerec_core.corrections.links import verdicts
from namerec_core.corrections.people import WhoIsWho
from namerec_core.corrections.sites import corrected_sites
from namerec_core.document.urls import doc_id
from namerec_core.errors import UsageError
from namerec_core.facts.page import Mention
from namerec_core.identity.profile import SEED, Profile, spelling_key
from namerec_core.identity.site_owners import Owner, Ownership
from tests.support.marked import facts_of, page, unmarked

URL = "https://example.edu/a.html"
DOC = doc_id(URL)
HEAT = "Heat flow in thin films of silicon"


def tables(**rows):
    rows = defaultdict(list, rows)
    return lambda table, column, values, _: [row for row in rows[table] if row[column] in values]


def mentions(marked):
    """Their ids change with the text, as real ones do."""
    text, names = unmarked(marked)
    return [
        Mention.of(x, f"{len(text)}:{n}")._asdict()
        | {"doc_id": DOC, "context": text[max(0, x.start_char - 20) : x.end_char + 20]}
        for n, x in enumerate(names)
    ]


def keys(**people):
    return [{"key": f"{page} {name}", "person_id": one} for one, own in people.items() for page, name in own]


def citation(start, title=HEAT, kind="article", year=2020):
    return {"citation_id": f"c{start}", "doc_id": DOC, "start_char": start, "title": title, "kind": kind} | {
        "year": year,
        "venue": "Journal of Heat",
    }


def about_the_work_at(start, citations, relation="not_a_work", value=""):
    work = {"work_id": "w", "title": HEAT, "citations": [{"doc_id": DOC, "start_char": start}]}
    return anchored([Correction(relation, id_a="w", value=value)], [], tables(works=[work], citations=citations))


def test_one_mention_is_found_again_when_the_page_has_changed():
    lines = ["Our chemist is {Wei|Wang}, from Leeds.", "The bursar, {Wei|Wang}, pays the bills."]
    then, now = mentions(" ".join(lines)), mentions(" ".join(["Ask {Wei|Wang} for the keys.", *lines]))
    looked_at = tables(mentions=then, person_keys=keys(p=[(DOC, "weiwang")]))
    given = anchored([Correction("different", id_a=then[1]["mention_id"], id_b="p")], [], looked_at)
    effects = effects_of(given, tables(mentions=now))
    [(mention_id, key)] = effects.apart.items()
    assert mention_id == now[2]["mention_id"]
    assert effects.who.rivals[key] == {spelling_key(DOC, "Wei Wang")}
    assert effects_of(given, tables(mentions=then)).apart == {then[1]["mention_id"]: key}


def test_a_line_keeps_its_meaning_after_the_merge_that_it_caused():
    line = Correction("same", id_a="p", id_b="q")
    stored = anchored([line], [], tables(person_keys=keys(p=[("a", "doe")], q=[("b", "roe")])))
    merged = tables(
        person_keys=keys(p=[("a", "doe"), ("b", "roe")]), person_redirects=[{"old_id": "q", "person_id": "p"}]
    )
    assert anchored([line], stored, merged) == stored
    undone = anchored([Correction("different", id_a="q", id_b="p")], stored, merged)
    assert WhoIsWho(undone).rivals == {"a doe": {"b roe"}, "b roe": {"a doe"}}
    [problem] = effects_of(anchored([line._replace(relation="different")], [], merged), merged).problems
    assert "was no person of its own" in problem


def test_ids_that_contradict_each_other_are_refused():
    lines = [Correction(relation, id_a=a, id_b=b) for relation, a, b in ("same p q".split(), "different q p".split())]
    with pytest.raises(UsageError, match="both the same and different"):
        anchored(lines, [], tables(person_keys=keys(p=[("a", "doe")], q=[("b", "roe")])))


def test_a_spelling_can_be_taken_out_of_two_who_were_called_the_same():
    people = tables(person_keys=keys(p=[("a", "doe"), (DOC, "jdoe")], q=[("b", "roe")]))
    lines = [Correction("same", id_a="p", id_b="q"), Correction("different", URL, "J. Doe", id_b="p")]
    assert WhoIsWho(anchored(lines, [], people)).rivals[f"{DOC} jdoe"] == {"a doe", "b roe"}


def test_different_holds_even_where_same_joins_the_people_on_both_sides():
    lines = [Correction("same", "a", "Doe", "b", "Doe"), Correction("different", "x", "Doe", "y", "Doe")]
    a, b, x, y = (spelling_key(doc_id(url), "Doe") for url in "abxy")
    people = WhoIsWho(lines).apply([Profile(dict.fromkeys(own, SEED), set()) for own in ((a, x), (b, y))])
    together = [set(one.members) for one in people]
    assert any({a, b} <= own for own in together)
    assert not any({x, y} <= own for own in together)
    assert set().union(*together) == {a, b, x, y}


def test_what_is_no_person_is_no_author_and_no_owner():
    marked = f"{{Wild|Leek}}\n{{Wild|Leek}} and {{Jane|Doe}} (2020). {HEAT}. Journal of Heat 1(2), 3-4."
    facts = facts_of(page(marked, URL, title="{Wild|Leek}"))._replace(doc_id=DOC)
    assert facts.claim.owner.text == "Wild Leek"
    effects = effects_of([Correction("not_a_person", URL, "wild leek")], tables(mentions=mentions(marked)))
    left = effects.corrected(facts)
    assert [one.text for one in (*left.mentions, *left.citations[0].authors)] == ["Jane Doe"] * 2
    assert left.claim.owner is None


@pytest.mark.parametrize("title", [HEAT, HEAT.upper(), f"{HEAT}. In Proc", HEAT.replace("silicon", "silicone")])
def test_a_work_is_found_again_where_a_new_model_reads_its_title_a_little_differently(title):
    now = tables(citations=[citation(5, "Sound in thin films of silicon"), citation(70, title)])
    assert effects_of(about_the_work_at(0, [citation(0)], "year", "2019"), now).works == {(DOC, 70): {"year": 2019}}


def test_a_talk_is_not_taken_for_the_paper_of_its_title():
    paper, talk = citation(0), citation(90, kind="talk")
    given = about_the_work_at(90, [paper, talk])
    assert effects_of(given, tables(citations=[paper, talk | {"start_char": 20}])).not_works == {(DOC, 20)}
    effects = effects_of(given, tables(citations=[paper]))
    assert (effects.not_works, "w is no longer found" in effects.problems[0]) == (set(), True)


def test_a_wrong_fact_stays_out_until_it_is_read_differently():
    def night(text, **said):
        [name] = names = mentions(text)
        fact = {"fact_id": text, "doc_id": DOC, "kind": "position", "role": "postdoc", "organisation": "Leeds"}
        fact |= {"current": True, "year": None, "mention_id": name["mention_id"], "adviser_mention_id": None}
        return tables(mentions=names, career_facts=[fact | said])

    given = anchored([Correction("wrong_fact", id_a="{Jane|Doe}")], [], night("{Jane|Doe}"))
    assert effects_of(given, night("Hello, {Jane|Doe}")).wrong_facts == {"Hello, {Jane|Doe}"}
    assert effects_of(given, night("{Jane|Doe}", current=False)).wrong_facts == set()
    assert effects_of(given, night("{John|Roe}")).wrong_facts == set()


def test_a_links_verdict_follows_the_person():
    given = anchored([Correction("wrong_link", id_a="p", id_b="7")], [], tables(person_keys=keys(p=[("a", "doe")])))
    assert verdicts(given, tables(person_keys=keys(q=[("a", "doe")]))) == [("7", "q", False)]


def test_joined_sites_have_one_owner_whichever_line_names_her():
    doe, roe = (Mention("", 0, 0, name, *name.split(" ")[:1], None, name[-3:]) for name in ("Jane Doe", "Rob Roe"))
    settled = {
        "a": Ownership("a.org", "other", is_shared=False),
        "b": Ownership("b.org", "personal", Owner("b", roe, "b.org/")),
        "c": Ownership("c.org", "directory", is_shared=False),
    }
    joined = corrected_sites(settled, [("a", "b"), ("c", "b")], [])
    assert joined == dict.fromkeys(("a.org", "b.org", "c.org"), settled["b"]._replace(site="c.org"))
    owned = corrected_sites(settled, [("a", "b")], [Owned("b", "b.org/x", doe)])
    assert {site: one.owner.mention for site, one in owned.items()} == {"a.org": doe, "b.org": doe}
    assert corrected_sites(settled, [], [Owned("b", "b.org/", None)]) == {"b.org": Ownership("b.org", "other")}


def test_lines_without_effect_say_why():
    lines = [Correction("same", URL, "Jane Doe", URL, "Rob Roe"), Correction("owner", "https://example.org/")]
    first, second = effects_of(lines, tables(mentions=mentions("{Jane|Doe}"))).problems
    assert f"'Rob Roe' is no name on {URL!r}" in first
    assert "'https://example.org/' is not in the crawl" in second


def test_a_forgotten_page_leaves_no_word_in_a_correction():
    people = tables(person_keys=keys(p=[("a", "doe"), ("b", "janedoe")], q=[("c", "roe")]))
    [line] = anchored([Correction("same", name_a="Jane Doe", id_a="p", id_b="q")], [], people)
    assert "jane" not in repr(line.without({"b"})).lower()
    assert (line.without({"c"}), line.without({"x"})) == (None, line)
