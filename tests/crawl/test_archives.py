import gzip
import io
import zipfile
import zlib
from random import Random

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from namerec_core.crawl.compression import zstd
from namerec_core.crawl.records import Fetch, Gone, Rejected, Revisit
from tests.support.crawls import day, gzip_each, http, record, response, write

BODIES = [f"<p>{Random(number).randbytes(150).hex()}</p>".encode() for number in range(12)]
URLS = [f"http://example.edu/{number}" for number in range(12)]
RECORDS = [response(url, body) for url, body in zip(URLS, BODIES, strict=True)]
PACKINGS = {
    "plain": b"".join,
    "gzip by record": gzip_each,
    "gzip as a whole": lambda records: gzip.compress(b"".join(records), mtime=0),
    "zstd by record": lambda records: b"".join(map(zstd.compress, records)),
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
@pytest.mark.parametrize("version_2", ["", " 200 fac069150613fe55599cc7fa88aa089d - 209 a.arc"])
def test_arc_files_are_read(read, tmp_path, pack, between, version_2):
    def arc(url, block):
        return f"{url} 127.0.0.1 20250101000000 text/html{version_2} {len(block)}\n".encode() + block + between

    records = [arc("filedesc://a.arc", b"1 0 Tests\nURL IP Date Type Length\n"), *map(arc, URLS, map(http, BODIES))]
    found = read(write(tmp_path / "a.arc", pack(records)), split_bytes=500)
    assert (bodies(found), reasons(found)) == (BODIES, [])
    assert [(one.url, one.fetched_at) for one in found[1:]] == [(url, day(1)) for url in URLS]


def test_records_that_are_no_pages_are_counted_not_rejected(read, tmp_path):
    url = URLS[0]
    records = [
        record("warcinfo", "", b"software: test"),
        record("request", url, b"GET / HTTP/1.1\r\n\r\n"),
        record("revisit", url, http("", headers="Content-Type: application/pdf")),
        response(url, "", status=301),
        response(url, "<p>Sorry", status=500),
        response(url, b"\x89PNG", headers="Content-Type: image/png"),
        response("http://example.edu/robots.txt", "Disallow:", headers="Content-Type: text/plain"),
        response(url, "<p>Not found", status=404),
        record("conversion", url, b"Jane Doe", content_type="text/plain"),
    ]
    found = read(write(tmp_path / "no-suffix", b"".join(records)))
    kinds = ["warcinfo record", "request record", "PDF", "redirect", "error page", "image", "other file"]
    assert [one.kind for one in found[:7]] == kinds
    assert (found[5].url, found[5].content_type) == (url, "image/png")
    assert (type(found[7]), found[7].url, found[7].fetched_at) == (Gone, url, day(1))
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
        ("Content-Encoding: zstd", zstd.compress),
        ("Content-Encoding: deflate", lambda body: zlib.compress(body, wbits=-15)),
        ("Content-Encoding: gzip", lambda body: gzip.compress(body) + b"\n"),
        ("Transfer-Encoding: gzip", gzip.compress),
        ("Transfer-Encoding: gzip, chunked", lambda body: chunked(gzip.compress(body))),
        ("Content-Encoding: deflate, gzip", lambda body: gzip.compress(zlib.compress(body))),
        ("Content-Encoding: gzip\r\nContent-Encoding: gzip", lambda body: gzip.compress(gzip.compress(body))),
        ("Transfer-Encoding: chunked", lambda body: chunked(body)[:-2] + b"Expires: 0\r\n\r\n"),
    ],
)
@pytest.mark.parametrize("declared", ["Content-Type: text/html\r\n", ""])
def test_bodies_are_decoded(read, tmp_path, headers, encode, declared):
    [page] = read(write(tmp_path / "a.warc", response(URLS[0], encode(BODIES[0]), headers=declared + headers)))
    assert (page.body, page.is_truncated) == (BODIES[0], False)


@pytest.mark.parametrize(
    "early", [b"HTTP/1.1 100 Continue\r\n\r\n", b"HTTP/1.1 103 Early Hints\r\nLink: <a>\r\n\r\n" * 2]
)
def test_the_answer_after_an_early_one_counts(read, tmp_path, early):
    assert bodies(read(write(tmp_path / "a.warc", record("response", URLS[0], early + http(BODIES[0]))))) == BODIES[:1]


