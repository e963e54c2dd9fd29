"""The report, as headless Chromium shows it."""

import csv
import shutil
from contextlib import ExitStack
from datetime import UTC, datetime

import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake

from namerec_core.cli.main import main
from namerec_core.corrections.files import read_corrections
from namerec_core.storage.schemas import table_names
from namerec_core.storage.table_format import GRAPH_FILE
from tests.analysis.report_page import open_report
from tests.support.graph_crawl import FORMULA, NOVAK, OKAFOR, PAPER, STAFF, WANG
from tests.support.tables import rows

pytestmark = pytest.mark.slow

MARKUP = "\"'></script></text></svg><script>document.title='run'</script><img src=x.png>"
PARTS = ["Sites", "People", "Works", "Duplicates", "Links", "Changes", "Not read", "Names", "Runs", "Corrections"]
COLUMNS = ["relation", "url_a", "name_a", "url_b", "name_b", "id_a", "id_b", "value"]
ADAEZE, PETER, ANA = "Adaeze Okafor", "Peter Novak", "Ana García López"


def overwrite(tables, table, new_rows):
    schema = pa.schema(DeltaTable(tables / table).schema().to_arrow())
    write_deltalake(tables / table, pa.Table.from_pylist(new_rows, schema), mode="overwrite")


def ids_of(tables):
    """Of namesakes, the one with most works."""
    people = sorted(rows(tables, "people"), key=lambda person: person["n_works"])
    works = {work["title"].casefold(): work["work_id"] for work in rows(tables, "works")}
    return {person["display_name"]: person["person_id"] for person in people} | works


def lines_of(path, *columns):
    with path.open(encoding="utf-8-sig", newline="") as file:
        reader = csv.DictReader(file)
        assert reader.fieldnames == COLUMNS
        return [tuple(line[column] for column in ("relation", *columns)) for line in reader]


@pytest.fixture
def tables(graph_tables, tmp_path):
    """With open questions, which so small a crawl does not raise by itself."""
    tables = shutil.copytree(graph_tables, tmp_path / "the tables")
    ids = ids_of(tables)
    pairs = [(PETER, "Wei Wang", 0.5), ("A. Abel", "B. Abel", 0.3)]
    duplicates = [{"person_a": ids[a], "person_b": ids[b], "score": p, "evidence": "rare_name"} for a, b, p in pairs]
    overwrite(tables, "possible_duplicates", duplicates)
    links = [
        {"external_id": "S1", "person_id": ids[ADAEZE], "score": 0.99, "evidence": "orcid"},
        {"external_id": "=S2", "score": 0.4, "evidence": "ambiguous", "candidates": [ids["A. Abel"], ids["A. Bell"]]},
        {"external_id": "S3", "score": 0.0, "evidence": "not found"},
    ]
    overwrite(tables, "person_links", links)
    return tables


@pytest.fixture
def show(browser, tmp_path):
    with ExitStack() as stack:
        yield lambda tables, *flags: stack.enter_context(open_report(tables, tmp_path, browser, flags))


def test_the_overview_and_the_lists_show_what_the_tables_hold(show, tables):
    report, mentions = show(tables), rows(tables, "mentions")
    n_rows = [len(rows(tables, name)) for name in ("mentions", "people", "works", "collaborations")]
    assert report.texts(".totals strong") == ["5", "4", *map(str, n_rows)]
    assert report.texts(".concerns .figure")[:2] == ["2", "1"]
    assert report.texts(".concerns strong")[:2] == ["possible duplicates", "unsure link"]
    assert report.texts("#top-people a")[0] == ADAEZE
    assert (len(report.texts("#groups circle")), len(report.texts("#groups path"))) == (4, 4)
    assert report.texts(".left-out") == []

    report.go("Sites")
    site = report.text("tr:has-text('~okafor')").split()
    assert " ".join(site) == f"example.edu/~okafor {ADAEZE} University of Aston 2 3"
    report.go("Runs")
    assert report.texts("td .badge") == 3 * ["succeeded"]
    report.go("Names")
    assert sum(map(int, report.texts("#confidence .n"))) == len(mentions)
    least_sure = min(mentions, key=lambda mention: (mention["confidence"], mention["mention_id"]))
    assert report.texts("#unsure mark")[0] == least_sure["text"]


