"""Feeds damaged files to the readers that this project wrote. None may crash, hang or run out of memory.

    python -m benchmarks.fuzzing [--inputs N] [--seed N]

An input is a valid sample with a few random edits. It may take 10 s, and the process 4 GB of address space.
"""

import argparse
import gzip
import io
import json
import resource
import signal
import sys
import tempfile
import traceback
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from random import Random

import pyarrow as pa
from pyarrow import parquet

from namerec_core.corrections.files import read_corrections
from namerec_core.crawl.compression import zstd
from namerec_core.crawl.readers import read_split, splits_of
from namerec_core.crawl.records import Fetch
from namerec_core.document.limits import Limits, UnreadableError
from namerec_core.document.parsing import parse_page
from namerec_core.document.urls import doc_id
from namerec_core.errors import UsageError
from namerec_core.linking.known import read_known
from namerec_core.storage.files import stat

MAX_SECONDS, MAX_BYTES = 10, 4 << 30
_LIMITS = Limits(max_page_bytes=100_000)
_HTML = (
    "<!doctype html><meta charset=utf-8><title>Zoë</title><style>@media (min-width:9em){.a>b{display:none!important}}"
    "p{white-space:pre-line;text-transform:capitalize}</style><div class=a style='display:flex'><b>x</b><h1>Jane Doe"
    "<sup>a</sup></h1></div><ul><li><a href=/a>王小明</a><ul><li><pre> a\n</pre></ul></ul><table><tr><td>a<td><p>b\nc"
    "</table><details><summary>d</summary>e</details>&#xD800;<svg><title>f</title></svg>"
).encode()
_PIECES = [
    *b"\" ' , ; { } ( [ < > : / \\ % - 0 -1 1e999 99999999999999999999 null true \\ud800 &#0; @media <div>".split(),
    *(
        b"\0",
        b"\n",
        b"\r\n",
        b" ",
        b"\xff",
        b"\xef\xbb\xbf",
        b"\xff\xfe",
        "²٣".encode(),
        b"\x1f\x8b\x08",
        b"WARC/1.0\r\n",
    ),
]

_Edit = Callable[[bytes], bytes]


def edited(data: bytes, rng: Random) -> bytes:
    result = bytearray(data)
    for _ in range(rng.choice((1, 1, 2, 5))):
        at, start = rng.randint(0, len(result)), rng.randint(0, len(result))
        piece = rng.choice(_PIECES)
        inserted = (b"", rng.randbytes(1), piece, piece, piece * rng.choice((3, 50, 5000)), result[start : start + 60])
        result[at : at + rng.choice((0, 0, 1, 1, 4, 30, 10**6))] = rng.choice(inserted)
    return bytes(result)


def archive(edit: _Edit, rng: Random) -> tuple[str, bytes]:
    body = b"<p>Jane Doe teaches physics."
    coding, encoded = rng.choice(
        [
            (b"Content-Length: 28", body),
            (b"Content-Encoding: gzip", gzip.compress(body, mtime=0)),
            (b"Content-Encoding: deflate", zlib.compress(body, wbits=-15)),
            (b"Content-Encoding: br", pa.compress(body, "brotli", asbytes=True)),
            (b"Content-Encoding: zstd", zstd.compress(body)),
            (b"Transfer-Encoding: chunked", b"1c\r\n%s\r\n0\r\n\r\n" % body),
        ]
    )
    block = edit(
        b"HTTP/1.1 100 OK\r\n\r\nHTTP/1.1 200 OK\r\nContent-Type: text/html\r\n%s\r\n\r\n%s" % (coding, encoded)
    )
    warc = b"WARC/1.0\r\nWARC-Type: %s\r\nWARC-Target-URI: <http://a.example/>\r\nWARC-Date: 2025-01-01T00:00:00Z\r\n"
    warc += b"WARC-Refers-To-Date: 2024\r\nContent-Length: %d\r\n\r\n%s\r\n\r\n"
    arc = b"http://a.example/ 127.0.0.1 20250101000000 text/html 200 - - 0 a.arc %d\n%s\n" % (len(block), block)
    records = rng.choice([[warc % (kind, len(block), block) for kind in (b"response", b"revisit")], [arc, arc]])
    pack = rng.choice([bytes, lambda data: gzip.compress(data, mtime=0), zstd.compress])
    content = b"".join(map(pack, [edit(records[0]), records[1]]))
    if rng.random() < 0.9:
        return "a.warc", content
    with zipfile.ZipFile(package := io.BytesIO(), "w") as wacz:
        wacz.writestr(
            zipfile.ZipInfo("archive/a.warc"), content, rng.choice((zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED))
        )
    return "a.wacz", package.getvalue()


