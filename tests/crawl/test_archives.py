import gzip
import zlib
from random import Random

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from namerec_core.crawl.records import Fetch, Gone, Rejected, Skipped
from tests.support.crawls import day, gzip_each, http, record, response, write

BODIES = [f"<p>{Random(number).randbytes(150).hex()}</p>".encode() for number in range(12)]
URLS = [f"http://example.edu/{number}" for number in range(12)]
RECORDS = [response(url, body) for url, body in zip(URLS, BODIES, strict=True)]
PACKINGS = {
    "plain": b"".join,
    "gzip by record": gzip_each,
    "gzip as a whole": lambda records: gzip.compress(b"".join(records), mtime=0),
    "gzip in blocks": lambda records: gzip_each(
        b"".join(records)[i : i + 700] for i in range(0, len(b"".join(records)), 700)
    ),
}
packings = pytest.mark.parametrize("pack", PACKINGS.values(), ids=PACKINGS)


def bodies(records):
    return [one.body for one in records if isinstance(one, Fetch)]


def reasons(records):
    return [one.reason for one in records if isinstance(one, Rejected)]


@packings
@pytest.mark.parametrize("split_bytes", [10**9, 1000, 97])
def test_each_record_is_read_once_however_the_file_is_split(read, tmp_path, pack, split_bytes):
    records = read(write(tmp_path / "a.warc", pack(RECORDS)), split_bytes=split_bytes)
    assert [(one.url, one.body, one.fetched_at) for one in records] == [
        (*pair, day(1)) for pair in zip(URLS, BODIES, strict=True)
    ]


@packings
@pytest.mark.parametrize("between", [b"\n", b""])
def test_arc_files_are_read(read, tmp_path, pack, between):
    def arc(url, block):
        return f"{url} 127.0.0.1 20250101000000 text/html {len(block)}\n".encode() + block + between

    records = [arc("filedesc://a.arc", b"1 0 Tests\nURL IP Date Type Length\n"), *map(arc, URLS, map(http, BODIES))]
    found = read(write(tmp_path / "a.arc", pack(records)), split_bytes=500)
    assert (bodies(found), reasons(found)) == (BODIES, [])


def test_records_that_are_no_pages_are_counted_not_rejected(read, tmp_path):
    url = URLS[0]
    records = [
        record("warcinfo", "", b"software: test"),
        record("request", url, b"GET / HTTP/1.1\r\n\r\n"),
        record("revisit", url, b""),
        response(url, "", status=301),
        response(url, "<p>Sorry", status=500),
        response(url, b"\x89PNG", headers="Content-Type: image/png"),
        response("http://example.edu/robots.txt", "Disallow:", headers="Content-Type: text/plain"),
        response(url, "<p>Not found", status=404),
        record("conversion", url, b"Jane Doe", content_type="text/plain"),
    ]
    found = read(write(tmp_path / "no-suffix", b"".join(records)))
    assert found[:-1] == [Skipped()] * 7 + [Gone(url, day(1))]
    assert (found[-1].body, found[-1].content_type) == (b"Jane Doe", "text/plain")


def chunked(body):
    return b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in (body[:9], body[9:], b""))


@pytest.mark.parametrize(
    ("headers", "encode"),
    [
        ("Transfer-Encoding: chunked", chunked),
        ("Content-Encoding: gzip", gzip.compress),
        ("Content-Encoding: deflate", zlib.compress),
        ("Content-Encoding: br", lambda body: pa.compress(body, "brotli", asbytes=True)),
        ("content-encoding: GZIP\r\ntransfer-encoding: Chunked", lambda body: chunked(gzip.compress(body))),
        ("Content-Encoding: gzip\r\nTransfer-Encoding: chunked", bytes),
    ],
)
def test_bodies_are_decoded(read, tmp_path, headers, encode):
    archive = response(URLS[0], encode(BODIES[0]), headers=f"Content-Type: text/html\r\n{headers}")
    assert bodies(read(write(tmp_path / "a.warc", archive))) == BODIES[:1]


@pytest.mark.parametrize(("header", "codec"), [("gzip", "gzip"), ("br", "brotli")])
def test_a_bomb_is_inflated_no_further_than_the_limit(read, tmp_path, header, codec):
    bomb = pa.compress(b" " * 30_000_000, codec, asbytes=True)
    archive = response(URLS[0], bomb, headers=f"Content-Type: text/html\r\nContent-Encoding: {header}")
    assert list(map(len, bodies(read(write(tmp_path / "a.warc", archive), max_page_bytes=50_000)))) == [50_001]


@packings
def test_a_huge_record_is_rejected_and_the_next_is_read(read, tmp_path, pack):
    archive = pack([response(URLS[0], "a" * 300_000), RECORDS[1]])
    found = read(write(tmp_path / "a.warc", archive), max_page_bytes=1000)
    assert (reasons(found), found[0].url, bodies(found)) == (["too_large"], URLS[0], BODIES[1:2])


@packings
def test_a_cut_archive_keeps_its_complete_records_and_says_so(read, tmp_path, pack):
    found = read(write(tmp_path / "a.warc", pack(RECORDS)[:-60]), split_bytes=1000)
    assert (bodies(found), reasons(found)) == (BODIES[:-1], ["damaged_archive"])
    assert "cut short" in found[-1].detail


@pytest.mark.parametrize("split_bytes", [10**9, 97])
@pytest.mark.parametrize("at", [0, 5])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_records_after_garbage_or_half_a_record_are_kept(read, tmp_path, pack, at, split_bytes):
    for damage in (b"garbage\n" * 40, pack(RECORDS[0])[:200]):
        parts = list(map(pack, RECORDS))
        found = read(write(tmp_path / "a.warc", b"".join([*parts[:at], damage, *parts[at:]])), split_bytes=split_bytes)
        assert (bodies(found), reasons(found)) == (BODIES, ["damaged_archive"])


def test_records_after_garbage_inside_one_gzip_member_are_kept(read, tmp_path):
    found = read(write(tmp_path / "a.warc.gz", gzip.compress(b"".join([*RECORDS[:5], b"garbage\n", *RECORDS[5:]]))))
    assert (bodies(found), reasons(found)) == (BODIES, ["damaged_archive"])


@packings
@given(edits=st.lists(st.tuples(st.integers(0, 6000), st.integers(0, 30), st.binary(max_size=30)), max_size=3))
def test_a_damaged_archive_never_raises_or_loses_records_silently(read, tmp_path_factory, pack, edits):
    archive = bytearray(pack(RECORDS))
    for at, n_removed, inserted in edits:
        at %= len(archive)
        archive[at : at + n_removed] = inserted
    found = read(write(tmp_path_factory.getbasetemp() / "fuzzed.warc", bytes(archive)), split_bytes=1500)
    assert len(found) >= len(RECORDS) or reasons(found)