def test_a_person_is_found_sorted_and_shown_with_the_evidence(show, tables):
    report = show(tables)
    assert report.search("LOPEZ, garcia") == [ANA]
    assert report.search("aston")[0] == report.search("s1")[0] == ADAEZE
    assert report.search("nobody at all") == []
    assert len(report.search("abel")) == 10
    report.press("Name")
    report.press("Name")
    assert report.texts("td a.person") == [f"{letter}. Abel" for letter in "KJHGFEDCBA"]

    page = report.open_person(ADAEZE)
    assert all(part in page for part in ("Okafor, A.", "0000-0002-1825-0097", "S1", PAPER, "edited by M. Keller"))
    assert sorted(report.page.locator("#coauthors a title").all_text_contents()) == [
        ADAEZE,
        f"{PETER}: 2 works together",
        "Wei Wang: 1 work together",
    ]
    assert f"A work in common: {PAPER}" in report.text("#mentions")

    position = rows(tables, "positions")[0]
    fact = next(one for one in rows(tables, "career_facts") if one["fact_id"] in position["fact_ids"])
    source = next(one for one in rows(tables, "pages") if one["doc_id"] == fact["doc_id"])
    report.search(position["person_id"])
    report.page.keyboard.press("Enter")
    report.page.wait_for_selector("#positions")
    assert source["text"][fact["start_char"] : fact["end_char"]].split() in map(str.split, report.texts(".fact mark"))
    assert report.page.locator(f".fact a[href^='{source['url']}#:~:text=']").count() > 0


def test_keys_addresses_and_the_back_button_work_at_phone_width(show, tables):
    report = show(tables)
    report.page.set_viewport_size({"width": 360, "height": 700})
    report.page.keyboard.type("/novak\n")
    report.page.wait_for_url(f"**#person/{ids_of(tables)[PETER]}")
    report.page.reload()
    assert report.text("h1") == PETER
    report.page.go_back()
    assert (report.texts("td a.person"), report.page.input_value("#search")) == ([PETER], "novak")
    report.page.go_back()
    assert report.text("h1") == "Overview"
    for part in [*PARTS, ADAEZE]:
        (report.go if part in PARTS else report.open_person)(part)
        assert report.page.evaluate("document.documentElement.scrollWidth") <= 360, part


def test_each_kind_of_click_becomes_its_line(show, tables):
    report, ids = show(tables), ids_of(tables)
    report.accept_duplicate(PETER, "Wei Wang")
    report.reject_duplicate("A. Abel", "B. Abel")
    report.merge("C. Cole", "D. Cole")
    report.press("Not a person")
    report.go("Links")
    report.press("Wrong", ".candidate", ADAEZE)
    report.press("Right", ".candidate", "A. Bell")
    report.go("Works")
    report.press("Not a work", ".work", "survey")
    report.press("Correct…", ".work", "SUM(A1)")
    report.page.get_by_label("Title").fill('-1, or "minus one"')
    report.page.get_by_label("Year").fill("1999")
    report.press("Apply")
    assert report.texts(".corrected") == ["1999", '-1, or "minus one"']
    report.go("Sites")
    report.page.get_by_role("link", name="example.edu/~wang").click()
    report.press("Set the owner…")
    report.pick(ANA)
    report.press("Same site as…")
    report.pick("example.edu/~novak")
    report.open_person(ADAEZE)
    report.press("Someone else", ".mention", "staff.html")
    position = rows(tables, "positions")[0]
    report.page.goto(f"{report.page.url.partition('#')[0]}#person/{position['person_id']}")
    report.text()
    report.press("Wrong", "#positions")

    [mention] = [one for one in rows(tables, "mentions") if one["url"] == STAFF and "Okafor" in one["text"]]
    table_paper, survey = ids[FORMULA.casefold()], ids["a survey of everything in the sky"]
    assert report.n_choices == 13
    saved = report.save()
    assert lines_of(saved, "id_a", "id_b", "url_a", "url_b", "value") == [
        ("same", ids[PETER], ids["Wei Wang"], "", "", ""),
        ("different", ids["A. Abel"], ids["B. Abel"], "", "", ""),
        ("same", ids["C. Cole"], ids["D. Cole"], "", "", ""),
        ("not_a_person", ids["C. Cole"], "", "", "", ""),
        ("wrong_link", ids[ADAEZE], "S1", "", "", ""),
        ("right_link", ids["A. Bell"], "'=S2", "", "", ""),
        ("not_a_work", survey, "", "", "", ""),
        ("title", table_paper, "", "", "", '\'-1, or "minus one"'),
        ("year", table_paper, "", "", "", "1999"),
        ("owner", "", ids[ANA], WANG, "", ""),
        ("same_site", "", "", WANG, NOVAK, ""),
        ("different", mention["mention_id"], ids[ADAEZE], "", "", ""),
        *(("wrong_fact", fact_id, "", "", "", "") for fact_id in position["fact_ids"]),
    ]
    assert ("title", f"'{FORMULA}") in lines_of(saved, "name_a")
    assert [line.value for line in read_corrections(saved) if line.value] == ['-1, or "minus one"', "1999"]
    assert f"namerec graph '{tables}' --corrections corrections.csv" in report.saved_message


