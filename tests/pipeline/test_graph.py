import shutil
from types import SimpleNamespace

import pytest
from chispa import assert_df_equality
from deltalake import DeltaTable

from namerec_core.cli.main import main
from namerec_core.document.urls import doc_id
from namerec_core.pipeline import tuning
from namerec_core.pipeline.graph import ids, profiles, sites
from namerec_core.storage.schemas import table_names
from namerec_core.storage.table_format import BUILDING, mark_graph
from tests.support.crawls import write
from tests.support.graph_crawl import FORMULA, NOVAK, OKAFOR, PAGES, PAPER, STAFF, WANG, build_graph
from tests.support.processes import BIN, call
from tests.support.tables import content, n_commits, rows


def who(tables):
    """(url, name) -> person_id"""
    people = {row["mention_id"]: row["person_id"] for row in rows(tables, "person_mentions")}
    return {(row["url"], row["text"]): people.get(row["mention_id"]) for row in rows(tables, "mentions")}


def names(tables):
    return {person["person_id"]: person["display_name"] for person in rows(tables, "people")}


def test_pages_have_their_sites_owners(graph_tables):
    urls, name = {page["doc_id"]: page["url"] for page in rows(graph_tables, "pages")}, names(graph_tables)
    found = {
        urls[x["doc_id"]]: (x["site"], x["kind"], name.get(x["person_id"])) for x in rows(graph_tables, "page_owners")
    }
    okafor = ("example.edu/~okafor", "personal", found[OKAFOR][2])
    assert okafor[2].startswith("Adaeze")
    assert found == {
        OKAFOR: okafor,
        OKAFOR.replace("index", "publications"): okafor,
        NOVAK: ("example.edu/~novak", "personal", "Peter Novak"),
        WANG: ("example.edu/~wang", "personal", "Wei Wang"),
        STAFF: ("example.edu", "directory", None),
    }


def test_one_paper_in_three_styles_is_one_work_and_a_longer_title_another(graph_tables):
    found = {
        x["title"]: (x["year"], x["doi"], x["n_authors"], len(x["citations"])) for x in rows(graph_tables, "works")
    }
    assert found == {
        PAPER: (2020, "10.1000/heat", 3, 3),
        f"{PAPER} revisited": (2022, None, 2, 1),
        FORMULA: (2021, None, 2, 1),
        "A survey of everything in the sky": (2023, None, 61, 1),
    }


def test_citations_lead_to_their_words_and_their_authors(graph_tables):
    texts = {page["doc_id"]: page["text"] for page in rows(graph_tables, "pages")}
    mentions, citations = (
        {x["mention_id"]: x["text"] for x in rows(graph_tables, "mentions")},
        rows(graph_tables, "citations"),
    )
    assert [x["title"] in texts[x["doc_id"]][x["start_char"] : x["end_char"]] for x in citations] == [True] * 6
    [chapter] = (citation for citation in citations if citation["editors"])
    assert [[mentions[key] for key in chapter[role]] for role in ("authors", "editors")] == [
        ["Okafor, A.", "Novak, P."],
        ["M. Keller"],
    ]


def test_an_owner_may_be_named_in_the_title_alone(graph_tables):
    [in_title] = rows(graph_tables, "title_mentions")
    [claim] = (claim for claim in rows(graph_tables, "page_claims") if claim["doc_id"] == in_title["doc_id"])
    assert (claim["owner"], claim["owner_mention_id"], claim["start_char"]) == (
        "Adaeze Okafor",
        in_title["mention_id"],
        None,
    )


def test_edges_leave_out_editors_and_works_of_too_many_authors(graph_tables):
    last = {person["person_id"]: person["last_name"].split()[-1] for person in rows(graph_tables, "people")}
    edges = {
        frozenset((last[x["person_a"]], last[x["person_b"]])): (
            x["n_works"],
            x["weight"],
            x["first_year"],
            x["last_year"],
        )
        for x in rows(graph_tables, "collaborations")
    }
    assert edges.pop(frozenset(("Okafor", "Novak"))) == (2, 1.5, 2020, 2022)
    assert sorted(edges.values()) == [(1, 0.5, 2020, 2020)] * 2 + [(1, 1.0, 2021, 2021)]
    assert [last[x["person_id"]] for x in rows(graph_tables, "authorships") if x["role"] == "editor"] == ["Keller"]


