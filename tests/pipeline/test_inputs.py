"""What a scheduler hears of inputs that gave nothing, and what becomes of two plain folders."""

import io
from contextlib import redirect_stderr, redirect_stdout
from types import SimpleNamespace

import pytest

from namerec_core.cli.main import main
from tests.support.crawls import write
from tests.support.tables import rows

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def nights(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    physics, chemistry, tables = folder / "physics", folder / "chemistry", folder / "tables"

    def ingest(*inputs):
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
            status = main(["ingest", *map(str, inputs), "--out", str(tables)])
        pages = {page["url"]: page["text"] for page in rows(tables, "pages")}
        return SimpleNamespace(status=status, out=out.getvalue(), err=err.getvalue(), pages=pages)

    write(tables / "notes.txt", "My own")
    for number in range(10):
        write(physics / f"{number or 'index'}.html", "Physics" if number < 9 else "")
        write(physics / f"{number}.pdf", "%PDF-1.7")
    first = ingest(physics)
    write(chemistry / "index.html", "Chemistry")
    second = ingest(chemistry)
    (folder / "empty").mkdir()
    with_empty = ingest(physics, chemistry, folder / "empty")
    write(physics / "tonight.tar.gz", b"\x1f\x8b")
    write(physics / "tonight.warc.xz", b"\xfd7zXZ")
    return SimpleNamespace(tables=tables, first=first, second=second, with_empty=with_empty, packed=ingest(physics))


def test_one_bad_page_among_ten_is_no_alarm_and_the_summary_says_what_was_skipped(nights):
    assert nights.first.status == 0
    assert "1 rejected; 0 removed; skipped 10 PDFs\n" in nights.first.out
    assert (nights.tables / "notes.txt").read_text() == "My own"


def test_a_second_plain_folder_keeps_its_own_pages_however_the_two_are_given(nights):
    [(url, text)] = nights.second.pages.items() - nights.first.pages.items()
    assert (nights.second.pages["index.html"], text) == ("Physics", "Chemistry")
    assert url.startswith("chemistry-")
    assert nights.with_empty.pages == nights.second.pages


def test_an_empty_input_beside_good_ones_is_an_alarm(nights):
    assert nights.with_empty.status == 3
    assert "empty: this input is empty" in nights.with_empty.err


def test_a_night_of_archives_that_cannot_be_read_is_an_alarm(nights):
    assert nights.packed.status == 3
    assert "tonight.tar.gz: is packed" in nights.packed.err
    assert "tonight.warc.xz: only gzip and zstd are read" in nights.packed.err