def test_choices_replace_each_other_can_be_undone_and_outlive_a_reload(show, tables):
    report = show(tables)
    report.accept_duplicate(PETER, "Wei Wang")
    report.reject_duplicate(PETER, "Wei Wang")
    report.go("Links")
    report.press("Right", ".candidate", "A. Abel")
    report.press("Right", ".candidate", "A. Bell")
    assert lines_of(report.save(), "name_a") == [("different", PETER), ("right_link", "A. Bell")]
    report.press("Undo")
    report.page.reload()
    assert report.n_choices == 2
    assert report.texts(".candidate:has([aria-pressed=true]) .person") == ["A. Abel"]
    report.press("Right", ".candidate", "A. Abel")
    assert lines_of(report.save()) == [("different",)]
    report.reject_duplicate(PETER, "Wei Wang")
    assert report.n_choices == 0


def test_choices_that_contradict_each_other_are_named_and_not_saved(show, tables):
    report = show(tables)
    report.reject_duplicate("A. Abel", "B. Abel")
    report.merge("C. Abel", "A. Abel")
    report.merge("C. Abel", "B. Abel")
    report.press("Save corrections")
    assert report.text("dialog h2") == "Not saved"
    assert report.texts("dialog li") == ["A. Abel is someone other than B. Abel"]


def test_the_file_keeps_the_stored_corrections_that_no_choice_replaces(show, tables):
    ids = ids_of(tables)
    by_spelling = {"relation": "different", "url_a": WANG, "name_a": "Wei Wang", "url_b": STAFF, "name_b": "Wei Wang"}
    stored = [
        by_spelling,
        {"relation": "different", "id_a": "retired", "id_b": ids[PETER]},
        {"relation": "owner", "url_a": OKAFOR.replace("index", "publications"), "id_b": ids[PETER]},
        {"relation": "not_a_person", "id_a": "gone", "name_a": "Monte Carlo"},
    ]
    overwrite(tables, "corrections", stored)
    overwrite(tables, "person_redirects", [{"old_id": "retired", "person_id": ids["Wei Wang"]}])
    report = show(tables)
    assert report.n_choices == 0
    assert lines_of(report.save(), *COLUMNS[1:]) == [tuple(line.get(name, "") for name in COLUMNS) for line in stored]

    report.accept_duplicate(PETER, "Wei Wang")
    report.go("Sites")
    report.page.get_by_role("link", name="example.edu/~okafor").click()
    report.press("Set the owner…")
    report.press("Nobody owns it")
    report.go("Corrections")
    report.press("Remove", "li", "Monte Carlo")
    assert report.n_choices == 3
    saved = report.save()
    expected = [("different", WANG, ""), ("same", "", ids["Wei Wang"]), ("owner", OKAFOR, "")]
    assert lines_of(saved, "url_a", "id_b") == expected

    overwrite(tables, "corrections", [dict(zip(COLUMNS, line, strict=True)) for line in lines_of(saved, *COLUMNS[1:])])
    assert main(["report", str(tables), "--out", str(saved.with_name("report.html"))]) == 0
    report.page.reload()
    assert report.n_choices == 0
    assert lines_of(report.save(), "url_a", "id_b") == expected


