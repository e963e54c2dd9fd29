"""Owners and citations on the real dev pages, from HTML to the graph's tables.

    python -m benchmarks.graph.real_pages DATA/homepages

A citation is right if its page lists a work of that title with just those authors.
"""

import argparse
import json
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.watching import watch
from namerec_core.analysis.tables import Tables
from namerec_core.document.urls import doc_id
from namerec_core.names.person_name import compatible, typed_name
from namerec_core.storage.ids import digest
from namerec_core.storage.schemas import Row
from namerec_core.training.corpora.files import read_files
from namerec_core.works.titles import title_key


def read_lines(file: Path) -> list[Row]:
    return list(map(json.loads, file.read_text("utf-8").splitlines()))


def write_crawl(homepages: Path, crawl: Path) -> dict[str, str]:
    """A mirror with a host for each site. Returns the `doc_id` of each file."""
    sources, doc_ids = {row["id"]: row for row in read_lines(homepages / "sources.jsonl")}, {}
    for name, markup in read_files(homepages / "dev.tar.gz", ".html"):
        source = sources[Path(name).stem]
        address = f"s{digest(source['site'])}.example.org/{Path(source['path']).with_suffix('.html')}"
        (crawl / address).parent.mkdir(parents=True, exist_ok=True)
        (crawl / address).write_bytes(markup)
        doc_ids[Path(name).name] = doc_id(f"https://{address}")
    return doc_ids


def score(tables: Tables, homepages: Path, doc_ids: dict[str, str]) -> None:
    spellings = {row["person_id"]: [row["display_name"], *row["variants"]] for row in tables.rows("people")}
    owners = {row["doc_id"]: row["person_id"] for row in tables.rows("page_owners")}
    authors, cited = defaultdict(list), {}
    for row in tables.rows("authorships"):
        if row["role"] == "author":
            authors[row["work_id"]].append(row["person_id"])
    for work in tables.rows("works"):
        cited |= {(place["doc_id"], title_key(work["title"])): authors[work["work_id"]] for place in work["citations"]}

    def is_called(person: str | None, name: str | None) -> bool:
        if not (person and name):
            return person == name
        names = map(typed_name, spellings[person])
        return name in spellings[person] or any(one.is_whole and compatible(one, typed_name(name)) for one in names)

    def has_its_owner(page: Row) -> bool:
        return is_called(owners[doc_ids[page["source"]]], page["owner"])

    def is_found(work: Row) -> bool:
        page = doc_ids[work["source"]]
        people = cited.get((page, title_key(work["title"])), [])
        return (
            len(people) == len(work["authors"]) + work["owner_implied"]
            and all(any(is_called(person, name) for person in people) for name in work["authors"])
            and (owners[page] in people or not work["owner_implied"])
        )

    for what, is_right in (("owners", has_its_owner), ("works", is_found)):
        labels = read_lines(homepages / f"dev.{what}.jsonl")
        wrong = [label for label in labels if not is_right(label)]
        print(f"{what}: {len(labels) - len(wrong)} of {len(labels)} right")
        for label in wrong:
            print(f"  {label['source']}: {label.get('title') or label['owner']}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("homepages", type=Path)
    homepages = parser.parse_args().homepages
    with tempfile.TemporaryDirectory() as work:
        doc_ids = write_crawl(homepages, Path(work, "crawl"))
        watch("run", f"{work}/crawl", "--out", f"{work}/tables")
        score(Tables(f"{work}/tables"), homepages, doc_ids)


if __name__ == "__main__":
    main()