def test_people_are_joined_across_sites_on_evidence_alone(graph_tables):
    person = who(graph_tables)
    [okafor] = (one for one in rows(graph_tables, "people") if one["last_name"] == "Okafor")
    assert (okafor["homepage_url"], okafor["orcid"]) == (OKAFOR, "0000-0002-1825-0097")
    assert (okafor["n_mentions"], okafor["n_pages"], okafor["n_works"]) == (6, 5, 3)
    assert person[WANG, "Wei Wang"] == person[NOVAK, "Wei Wang"] != person[STAFF, "Wei Wang"]
    reasons = {
        row["reason"] for row in rows(graph_tables, "person_mentions") if row["person_id"] == okafor["person_id"]
    }
    assert reasons == {"same_site", "shared_work", "rare_name"}


def test_people_have_identifiers_and_confidences_and_joins_have_scores(graph_tables):
    [orcid] = rows(graph_tables, "person_identifiers")
    assert (orcid["scheme"], orcid["value"], orcid["doc_id"]) == ("orcid", "0000-0002-1825-0097", doc_id(OKAFOR))
    assert orcid["person_id"] == who(graph_tables)[NOVAK, "Adaeze Okafor"]
    assert all(0.5 <= person["confidence"] <= 1 for person in rows(graph_tables, "people"))
    scores = {row["reason"]: row["score"] for row in rows(graph_tables, "person_mentions")}
    assert 0.5 < scores["rare_name"] < scores["seed"] == 1


def test_an_unsure_pair_is_a_possible_duplicate(graph_tables):
    person = who(graph_tables)
    pair = sorted((person[STAFF, "García, Ana"], person[NOVAK, "Ana García López"]))
    [found] = (row for row in rows(graph_tables, "possible_duplicates") if [row["person_a"], row["person_b"]] == pair)
    assert (found["evidence"], 0.2 <= found["score"] < 1) == ("rare_name", True)


def work_ids(tables):
    return {work["title"]: work["work_id"] for work in rows(tables, "works")}


def by_id(tables):
    person, work = who(tables), work_ids(tables)
    [position] = (one for one in rows(tables, "positions") if one["person_id"] == person[STAFF, "David Smith"])
    lines = [
        ("not_a_person", "", "", person[STAFF, "Elena Petrov"], "", ""),
        ("not_a_work", "", "", work[FORMULA], "", ""),
        ("title", "", "", work[f"{PAPER} revisited"], "", "Films revisited"),
        ("year", "", "", work[PAPER], "", "2019"),
        ("owner", STAFF, "", "", person[STAFF, "García, Ana"], ""),
        *(("wrong_fact", "", "", fact_id, "", "") for fact_id in position["fact_ids"]),
    ]
    return "".join(f"{relation},{url_a},,{url_b},,{','.join(rest)}\n" for relation, url_a, url_b, *rest in lines)


@pytest.fixture(scope="module")
def corrected(graph_tables, tmp_path_factory):
    """The tables after `link`, then corrections, then a run on a changed crawl that does not give them again."""
    folder = tmp_path_factory.mktemp("corrected")
    tables = shutil.copytree(graph_tables, folder / "tables")
    known = f"id,name,homepage\nw,Wei Wang,{WANG}\nx,Wei Wang,\nt,Laura Tanaka,\nnobody,Rob Roe,\n"
    known += "s,Sofia Silva,example.edu/~silva\n"
    assert main(["link", str(tables), str(write(folder / "known.csv", known))]) == 0
    links = rows(tables, "person_links")
    fixes = (
        f"relation,url_a,name_a,url_b,name_b\nsame,{STAFF},Wei Wang,{WANG},Wei Wang\n"
        f"same,{STAFF},Laura Tanaka,{NOVAK},Peter Novak\ndifferent,{STAFF},Adaeze N. Okafor,{OKAFOR},Adaeze Okafor\n"
    )
    fixes = fixes.replace("name_b", "name_b,id_a,id_b,value") + by_id(graph_tables)
    assert main(["graph", str(tables), "--corrections", str(write(folder / "fixes.csv", fixes))]) == 0
    before = who(tables)
    changed = {url: f"{marked}<p>Last changed on Monday." for url, marked in PAGES.items()}
    build_graph(changed | {"https://example.edu/~silva/index.html": "<h1>{Sofia|Silva}</h1>"}, folder / "crawl", tables)
    return SimpleNamespace(tables=tables, links=links, before=before)


