"""People and works in schema.org's terms, each fact with the pages that support it."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from namerec_core.analysis.tables import Tables
from namerec_core.facts.careers.fact import STUDENTS
from namerec_core.storage.schemas import Row

Node = dict[str, Any]

_PUBLISHED = 0.8
_PLURAL = re.compile(r"(?i)(?<=[^eu])s$|(?<=ate)s$")  # of a heading such as "Lecturers"

# Spelled out, so that a reader needs no network.
_CONTEXT = {
    "@vocab": "https://schema.org/",
    **{name: {"@type": "@id"} for name in ("author", "editor", "sameAs")},
}


def write_jsonld(tables: Tables, path: Path) -> None:
    urls = {page["doc_id"]: page["url"] for page in tables.rows("pages", "doc_id", "url")}
    with path.open("w", encoding="utf-8") as file:
        file.write(f'{{"@context": {json.dumps(_CONTEXT)}, "@graph": [')
        separator = "\n"
        for nodes in (_people(tables, urls), _works(tables, urls)):
            for node in nodes:
                # With "<" escaped, the file can stand inside a <script> element.
                text = json.dumps({k: v for k, v in node.items() if v}, ensure_ascii=False).replace("<", "\\u003c")
                file.write(separator + text)
                separator = ",\n"
        file.write("\n]}\n")


def _people(tables: Tables, urls: dict[str, str]) -> Iterator[Node]:
    named_on, owned = defaultdict(set), defaultdict(set)
    for row in tables.rows("person_keys"):
        named_on[row["person_id"]].add(row["key"].partition(" ")[0])
    for row in tables.rows("page_owners", "doc_id", "person_id"):
        owned[row["person_id"]].add(row["doc_id"])
    positions, degrees = (_by_person(tables.rows_if_any(table)) for table in ("positions", "degrees"))
    for person in tables.rows("people"):
        yield {
            "@id": _person(person["person_id"]),
            "@type": "Person",
            "name": person["display_name"],
            "givenName": person["first_name"],
            "additionalName": person["middle_name"],
            "familyName": person["last_name"],
            "alternateName": person["variants"],
            "url": person["homepage_url"],
            "sameAs": person["orcid"] and f"https://orcid.org/{person['orcid']}",
            **_career(person["affiliations"], positions[person["person_id"]], degrees[person["person_id"]]),
            "mainEntityOfPage": _pages(owned[person["person_id"]], urls),
            "subjectOf": _pages(named_on[person["person_id"]], urls),
        }


def _by_person(rows: Iterable[Row]) -> dict[str, list[Row]]:
    found = defaultdict(list)
    for row in rows:
        found[row["person_id"]].append(row)
    return found


def _career(affiliations: list[str], positions: list[Row], degrees: list[Row]) -> Node:
    """The properties speak of the present, and are taken for true: what is past or in doubt stays out."""
    present = [one for one in positions if one["current"]]
    left = {one["organisation"] for one in positions} - {one["organisation"] for one in present}
    jobs = [one for one in present if one["confidence"] >= _PUBLISHED and one["role"] not in STUDENTS]
    return {
        "affiliation": _organisations(name for name in affiliations if name not in left),
        "jobTitle": list(dict.fromkeys(_PLURAL.sub("", job["title"]) for job in jobs)),
        "worksFor": _organisations(job["organisation"] for job in jobs),
        "alumniOf": _organisations(one["organisation"] for one in degrees if one["confidence"] >= _PUBLISHED),
    }


def _organisations(names: Iterable[str | None]) -> list[Node]:
    return [{"@type": "Organization", "name": name} for name in dict.fromkeys(names) if name]


def _works(tables: Tables, urls: dict[str, str]) -> Iterator[Node]:
    credited = defaultdict(list)
    for row in tables.rows("authorships"):
        credited[row["work_id"], row["role"]].append(_person(row["person_id"]))
    for work in tables.rows("works"):
        yield {
            "@id": f"urn:namerec:work:{work['work_id']}",
            "@type": "ScholarlyArticle",
            "name": work["title"],
            "datePublished": work["year"] and str(work["year"]),
            "identifier": work["doi"] and {"@type": "PropertyValue", "propertyID": "doi", "value": work["doi"]},
            "author": sorted(credited[work["work_id"], "author"]),
            "editor": sorted(credited[work["work_id"], "editor"]),
            "subjectOf": _pages({citation["doc_id"] for citation in work["citations"]}, urls),
        }


def _person(person_id: str) -> str:
    return f"urn:namerec:person:{person_id}"


def _pages(doc_ids: Iterable[str], urls: dict[str, str]) -> list[Node]:
    """A file's URL may be a bare path, so it is a value and not the page's id."""
    known = sorted(doc_id for doc_id in doc_ids if doc_id in urls)
    return [{"@id": f"urn:namerec:page:{doc_id}", "@type": "WebPage", "url": urls[doc_id]} for doc_id in known]
