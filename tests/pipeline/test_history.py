"""Random histories of many pages, in any order and over several nights, against a plain model of them."""

from random import Random
from typing import NamedTuple

import pytest

from namerec_core.cli.main import main
from tests.support.crawls import day, gzip_each, http, record, response, write
from tests.support.tables import rows


class Event(NamedTuple):
    page: int
    url: str
    day: int
    kind: str
    text: str
    original: "Event | None" = None

    @property
    def id(self):
        return f"<urn:page:{self.page}:{self.day}>"


def history(page, rng):
    aliases = [f"https://example.edu/{page}/", f"https://example.edu/{page}/index.html", f"http://example.edu/{page}/"]
    events = []
    for number in range(1, rng.randint(2, 8)):
        kind = rng.choices(["whole", "cut", "gone", "error", "bad", "revisit"], [5, 2, 3, 1, 1, 4])[0]
        earlier = [event for event in events if event.kind in ("whole", "cut", "gone")]
        original = rng.choice(earlier) if earlier and kind == "revisit" else None
        kind = "whole" if kind == "revisit" and not original else kind
        url = rng.choices(aliases, [4, 1, 1])[0]
        events.append(Event(page, url, number, kind, f"Page {page}, {kind} version {rng.randint(1, 3)}", original))
    return events


def as_record(event, rng):
    when, own_id = day(event.day), f"WARC-Record-ID: {event.id}\r\n"
    if original := event.original:
        by_time = (
            f"WARC-Refers-To-Target-URI: {original.url}\r\nWARC-Refers-To-Date: {day(original.day).isoformat()}\r\n"
        )
        reference = rng.choice([f"WARC-Refers-To: {original.id}\r\n", by_time])
        return record("revisit", event.url, b"", when, fields=reference)
    if event.kind == "cut" and rng.random() < 0.5:
        return response(event.url, event.text, when, own_id + "WARC-Truncated: time\r\n")
    if event.kind == "cut":
        return response(event.url, event.text, when, own_id, headers="Content-Type: text/html\r\nContent-Length: 999")
    status = {"gone": rng.choice([404, 410]), "error": rng.choice([301, 500])}.get(event.kind, 200)
    return response(event.url, "%PDF-1.7" if event.kind == "bad" else event.text, when, own_id, status=status)


def model(events):
    """The URL, time, text and mark of each page."""
    known, pages = {None, *events}, set()
    for page in {event.page for event in events}:
        own = [event for event in events if event.page == page and event.original in known]
        own = [
            event._replace(kind=(event.original or event).kind, text=(event.original or event).text) for event in own
        ]
        whole, cut = (
            max((x for x in own if x.kind == kind), key=lambda x: x.day, default=None) for kind in ("whole", "cut")
        )
        for fetch in filter(None, [whole, cut if cut and (not whole or cut.day > whole.day) else None]):
            if not any(x.kind == "gone" and x.url == fetch.url and x.day > fetch.day for x in own):
                pages.add((fetch.url, day(fetch.day), fetch.text, fetch.kind == "cut"))
                break
    return pages


def stored(tables):
    return {(x["url"], x["fetched_at"], x["text"], x["is_truncated"]) for x in rows(tables, "pages")}


def ingest(tables, *inputs):
    assert (
        main(["ingest", *map(str, inputs), "--out", str(tables), "--max-reject-rate", "1", "--split-mb", "0.05"]) == 0
    )
    return max(rows(tables, "runs"), key=lambda run: run["started_at"])


@pytest.mark.slow
def test_the_tables_follow_the_history_in_whatever_order_it_arrives(spark, tmp_path):
    rng, tables, seen = Random(0), tmp_path / "tables", []
    events = [event for page in range(600) for event in history(page, rng)]
    rng.shuffle(events)
    for night in range(4):
        tonight = events[night::4]
        for number, pack in enumerate((b"".join, gzip_each)):
            write(tmp_path / f"{night}/{number}.warc", pack(as_record(event, rng) for event in tonight[number::2]))
        run = ingest(tables, tmp_path / str(night))
        seen += tonight
        assert stored(tables) == model(seen)
        assert run["pages_processed"] + run["pages_unchanged"] + run["pages_rejected"] + run["records_skipped"] == len(
            tonight
        )
        assert len(rows(tables, "skipped")) == sum(event.kind in ("gone", "error") for event in seen)
    bad = {(event.page, "not_text") for event in events if event.kind == "bad"}
    assert {(int(reject["url"].split("/")[3]), reject["reason"]) for reject in rows(tables, "rejects")} == bad


@pytest.mark.slow
def test_a_revisit_without_its_original_is_listed_until_that_arrives(spark, tmp_path):
    tables, (late, lost) = tmp_path / "tables", (f"https://example.edu/{name}" for name in ("late", "lost"))

    def original(url):
        return response(url, "First", day(1), f"WARC-Payload-Digest: sha1:{url}\r\n")

    def revisit(url):
        return record("revisit", url, http(""), day(3), fields=f"WARC-Payload-Digest: sha1:{url}\r\n")

    def missing():
        return {reject["url"] for reject in rows(tables, "rejects") if reject["reason"] == "missing_original"}

    ingest(tables, write(tmp_path / "1.warc", revisit(late) + original(lost) + response(lost, "Second", day(2))))
    assert missing() == {late}
    (tmp_path / "1.warc").unlink()
    ingest(tables, write(tmp_path / "2.warc", original(late) + revisit(lost)))
    assert (missing(), stored(tables)) == ({lost}, {(late, day(3), "First", False), (lost, day(2), "Second", False)})
