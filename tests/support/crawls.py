"""Crawls of invented people."""

import gzip
import os
from datetime import UTC, datetime
from pathlib import Path
from random import Random

PROJECT = Path(__file__).parents[2]
FIRST_NAMES = ["Maria", "David", "Anna", "Peter", "Laura", "Thomas", "Elena", "James", "Sofia", "Daniel"]
LAST_NAMES = ["Okafor", "Lindqvist", "Marchetti", "Novak", "Ibarra", "Tanaka", "Keller", "Dubois", "Silva", "Petrov"]


def day(number):
    return datetime(2025, 1, number, tzinfo=UTC)


def page_about(name):
    return f"<html><title>Home</title><p>This laboratory is led by Dr. {name}, who teaches physics.</p></html>"


def publications(seed, n_papers):
    rng = Random(seed)

    def person():
        return f"{rng.choice(FIRST_NAMES)} {rng.choice(LAST_NAMES)}"

    return "\n".join(
        f"{person()}, {person()} and {person()}. Heat flow in films, part {number}. Nature, {2000 + number}."
        for number in range(n_papers)
    )


def write(path, content, when=None):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    if when:
        os.utime(path, (when.timestamp(), when.timestamp()))
    return path


def record(kind, url, block, when=None, content_type="application/http; msgtype=response", fields=""):
    header = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nWARC-Date: {when or day(1):%Y-%m-%dT%H:%M:%SZ}\r\n"
        f"{fields}Content-Type: {content_type}\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return header.encode() + block + b"\r\n\r\n"


def http(body, status=200, headers="Content-Type: text/html"):
    return f"HTTP/1.1 {status} X\r\n{headers}\r\n\r\n".encode() + (body.encode() if isinstance(body, str) else body)


def response(url, body, when=None, fields="", **http_options):
    return record("response", url, http(body, **http_options), when, fields=fields)


def gzip_each(records):
    return b"".join(gzip.compress(one, mtime=0) for one in records)