@pytest.mark.parametrize(
    ("fields", "header", "encode"),
    [
        ("WARC-Truncated: length\r\n", "Server: a", bytes),
        ("WARC-Segment-Number: 1\r\n", "Server: a", bytes),
        ("", "Content-Length: 100000", bytes),
        ("", "Transfer-Encoding: chunked", lambda body: chunked(body)[:-30]),
        ("", "Transfer-Encoding: chunked", lambda body: chunked(body)[:-5]),
        ("", "Content-Encoding: gzip", lambda body: gzip.compress(body)[:-30]),
    ],
)
def test_a_fetch_that_was_cut_short_says_so(read, tmp_path, fields, header, encode):
    archive = response(URLS[0], encode(BODIES[0]), fields=fields, headers=f"Content-Type: text/html\r\n{header}")
    [page] = read(write(tmp_path / "a.warc", archive))
    assert (page.is_truncated, page.body[:200]) == (True, BODIES[0][:200])


@pytest.mark.parametrize(
    "reference",
    [
        "WARC-Refers-To: <urn:uuid:1>",
        f"WARC-Refers-To-Target-URI: {URLS[0]}\r\nWARC-Refers-To-Date: 2025-01-01T00:00:00Z",
        "WARC-Payload-Digest: sha1:ABC",
    ],
)
def test_a_revisit_names_its_original_and_no_other(read, tmp_path, reference):
    original = response(URLS[0], BODIES[0], fields="WARC-Record-ID: <urn:uuid:1>\r\nWARC-Payload-Digest: sha1:ABC\r\n")
    revisit = record("revisit", URLS[2], http(""), day(2), fields=f"{reference}\r\n")
    first, other, again = read(write(tmp_path / "a.warc", original + RECORDS[2] + revisit))
    assert (type(again), again.url, again.fetched_at) == (Revisit, URLS[2], day(2))
    assert [bool({*again.refers_to} & {*one.known_as}) for one in (first, other)] == [True, False]


@pytest.mark.parametrize("compressed", [bytes, zstd.compress])
def test_a_zstd_archive_may_have_a_dictionary(read, tmp_path, compressed):
    dictionary = zstd.train_dict(RECORDS * 20, 2000)
    content = compressed(dictionary.dict_content)
    frames = (zstd.compress(one, zstd_dict=dictionary) for one in RECORDS)
    archive = b"".join([b"\x5d\x2a\x4d\x18", len(content).to_bytes(4, "little"), content, *frames])
    found = read(write(tmp_path / "a.warc.zst", archive), split_bytes=500)
    assert (bodies(found), reasons(found)) == (BODIES, [])


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_a_wacz_file_gives_the_records_of_its_archives(read, tmp_path, method):
    with zipfile.ZipFile(package := io.BytesIO(), "w", method) as wacz:
        wacz.writestr("pages/pages.jsonl", '{"url": "https://example.edu/", "text": "An index"}')
        wacz.writestr("archive/a.warc.gz", gzip_each(RECORDS[:5]))
        wacz.writestr("archive/b.warc", b"".join(RECORDS[5:]))
    found = read(write(tmp_path / "a.wacz", package.getvalue()), split_bytes=1000)
    assert (bodies(found), len(found)) == (BODIES, len(BODIES))
    assert reasons(read(write(tmp_path / "a.wacz", package.getvalue()[:-100]))) == ["damaged_archive"]


@pytest.mark.parametrize("pack", [bytes, lambda one: gzip.compress(one, 0)])
def test_an_archive_inside_a_record_gives_no_records(read, tmp_path, pack):
    outer = response(URLS[0], b"".join(map(pack, RECORDS[2:])), headers="Content-Type: application/warc")
    whole = read(write(tmp_path / "a.warc", pack(outer) + pack(RECORDS[1])), split_bytes=300)
    assert (bodies(whole), len(whole)) == (BODIES[1:2], 2)
    cut = read(write(tmp_path / "a.warc", pack(RECORDS[1]) + pack(outer)[:-700]), split_bytes=300)
    assert (bodies(cut), reasons(cut)) == (BODIES[1:2], ["damaged_archive"])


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


def test_a_header_that_is_cut_short_costs_no_other_record(read, tmp_path):
    found = read(
        write(tmp_path / "a.warc", b"".join([*RECORDS[:5], b"WARC/1.0\r\nWARC-Type: request\r\n", *RECORDS[5:]]))
    )
    assert (bodies(found), reasons(found)) == (BODIES, ["damaged_archive"])
