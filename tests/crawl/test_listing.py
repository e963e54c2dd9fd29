import gzip
import os
import re
import tempfile
from datetime import UTC, datetime
from pathlib import Path

import pytest

from namerec_core.crawl.file_urls import FileUrls
from namerec_core.crawl.records import Fetch, Skipped
from namerec_core.document.urls import doc_id
from namerec_core.errors import UsageError
from tests.support.crawls import day, write

HTML = "<html><p>Jane Doe"


def urls(records):
    return sorted(record.url for record in records if isinstance(record, Fetch))


@pytest.mark.parametrize(
    ("path", "url"),
    [
        ("www.example.edu/~doe/index.html", "https://www.example.edu/~doe/index.html"),
        ("example.edu:8080/people.php?id=[3]", "https://example.edu:8080/people.php?id=[3]"),
        ("httrack/www.example.ac.uk_8080/_staff", "https://www.example.ac.uk:8080/_staff"),
        ("example.org/.hidden/a b#1.html", "https://example.org/.hidden/a%20b%231.html"),
        ("doe.group/index.html", "https://doe.group/index.html"),
        ("crawl.backup/index.html", "crawl.backup/index.html"),
        ("people/wei.li/index.html", "people/wei.li/index.html"),
        ("NOTES.TXT", "NOTES.TXT"),
        (os.fsdecode(b"caf\xe9.html"), "caf\\xe9.html"),
    ],
)
def test_a_file_gets_its_url_from_the_mirror_layout_or_its_path(read, tmp_path, path, url):
    write(tmp_path / path, HTML, day(2))
    assert [(record.url, record.fetched_at) for record in read(tmp_path)] == [(url, day(2))]


def test_a_gzipped_page_is_the_same_page(read, tmp_path):
    write(tmp_path / "a.html.gz", gzip.compress(HTML.encode()))
    assert [(r.url, r.body) for r in read(tmp_path, urls=FileUrls("http://x.edu/"))] == [
        ("http://x.edu/a.html", HTML.encode())
    ]


def test_two_plain_folders_hold_different_pages_in_one_run_or_in_two(read, tmp_path):
    physics, chemistry = (write(tmp_path / name / "a.html", HTML).parent for name in ("physics", "chemistry"))
    assert urls(read(physics)) == urls(read(physics / "a.html")) == ["a.html"]
    assert urls(read(physics, chemistry)) == ["chemistry/a.html", "physics/a.html"]
    after_physics = FileUrls(known={str(physics): ""})
    [url] = urls(read(chemistry, urls=after_physics))
    assert re.fullmatch(r"chemistry-\w{6}/a\.html", url)
    assert "a.html" in urls(read(tmp_path, urls=after_physics))


def test_a_base_url_says_that_two_folders_hold_one_site(read, tmp_path):
    monday, tuesday = (write(tmp_path / name / "a.html", HTML).parent for name in ("monday", "tuesday"))
    site = FileUrls("https://example.edu", known={str(monday): ""})
    assert urls(read(monday, urls=site)) == urls(read(tuesday, urls=site)) == ["https://example.edu/a.html"]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("*.html", ["a.html"]),
        ("*/*.html", ["[x]/d.html", "b/b.html"]),
        ("**/c/*.html", ["b/c/c.html"]),
        ("b*", ["b/b.html", "b/c/c.html"]),
        ("[x]", ["d.html"]),
    ],
)
def test_globs_match_as_in_a_shell_unless_the_name_exists(read, tmp_path, pattern, expected):
    for path in ("a.html", "b/b.html", "b/c/c.html", "[x]/d.html"):
        write(tmp_path / path, HTML)
    assert urls(read(tmp_path / pattern)) == expected


def test_other_files_are_counted_and_the_tables_are_left_alone(read, tmp_path):
    for name in ("a.css", "robots.txt", "._a.html", "hts-cache/new.txt", "tables/pages/a.html"):
        write(tmp_path / name, HTML)
    write(tmp_path / "photo", b"\xff\xd8\xff")
    os.mkfifo(tmp_path / "pipe")
    write(tmp_path / "download", "%PDF-1.7")
    assert set(read(tmp_path, exclude=tmp_path / "tables")) == {
        Skipped("style sheet", "a.css", "text/css"),
        Skipped("other file", "robots.txt", "text/plain"),
        Skipped("other file", "._a.html", "text/html"),
        Skipped("other file", "photo"),
        Skipped("other file", "pipe"),
        Skipped("PDF", "download", "application/pdf"),
    }


def test_a_folder_that_cannot_be_opened_is_a_loss_of_unknown_size(read):
    with tempfile.TemporaryDirectory() as crawl:  # pytest's own folders are closed to other users
        write(Path(crawl, "d3.js/a.html"), HTML).parent.chmod(0)
        Path(crawl).chmod(0o755)
        user = os.geteuid()
        os.seteuid(user or 65534)  # root may open anything
        try:
            [lost] = read(crawl)
        finally:
            os.seteuid(user)
    assert (lost.reason, lost.offset) == ("cannot_open", None)


@pytest.mark.parametrize("name", ["a.warc.xz", "a.warc.bz2", "a.jsonl.lz4", "a.warc.zip"])
def test_an_archive_that_is_packed_in_an_unknown_way_is_a_loss_of_unknown_size(read, tmp_path, name):
    [lost] = read(write(tmp_path / name, b"\xfd7zXZ\0"))
    assert (lost.reason, lost.offset) == ("unknown_format", None)


def test_a_file_from_the_future_is_as_new_as_now(read, tmp_path):
    [page] = read(write(tmp_path / "a.html", HTML, day(1).replace(year=2200)))
    assert day(1) < page.fetched_at <= datetime.now(UTC)


def test_links_are_followed_but_not_in_circles_and_a_broken_one_is_rejected(read, tmp_path):
    write(tmp_path / "a/a.html", HTML)
    (tmp_path / "a/up").symlink_to(tmp_path)
    (tmp_path / "b").symlink_to(tmp_path / "a")
    (tmp_path / "broken.html").symlink_to(tmp_path / "nowhere")
    (tmp_path / "self.html").symlink_to(tmp_path / "self.html")
    records = read(tmp_path)
    assert urls(records) == ["a/a.html", "b/a.html"]
    assert [record.reason for record in records if not isinstance(record, Fetch)] == ["cannot_open"] * 2


def test_a_missing_input_is_named(read, tmp_path):
    with pytest.raises(UsageError, match="nowhere: no such file or folder"):
        read(tmp_path / "nowhere")


def test_spellings_of_one_address_share_an_id_that_never_changes():
    same = ["http://Example.edu:80/~doe/", "https://example.edu/%7Edoe/index.html#top"]
    others = ["http://example.edu/~Doe/", "http://example.edu:81/~doe/", "http://example.edu/~doe/?a", "http://[oops"]
    assert set(map(doc_id, same)) == {"eff4aed849408a530afe01dcbf9badc3"}
    assert len(set(map(doc_id, same + others))) == 1 + len(others)