def test_only_the_latest_changes_are_shown(show, tables):
    ids = ids_of(tables)

    def change(day, subject, change, of, **more):
        when = {"run_id": f"9{day}", "changed_at": datetime(2030, 1, day, tzinfo=UTC)}
        return when | {"subject": subject, "change": change, "id": ids.get(of, "old"), "description": of} | more

    merged = change(2, "person", "merged", "P. Nowak", other_id=ids[PETER])
    overwrite(tables, "changes", [change(1, "person", "came", ADAEZE), change(2, "person", "came", ANA), merged])
    report = show(tables)
    assert report.texts("#changes .chips a") == ["1 person came", "1 person merged"]
    assert "2030-01-02" in report.go("Changes")
    assert report.texts("td:first-child") == [f"P. Nowak into {PETER}", ANA]


def test_what_is_left_out_is_said_and_everyone_is_still_found(show, tables):
    report, n_people = show(tables, "--full-pages", "1"), len(rows(tables, "people"))
    assert f"1 of {n_people} people have a full page" in report.text(".left-out")
    assert "3 of 4 works are here" in report.text(".left-out")
    assert "Part of this crawl is left out" in report.open_person("K. Ford")
    report.accept_duplicate("A. Abel", "B. Abel")
    assert report.n_choices == 1


def test_crawled_text_stays_text_and_only_web_addresses_become_links(show, tables):
    script = f"javascript:alert(1)//{MARKUP}"
    for table, changed in {
        "pages": {"url": script, "title": MARKUP},
        "mentions": {"url": script, "text": MARKUP, "context": MARKUP},
        "people": {"display_name": MARKUP, "homepage_url": script, "affiliations": [MARKUP], "variants": [MARKUP]},
        "works": {"title": MARKUP, "venue": MARKUP},
        "page_owners": {"site": MARKUP},
        "page_claims": {"has_missed_works": True},
        "person_links": {"external_id": MARKUP},
    }.items():
        overwrite(tables, table, [row | changed for row in rows(tables, table)])
    overwrite(tables, "rejects", [{"url": script, "source": "a", "detail": MARKUP, "reason": "not_text"}])
    overwrite(tables, "skipped", [{"url": "https://example.edu/cv.pdf", "source": MARKUP, "kind": "PDF"}])
    went = {"run_id": "1", "changed_at": datetime.now(UTC), "subject": "work", "change": "went"}
    overwrite(tables, "changes", [went | {"description": MARKUP}])
    overwrite(tables, "corrections", [{"relation": "same", "url_a": script, "name_a": MARKUP}])
    first, *others = rows(tables, "extractions")
    overwrite(tables, "extractions", [first | {"status": "fallback", "fallback_reason": "too_long"}, *others])

    report = show(tables)

    def check():
        assert MARKUP in report.text()
        assert report.page.locator("img, main script, a:not([href^='#'], [href^='https://'])").count() == 0

    check()
    concerns = " ".join(report.text("#concerns").split())
    assert all(part in concerns for part in ("1 input was rejected", "1 site with missed works", "1 PDF was skipped"))
    assert "20.0% of the pages in place of the chosen model: 1 too_long" in concerns
    for part in [part for part in PARTS if part != "Runs"]:
        report.go(part)
        check()
        if part in ("Sites", "People"):
            report.page.locator("td a").first.click()
            check()


def test_released_tables_are_shown_whole(show, released):
    report = show(released / "tables")
    assert all("cannot be shown" not in report.go(part) for part in PARTS)
    assert PAPER in report.open_person("Adaeze N. Okafor")
    assert "binary data" in report.go("Not read")
    report.press("Save corrections")
    assert f"{len(rows(released / 'tables', 'corrections'))} stored line" in report.text("dialog")


def test_tables_without_a_graph_say_so(show, tables):
    (tables / GRAPH_FILE).unlink()
    for table in set(table_names()) - {"pages", "mentions", "extractions", "runs"}:
        overwrite(tables, table, [])
    report = show(tables)
    assert "no finished graph" in report.text()
    assert all("cannot be shown" not in report.go(part) for part in PARTS)
    assert report.search("okafor") == []
