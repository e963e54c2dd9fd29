"""How soon does the report of a large crawl open? The tables are made up, and Chromium reads the file from disk.

    python -m benchmarks.report [--people N] [--keep FOLDER]

A twentieth of the people own a site of two pages, with 30 works of four authors each. Each author is a mention.
Owners have a position and are linked to a list, and a fiftieth of the people have a possible duplicate.
The times run from the start of loading, and are the median of three fresh tabs.
"""

import argparse
import statistics
import sys
import tempfile
import time
from pathlib import Path

import duckdb
from deltalake import write_deltalake
from playwright.sync_api import Browser

from namerec_core import open_tables
from namerec_core.cli.main import main as namerec
from namerec_core.storage.table_format import mark_format, mark_graph
from tests.analysis.report_page import chromium

MAX_SECONDS = 3

_MAKE_UP = """
CREATE MACRO id(kind, n) AS md5(kind || n);
CREATE MACRO person(n) AS id('person', n)[:20];
CREATE MACRO one_of(n, seed) AS (hash(seed) % n)::BIGINT;
CREATE MACRO syllable(seed) AS
    'bdfghjklmnprstvwz'[one_of(17, seed || 'a') + 1] || 'aeiouéö'[one_of(7, seed || 'b') + 1];
CREATE MACRO word(seed) AS upper(syllable(seed || 1)[1]) || 'a' || syllable(seed || 2) || syllable(seed || 3);
CREATE MACRO name_of(n) AS word('first' || n % 4000) || ' ' || word('last' || n);
CREATE MACRO site_of(n) AS 'example.edu/~' || lower(word('last' || n)) || n;
CREATE MACRO place_of(n) AS 'University of ' || word('place' || n % 500);
CREATE MACRO n_people() AS getvariable('n_people');
CREATE MACRO n_sites() AS n_people() // 20;

CREATE TEMP TABLE papers AS
SELECT n, n // 30 AS site, n % 30 * 200 AS start_char,
       array_to_string([word('topic' || one_of(5000, n || ' ' || i)) FOR i IN range(9)], ' ') AS title,
       [n // 30] || [(n_sites() + n // 30 * 19 + (n * 3 + i) % 25) % n_people() FOR i IN range(3)] AS authors,
       rpad(array_to_string([name_of(one) FOR one IN authors], ', ') || '. ' || title, 199, ' ') AS citation
FROM range(30 * n_sites()) AS _(n);
CREATE TEMP TABLE bylines AS SELECT *, unnest(authors) AS author, unnest(range(4)) AS place FROM papers;

CREATE TABLE pages AS
SELECT id('list', site) AS doc_id, 'https://' || site_of(site) || '/papers.html' AS url, 'Papers' AS title,
       string_agg(citation, chr(10) ORDER BY n) AS text FROM papers GROUP BY site
UNION ALL SELECT id('front', n), 'https://' || site_of(n) || '/', name_of(n), 'I am Professor at ' || place_of(n)
FROM range(n_sites()) AS _(n);
CREATE TABLE page_owners AS
SELECT id(page, n) AS doc_id, site_of(n) AS site, 'personal' AS kind, person(n) AS person_id
FROM range(n_sites()) AS _(n), (VALUES ('list'), ('front')) AS kinds(page);
CREATE TABLE extractions AS
SELECT doc_id, 'ok' AS status, NULL::VARCHAR AS fallback_reason, 60 AS n_mentions FROM pages;
CREATE TABLE mentions AS
SELECT id('mention', n * 4 + place) AS mention_id, 'https://' || site_of(site) || '/papers.html' AS url,
       start_char + 15 * place AS start_char, name_of(author) AS text, citation[:130] AS context,
       'Begin_First_Full End_Last_Full' AS form, 1 - one_of(100, n) / 1000 AS confidence FROM bylines;
CREATE TABLE person_mentions AS
SELECT id('mention', n * 4 + place) AS mention_id, person(author) AS person_id, 'shared_work' AS reason,
       title AS evidence, 0.98::DOUBLE AS score FROM bylines;
CREATE TABLE works AS
SELECT id('work', n) AS work_id, title, 1995 + n % 30 AS year, '10.1000/' || n AS doi, 4 AS n_authors,
       false AS authors_truncated, 'Journal of ' || word('venue' || n % 900) AS venue, 'article' AS kind,
       [{doc_id: id('list', site), start_char: start_char, end_char: start_char + 199}] AS citations FROM papers;
CREATE TABLE authorships AS
SELECT id('work', n) AS work_id, person(author) AS person_id, 'author' AS role, place + 1 AS position FROM bylines;
CREATE TABLE collaborations AS
SELECT a.person_id AS person_a, b.person_id AS person_b, count(*) AS n_works, count(*) / 3 AS weight
FROM authorships AS a JOIN authorships AS b USING (work_id) WHERE a.person_id < b.person_id GROUP BY ALL;
CREATE TABLE people AS
SELECT person(n) AS person_id, name_of(n) AS display_name, [name_of(n), word('last' || n) || ', A.'] AS variants,
       if(n < n_sites(), 'https://' || site_of(n) || '/', NULL) AS homepage_url, NULL::VARCHAR AS orcid,
       count(author) AS n_mentions, count(DISTINCT site) AS n_pages, count(author) AS n_works,
       if(n % 3 = 0, [place_of(n)], []) AS affiliations, if(n < n_sites(), [site_of(n)], []) AS sites
FROM range(n_people()) AS _(n) LEFT JOIN (SELECT author, site FROM bylines) ON author = n GROUP BY n;
CREATE TABLE career_facts AS
SELECT id('fact', n) AS fact_id, id('front', n) AS doc_id, 5 AS start_char, 39 AS end_char
FROM range(n_sites()) AS _(n);
CREATE TABLE positions AS
SELECT person(n) AS person_id, 'professor' AS role, place_of(n) AS organisation, [id('fact', n)] AS fact_ids
FROM range(n_sites()) AS _(n);
CREATE TABLE person_links AS
SELECT person(n) AS person_id, 'S' || n AS external_id, 0.99::DOUBLE AS score, 'homepage' AS evidence,
       NULL::VARCHAR[] AS candidates FROM range(n_sites()) AS _(n);
CREATE TABLE possible_duplicates AS
SELECT person(n) AS person_a, person(n + 1) AS person_b, one_of(60, n) / 100 + 0.2 AS score, 'rare_name' AS evidence
FROM range(0, n_people() - 1, 50) AS _(n);
CREATE TABLE changes AS
SELECT 'run' AS run_id, now() AS changed_at, 'person' AS subject, 'came' AS change, person_id AS id,
       display_name AS description FROM people;
CREATE TABLE runs (
    run_id TEXT, stage TEXT, status TEXT, started_at TIMESTAMPTZ, finished_at TIMESTAMPTZ, model TEXT, pages_seen INT,
    pages_processed INT, pages_unchanged INT, pages_rejected INT, pages_fallback INT);
CREATE TABLE rejects (source TEXT, url TEXT, reason TEXT, detail TEXT, "offset" BIGINT);
CREATE TABLE corrections (relation TEXT, url_a TEXT, name_a TEXT, url_b TEXT, name_b TEXT);
CREATE TABLE person_redirects (old_id TEXT, person_id TEXT);
"""


