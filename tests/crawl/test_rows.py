import gzip
import json
from datetime import timedelta, timezone

import pyarrow as pa
import pytest
from pyarrow import parquet

from namerec_core.crawl.compression import zstd
from namerec_core.crawl.records import Gone, Skipped
from namerec_core.document.limits import Limits
from namerec_core.document.parsing import parse_page
from tests.support.crawls import day, write

ROWS = [{"url": f"http://example.edu/{number}", "html": f"<p>Page {number}"} for number in range(30)]


def json_lines(rows, line_end="\n"):
    return "".join(json.dumps(row) + line_end for row in rows).encode()


def texts(records):
    return [parse_page(one.body, one.content_type, Limits())[0].text for one in records]


@pytest.mark.parametrize("split_bytes", [10**9, 130])
@pytest.mark.parametrize("name", ["a.parquet", "a.jsonl", "a.jsonl.gz", "a.jsonl.zst", "windows.jsonl", "part-0.json"])
def test_each_row_is_read_once_however_the_file_is_split(read, tmp_path, name, split_bytes):
    if name == "a.parquet":
        parquet.write_table(pa.Table.from_pylist(ROWS), tmp_path / name, row_group_size=4)
    elif name == "a.jsonl.zst":
        write(tmp_path / name, zstd.compress(json_lines(ROWS)))
    elif name == "windows.jsonl":
        write(tmp_path / name, b"\xef\xbb\xbf" + json_lines(ROWS, "\r\n\r\n"))
    else:
        write(tmp_path / name, gzip.compress(json_lines(ROWS)) if name.endswith(".gz") else json_lines(ROWS))
    assert texts(read(tmp_path, split_bytes=split_bytes)) == [f"Page {number}" for number in range(30)]


@pytest.mark.parametrize(
    ("row", "text"),
    [
        ({"URL": "a", "HTML": "<meta charset=latin1><p>José"}, "José"),
        ({"url": "a", "html": "<meta charset=latin1><p>José".encode("latin1")}, "José"),
        ({"url": "a", "html": None, "text": "a <b> c"}, "a <b> c"),
        ({"uri": "a", "content": "<p>Doe"}, "Doe"),
    ],
)
def test_columns_are_found_by_their_usual_names(read, tmp_path, row, text):
    parquet.write_table(pa.Table.from_pylist([row]), tmp_path / "a.parquet")
    assert texts(read(tmp_path)) == [text]


@pytest.mark.parametrize(
    "time",
    [
        *("2025-01-02", "2025-01-02 00:00:00", "2025-01-02T01:00:00+01:00", "Thu, 02 Jan 2025 00:00:00 GMT"),
        *("2025-01-02 00:00:00 UTC", "2025-01-02 00:00:00.000 UTC", "2025-01-02 01:00:00 +0100 CET", "2025/01/02"),
        *("2 Jan 2025", "20250102", "2025010200", "202501020000", "20250102000000000", 1735776000.0),
        *("20250102000000", 1735776000, 1735776000000, day(2).date(), day(2).astimezone(timezone(timedelta(hours=5)))),
    ],
)
def test_fetch_times_are_read_in_any_usual_spelling(read, tmp_path, time):
    parquet.write_table(pa.Table.from_pylist([ROWS[0] | {"fetched_at": time}]), tmp_path / "a.parquet")
    assert [one.fetched_at for one in read(tmp_path)] == [day(2)]


@pytest.mark.parametrize("time", ["2025", 2025, "2025-01", "202501"])
def test_a_year_or_a_month_is_its_first_day(read, tmp_path, time):
    assert [one.fetched_at for one in read(write(tmp_path / "a.jsonl", json_lines([ROWS[0] | {"date": time}])))] == [
        day(1)
    ]


@pytest.mark.parametrize(
    "time",
    ["0001-01-01T00:00:00Z", "0001-01-01T00:00:00+05:00", "0000-00-00", 0, "1970-01-01", "2999-01-01", "9999-12-31"],
)
def test_a_time_that_cannot_be_true_gives_way_to_the_files(read, tmp_path, time):
    [page] = read(write(tmp_path / "a.jsonl", json_lines([ROWS[0] | {"fetched_at": time}]), day(7)))
    assert page.fetched_at == day(7)


def test_a_number_that_is_no_unix_time_is_rejected(read, tmp_path):
    [reject] = read(write(tmp_path / "a.jsonl", json_lines([ROWS[0] | {"fetched_at": 45356}])))
    assert reject.reason == "bad_time"


def test_json_lines_are_known_by_their_columns_wherever_those_stand(read, tmp_path):
    write(tmp_path / "crawl.json", json_lines([{"html": "<p>" + "a" * 5000, "url": "https://example.edu/"}] * 2))
    write(tmp_path / "manifest.json", json_lines([{"url": "https://example.edu/", "name": "A site"}]))
    assert sorted(type(one).__name__ for one in read(tmp_path, split_bytes=1000)) == ["Fetch", "Fetch", "Skipped"]


def test_a_status_column_is_obeyed(read, tmp_path):
    write(tmp_path / "a.jsonl", json_lines([{"url": "a", "status": 410}, ROWS[0] | {"status": "500"}]), day(3))
    assert read(tmp_path) == [Gone("a", day(3)), Skipped("error page", ROWS[0]["url"], None, 28)]


def test_a_bad_line_is_rejected_and_the_rest_are_read(read, tmp_path):
    bad = json_lines([{"html": "a"}, {"url": "a", "page": "a"}, ROWS[0] | {"date": "01/02/2025"}]) + b"{oops\n"
    *rejects, page = read(write(tmp_path / "a.jsonl", bad + json_lines(ROWS[:1])))
    assert [reject.reason for reject in rejects] == ["no_url", "missing_column", "bad_time", "bad_record"]
    assert page.url == ROWS[0]["url"]


def test_a_table_that_cannot_be_used_is_rejected_once(read, tmp_path):
    parquet.write_table(pa.table({"link": ["a"], "html": ["b"]}), tmp_path / "a.parquet")
    write(tmp_path / "b.parquet", (tmp_path / "a.parquet").read_bytes()[:-20])
    write(tmp_path / "c.jsonl.gz", gzip.compress(json_lines(ROWS))[:15])
    assert sorted(one.reason for one in read(tmp_path, split_bytes=100)) == ["damaged_table"] * 2 + ["missing_column"]


def test_a_long_run_of_lines_that_are_no_rows_is_one_reject_and_the_rows_after_it_are_read(read, tmp_path):
    write(tmp_path / "a.jsonl.gz", gzip.compress(json_lines(ROWS[:1]) + b"r\n" * 20_000 + json_lines(ROWS[1:2])))
    first, *rejects, last = read(tmp_path)
    assert texts([first, last]) == ["Page 0", "Page 1"]
    assert [reject.reason for reject in rejects] == ["bad_record"] * 1000 + ["damaged_table"]