def rows(edit: _Edit, rng: Random) -> tuple[str, bytes]:
    time = edit(rng.choice([b"2025-01-02 10:00:00 UTC", b"20250102", b"1735776000", b"Thu, 02 Jan 2025 00:00:00 GMT"]))
    row = {
        "url": "http://a.example/",
        "html": "<p>Jane",
        "date": time.decode("latin1"),
        "status": 200,
        "mime_type": "html",
    }
    if rng.random() < 0.2:
        parquet.write_table(pa.Table.from_pylist([row] * 2), file := io.BytesIO())
        return "a.parquet", file.getvalue()
    pack = rng.choice([bytes, bytes, lambda data: gzip.compress(data, mtime=0), zstd.compress])
    return rng.choice(["a.jsonl", "a.json"]), pack(edit(f"{json.dumps(row)}\n".encode() * 3))


def page(edit: _Edit, rng: Random) -> tuple[str, bytes]:
    return rng.choice(["a.html", "a.html", "a.html", "a.txt", "a"]), edit(_HTML)


def spreadsheet(edit: _Edit, rng: Random) -> tuple[str, bytes]:
    known = b'Staff\nid,name,homepage,orcid\n1,"Doe, Dr. Jane",a.example/~doe,0000-0002-1825-0097\n2,Roe R,,\n'
    fixes = b'relation;url_a;name_a;url_b;name_b\nsame;http://a.example/;"Doe";b.html;Roe\ndifferent;a;b;c;d\n'
    return ("known.csv", edit(known)) if rng.random() < 0.5 else ("fixes.csv", edit(fixes))


SAMPLES = (archive, rows, page, spreadsheet)


def inputs(sample: Callable[[_Edit, Random], tuple[str, bytes]], n: int, seed: int) -> Iterator[tuple[str, bytes]]:
    rng = Random(seed)
    for _ in range(n):
        name, content = sample(lambda data: edited(data, rng) if rng.random() < 0.5 else data, rng)
        yield name, edited(content, rng) if rng.random() < 0.6 else content


def read(file: Path) -> int:
    """As the product would. Returns the number of records, all of which can be stored."""
    if file.suffix == ".csv":
        with suppress(UsageError):
            return len((read_known if file.stem == "known" else read_corrections)(file))
        return 0
    splits = splits_of(stat(str(file)), file.name, max(300, file.stat().st_size // 3), _LIMITS)
    records = [record for split in splits for record in read_split(split, _LIMITS)]
    for record in records:
        "".join(value for value in vars(record).values() if isinstance(value, str)).encode()
        doc_id(record.url or "")
        if isinstance(record, Fetch):
            with suppress(UnreadableError):
                document, _ = parse_page(record.body, record.content_type, _LIMITS)
                document.text.encode()
                assert all(0 <= x[0] <= x[1] <= len(document.text) for x in (*document.blocks, *document.links))
    return len(records)


class HangError(BaseException):
    """No reader catches this by mistake."""


def _hung(*_: object) -> None:
    raise HangError


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--inputs", type=int, default=1_000_000, metavar="N")
    parser.add_argument("--seed", type=int, default=0, metavar="N")
    arguments, faults = parser.parse_args(), {}
    resource.setrlimit(resource.RLIMIT_AS, (MAX_BYTES, MAX_BYTES))
    signal.signal(signal.SIGALRM, _hung)
    with tempfile.TemporaryDirectory() as work:
        for sample in SAMPLES:
            for name, content in inputs(sample, arguments.inputs // len(SAMPLES), arguments.seed):
                Path(work, name).write_bytes(content)
                signal.alarm(MAX_SECONDS)
                try:
                    read(Path(work, name))
                except (Exception, HangError) as error:
                    if (place := (type(error), traceback.extract_tb(error.__traceback__)[-1][:2])) not in faults:
                        faults[place] = error
                        print(f"{name}: {content[:600]!r}\n{traceback.format_exc(-4)}", flush=True)
                signal.alarm(0)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000
    print(f"{arguments.inputs:,} inputs, {len(faults)} kinds of fault, at most {peak:,} MB")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