def test_link_matches_on_evidence_and_says_what_is_ambiguous(graph_tables, corrected):
    person, links = who(graph_tables), {link["external_id"]: link for link in corrected.links}
    assert {key: link["person_id"] for key, link in links.items()} == {
        "w": person[WANG, "Wei Wang"],
        "x": None,
        "t": person[STAFF, "Laura Tanaka"],
        "nobody": None,
        "s": None,
    }
    assert set(links["x"]["candidates"]) == {person[WANG, "Wei Wang"], person[STAFF, "Wei Wang"]}


def test_link_leaves_a_row_in_runs(corrected):
    assert [run["status"] for run in rows(corrected.tables, "runs") if run["stage"] == "link"] == ["succeeded"]


def test_corrections_are_obeyed_and_the_larger_part_keeps_the_id(graph_tables, corrected):
    old, new = who(graph_tables), corrected.before
    assert new[STAFF, "Wei Wang"] == new[WANG, "Wei Wang"] == old[WANG, "Wei Wang"]
    assert new[NOVAK, "Adaeze Okafor"] == old[NOVAK, "Adaeze Okafor"]
    assert new[STAFF, "Adaeze N. Okafor"] not in old.values()


def test_ids_corrections_redirects_and_links_outlive_changed_pages(graph_tables, corrected):
    old, now = who(graph_tables), who(corrected.tables)
    assert corrected.before.items() < now.items()
    assert {row["old_id"]: row["person_id"] for row in rows(corrected.tables, "person_redirects")} == {
        old[STAFF, "Wei Wang"]: now[WANG, "Wei Wang"],
        old[STAFF, "Laura Tanaka"]: now[NOVAK, "Peter Novak"],
    }
    links = {link["external_id"]: link["person_id"] for link in rows(corrected.tables, "person_links")}
    assert links["t"] == now[NOVAK, "Peter Novak"]


def test_corrections_by_id_outlive_changed_pages(graph_tables, corrected):
    old, now, work = who(graph_tables), who(corrected.tables), work_ids(graph_tables)
    assert now[STAFF, "Elena Petrov"] is None
    works = {one["work_id"]: (one["title"], one["year"]) for one in rows(corrected.tables, "works")}
    assert work[FORMULA] not in works
    assert (works[work[PAPER]], works[work[f"{PAPER} revisited"]]) == ((PAPER, 2019), ("Films revisited", 2022))
    assert old[STAFF, "David Smith"] not in {one["person_id"] for one in rows(corrected.tables, "positions")}
    [owned] = (one for one in rows(corrected.tables, "page_owners") if one["doc_id"] == doc_id(STAFF))
    assert (owned["kind"], owned["person_id"]) == ("personal", old[STAFF, "García, Ana"])


def test_each_run_lists_just_its_changes(graph_tables, corrected):
    runs = sorted(run["run_id"] for run in rows(corrected.tables, "runs") if run["stage"] == "graph")
    first, second, third = ([x for x in rows(corrected.tables, "changes") if x["run_id"] == run] for run in runs)
    assert {one["change"] for one in first} == {"came"}
    assert {one["id"] for one in first} == {*names(graph_tables), *work_ids(graph_tables).values()}
    old, new = who(graph_tables), corrected.before
    assert {(x["change"], x["id"], x["other_id"]) for x in second if x["subject"] in ("person", "work")} == {
        ("merged", old[STAFF, "Wei Wang"], old[WANG, "Wei Wang"]),
        ("merged", old[STAFF, "Laura Tanaka"], old[NOVAK, "Peter Novak"]),
        ("split", new[STAFF, "Adaeze N. Okafor"], old[NOVAK, "Adaeze Okafor"]),
        ("went", old[STAFF, "Elena Petrov"], None),
        ("went", work_ids(graph_tables)[FORMULA], None),
    }
    facts = {(x["change"], x["description"]) for x in second if x["subject"] == "position"}
    assert ("went", "David Smith: professor") in facts
    assert not any("Wang" in words or "Tanaka" in words for _, words in facts)
    assert [(x["subject"], x["change"], x["description"]) for x in third] == [("person", "came", "Sofia Silva")]