def make_up_tables(folder: Path, n_people: int) -> None:
    """With just the columns that the report reads."""
    with duckdb.connect() as database:
        database.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
        database.execute("SET VARIABLE n_people = ?", [n_people])
        database.execute(_MAKE_UP)
        for (table,) in database.sql("SELECT table_name FROM duckdb_tables() WHERE NOT temporary").fetchall():
            write_deltalake(folder / table, database.table(table).to_arrow_table(), mode="overwrite")
    mark_format(str(folder))
    mark_graph(str(folder), "made up")


def seconds_until(browser: Browser, file: Path, name: str) -> tuple[float, float, float]:
    """The overview shows, a search has found that person, and their page shows."""
    with browser.new_context(offline=True) as context:
        page, started = context.new_page(), time.perf_counter()
        page.goto(file.as_uri())
        page.wait_for_selector(".totals")
        opened = time.perf_counter()
        page.fill("#search", name)
        link = page.wait_for_selector(f'td a.person:text-is("{name}")')
        found = time.perf_counter()
        assert link
        link.click()
        page.wait_for_selector(f'h1:text-is("{name}")')
        return opened - started, found - started, time.perf_counter() - started


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--people", type=int, default=100_000, metavar="N")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="for the tables and the report")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (arguments.keep or Path(scratch)).absolute()
        tables, file = folder / "tables", folder / "report.html"
        make_up_tables(tables, arguments.people)
        started = time.perf_counter()
        if status := namerec(["report", str(tables), "--out", str(file)]):
            return status
        print(f"written in {time.perf_counter() - started:.0f} s, {file.stat().st_size / 1e6:.0f} MB")
        with open_tables(tables) as opened:
            [(name,)] = opened.sql(
                "SELECT display_name FROM people ORDER BY n_works, person_id DESC LIMIT 1"
            ).fetchall()
        with chromium() as browser:
            times = [seconds_until(browser, file, name) for _ in range(3)]
    overview, found, shown = map(statistics.median, zip(*times, strict=True))
    print(f"overview at {overview:.1f} s (at most {MAX_SECONDS}), a person found at {found:.1f}, shown at {shown:.1f}")
    return int(overview > MAX_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
