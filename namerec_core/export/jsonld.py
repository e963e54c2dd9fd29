"""People and works in schema.org's terms, each fact with the pages that support it."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from namerec_core.analysis.tables import Tables
from namerec_core.facts.careers.fact import STUDENTS
from namerec_core.facts.careers.institutions import same_institution
from namerec_core.storage.schemas import Row

Node = dict[str, Any]

_PUBLISHED = 0.85
"""A knowledge base takes these properties for true, and for the present."""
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
    addresses = {
        fact["doc_id"]: fact["organisation"]
        for fact in tables.rows_if_any("career_facts", "doc_id", "kind", "organisation", "confidence")
        if fact["kind"] == "affiliation" and fact["confidence"] >= _PUBLISHED
    }
    for person in tables.rows("people"):
        key = person["person_id"]
        stated = [addresses[doc_id] for doc_id in owned[key] if doc_id in addresses]
        yield {
            "@id": _person(key),
            "@type": "Person",
            "name": person["display_name"],
            "givenName": person["first_name"],
            "additionalName": person["middle_name"],
            "familyName": person["last_name"],
            "alternateName": person["variants"],
            "url": person["homepage_url"],
            "sameAs": person["orcid"] and f"https://orcid.org/{person['orcid']}",
            "affiliation": _organisations(_present(person["affiliations"], positions[key], stated)),
            **_career(positions[key], degrees[key]),
            "mainEntityOfPage": _pages(owned[key], urls),
            "subjectOf": _pages(named_on[key], urls),
        }


def _by_person(rows: Iterable[Row]) -> dict[str, list[Row]]:
    found = defaultdict(list)
    for row in rows:
        found[row["person_id"]].append(row)
    return found


def _present(affiliations: list[str], positions: list[Row], stated: list[str]) -> list[str]:
    """Those of a present position, and the first if one's own pages clearly give it and no post there has ended."""
    held, left = ({one["organisation"] for one in positions if one["current"] is tense} for tense in (True, False))
    home = {name for name in affiliations[:1] if any(same_institution(name, other) for other in stated)}
    return [name for name in affiliations if name in held | (home - left)]


def _career(positions: list[Row], degrees: list[Row]) -> Node:
    jobs = [
        one for one in positions if one["current"] and one["confidence"] >= _PUBLISHED and one["role"] not in STUDENTS
    ]
    return {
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