def test_rows_say_when_they_were_first_seen(graph_tables, corrected):
    [built] = {one["first_seen"] for table in ("people", "works", "positions") for one in rows(graph_tables, table)}
    later = {one["display_name"] for one in rows(corrected.tables, "people") if one["first_seen"] != built}
    assert later == {"Sofia Silva", "Adaeze N. Okafor"}


def test_the_stored_list_is_linked_to_a_new_nights_people_as_the_command_would(corrected, tmp_path):
    links = {link["external_id"]: link["person_id"] for link in rows(corrected.tables, "person_links")}
    assert links["s"] == who(corrected.tables)["https://example.edu/~silva/index.html", "Sofia Silva"]
    again = shutil.copytree(corrected.tables, tmp_path / "tables")
    assert main(["link", str(again), str(corrected.tables.with_name("known.csv"))]) == 0
    assert content(again) == content(corrected.tables)


@pytest.mark.slow
def test_the_settings_for_a_large_graph_give_the_same_tables_and_are_undone(spark, graph_tables, tmp_path, monkeypatch):
    tables = shutil.copytree(graph_tables, tmp_path / "tables")
    usual = list(map(spark.conf.get, tuning._FOR_MANY_SMALL_ROWS))
    monkeypatch.setattr(tuning, "_MANY_ROWS", 0)
    mark_graph(str(tables), BUILDING)
    assert main(["graph", str(tables)]) == 0
    assert content(tables) == content(graph_tables)
    assert list(map(spark.conf.get, tuning._FOR_MANY_SMALL_ROWS)) == usual


@pytest.mark.slow
def test_sites_and_blocks_that_are_dealt_into_parts_give_the_same_people(graph_tables, tmp_path, monkeypatch):
    tables = shutil.copytree(graph_tables, tmp_path / "tables")
    monkeypatch.setattr(sites, "PAGES_A_PART", 1)
    monkeypatch.setattr(profiles, "PROFILES_AT_ONCE", 4)
    mark_graph(str(tables), BUILDING)
    assert main(["graph", str(tables)]) == 0
    assert who(tables) == who(graph_tables)
    assert content(tables, ["page_owners", "collaborations"]) == content(
        graph_tables, ["page_owners", "collaborations"]
    )


@pytest.mark.slow
def test_new_facts_need_no_html_and_the_graph_no_torch(graph_tables, tmp_path):
    tables = shutil.copytree(graph_tables, tmp_path / "tables")
    DeltaTable(tables / "pages").update({"html": "NULL"})
    DeltaTable(tables / "page_claims").update({"version": "0"})
    DeltaTable(tables / "citations").delete()
    assert main(["extract", str(tables)]) == 0
    blocked = write(tmp_path / "blocked/torch.py", "raise ImportError('no torch here')").parent
    call(BIN / "namerec", "graph", tables, PYTHONPATH=blocked)
    rebuilt = [table for table in table_names() if table != "pages"]
    assert content(tables, rebuilt) == content(graph_tables, rebuilt)
    assert n_commits(tables, "people") > n_commits(graph_tables, "people")


def test_a_redirect_follows_a_second_merge_and_never_starts_from_a_living_id(spark):
    steps = [("a", "b"), ("b", "c"), ("c", "b"), ("x", "gone")]
    redirects = spark.createDataFrame(steps, "old_id string, person_id string")
    expected = spark.createDataFrame([("a", "c"), ("b", "c")], redirects.schema)
    living = spark.createDataFrame([("c",)], "person_id string")
    assert_df_equality(ids.followed(redirects, living), expected, ignore_row_order=True)
