"""People and works in schema.org's terms, each fact with the pages that support it. Written as a stream."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any
from urllib.parse import quote

from namerec_core.export.filters import has_format_1_graph
from namerec_core.export.people import described_people, held_and_left
from namerec_core.export.selection import Selection
from namerec_core.facts.careers.fact import STUDENTS
from namerec_core.facts.careers.institutions import same_institution
from namerec_core.storage.schemas import Row

Node = dict[str, Any]

_PUBLISHED = 0.85
"""A knowledge base takes these properties for true, and for the present."""
_PLURAL = re.compile(r"(?i)(?<=[^eu])s$|(?<=ate)s$")  # of a heading such as "Lecturers"
_ROLES = ("author", "editor")
_RECORDS = {
    "orcid": "https://orcid.org/",
    "google_scholar": "https://scholar.google.com/citations?user=",
    "dblp": "https://dblp.org/pid/",
    "github": "https://github.com/",
}
_DBLP_BY_NAME = "https://dblp.org/pers/hd/"

# Spelled out, so that a reader needs no network. In RDF the values of `author` have no order, and making them a list
# would break every query for an author. The Bibliographic Ontology has a second property for the order.
_CONTEXT = {
    "@vocab": "https://schema.org/",
    **{name: {"@type": "@id"} for name in (*_ROLES, "sameAs")},
    **{
        f"{role}List": {"@id": f"http://purl.org/ontology/bibo/{role}List", "@type": "@id", "@container": "@list"}
        for role in _ROLES
    },
}

_NAMED_ON = """
    SELECT DISTINCT person_id, doc_id, url
    FROM named_on SEMI JOIN kept_people USING (person_id) JOIN all_pages USING (doc_id) ORDER BY ALL
"""
_OWNED = """
    SELECT person_id, doc_id, url
    FROM all_page_owners SEMI JOIN kept_people USING (person_id) JOIN all_pages USING (doc_id) ORDER BY ALL
"""
_ADDRESSES = """
    SELECT DISTINCT person_id, organisation, confidence
    FROM all_page_owners SEMI JOIN kept_people USING (person_id) JOIN all_career_facts AS facts USING (doc_id)
    WHERE facts.kind = 'affiliation' ORDER BY ALL
"""
_DEGREES = "SELECT person_id, organisation, confidence FROM degrees ORDER BY ALL"
_CREDITS = """
    SELECT work_id, position, display_name, person_id, role, person_id IN (FROM kept_people) AS is_kept
    FROM all_authorships SEMI JOIN kept_works USING (work_id) JOIN all_people USING (person_id) ORDER BY ALL
"""
_CITED_ON = """
    SELECT DISTINCT work_id, doc_id, url
    FROM cited_on SEMI JOIN kept_works USING (work_id) JOIN all_pages USING (doc_id) ORDER BY ALL
"""


def write_jsonld(selection: Selection, path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write(f'{{"@context": {json.dumps(_CONTEXT)}, "@graph": [')
        separator = "\n"
        for node in chain(_people(selection), _works(selection)):
            # With "<" escaped, the file can stand inside a <script> element.
            text = json.dumps({k: v for k, v in node.items() if v}, ensure_ascii=False).replace("<", "\\u003c")
            file.write(separator + text)
            separator = ",\n"
        file.write("\n]}\n")


def _people(selection: Selection) -> Iterator[Node]:
    named_on, owned, addresses, degrees = (
        selection.groups(sql, "person_id") for sql in (_NAMED_ON, _OWNED, _ADDRESSES, _DEGREES)
    )
    has_careers = not has_format_1_graph(selection.tables)
    for person in described_people(selection):
        key, affiliations = person["person_id"], person["affiliations"] or []
        if has_careers:
            affiliations = _present(affiliations, person["positions"], _sure(addresses.take(key)))
        yield {
            "@id": _person(key),
            "@type": "Person",
            "name": person["display_name"],
            "givenName": person["first_name"],
            "additionalName": person["middle_name"],
            "familyName": person["last_name"],
            "alternateName": person["variants"],
            "url": person["homepage_url"],
            **_identifiers(person),
            "affiliation": _organisations(affiliations),
            **_career(_sure(person["positions"]), _sure(degrees.take(key))),
            "mainEntityOfPage": _pages(owned.take(key)),
            "subjectOf": _pages(named_on.take(key)),
        }


def _identifiers(person: Row) -> Node:
    found = [("orcid", person["orcid"]), *((one["scheme"], one["value"]) for one in person["identifiers"])]
    found = [(scheme, value) for scheme, value in dict.fromkeys(found) if value]
    records = [_record(scheme, value) for scheme, value in found if scheme in _RECORDS]
    linked = [("external_id", value) for value in person["external_ids"] or ()]
    return {
        "identifier": [_identifier(scheme, value) for scheme, value in linked + found],
        "sameAs": records[0] if len(records) == 1 else records,
    }


def _identifier(scheme: str, value: str) -> Node:
    return {"@type": "PropertyValue", "propertyID": scheme, "value": value}


def _record(scheme: str, value: str) -> str:
    is_a_name = scheme == "dblp" and re.search("(?i):|%3a", value)  # as d/Doe:Jane
    return (_DBLP_BY_NAME if is_a_name else _RECORDS[scheme]) + quote(value, safe="/:=%")


def _sure(facts: list[Row]) -> list[Row]:
    return [fact for fact in facts if fact["confidence"] >= _PUBLISHED]


def _present(affiliations: list[str], positions: list[Row], addresses: list[Row]) -> list[str]:
    """Those of a present position, and the first if one's own pages clearly give it and no post there has ended."""
    held, left = held_and_left(positions)
    home = {name for name in affiliations[:1] if any(same_institution(name, x["organisation"]) for x in addresses)}
    return [name for name in affiliations if name in held | (home - left)]


def _career(positions: list[Row], degrees: list[Row]) -> Node:
    jobs = [one for one in positions if one["current"] and one["role"] not in STUDENTS]
    return {
        "jobTitle": list(dict.fromkeys(_PLURAL.sub("", job["title"]) for job in jobs)),
        "worksFor": _organisations(job["organisation"] for job in jobs),
        "alumniOf": _organisations(one["organisation"] for one in degrees),
    }


def _organisations(names: Iterable[str | None]) -> list[Node]:
    return [{"@type": "Organization", "name": name} for name in dict.fromkeys(names) if name]


def _works(selection: Selection) -> Iterator[Node]:
    credits, cited_on = (selection.groups(sql, "work_id") for sql in (_CREDITS, _CITED_ON))
    for work in selection.rows("SELECT work_id, title, year, doi FROM works ORDER BY work_id"):
        yield {
            "@id": f"urn:namerec:work:{work['work_id']}",
            "@type": "ScholarlyArticle",
            "name": work["title"],
            "datePublished": work["year"] and str(work["year"]),
            "identifier": work["doi"] and _identifier("doi", work["doi"]),
            **_credited(credits.take(work["work_id"])),
            "subjectOf": _pages(cited_on.take(work["work_id"])),
        }


def _credited(credits: list[Row]) -> Node:
    """In a list, the name holds the place of someone who is filtered out, lest the next pass for the first author."""
    node: Node = {}
    for role in _ROLES:
        team = [one for one in credits if one["role"] == role]
        node[role] = [_person(one["person_id"]) for one in team if one["is_kept"]]
        if len(team) == 1 or any(one["position"] for one in team):
            node[f"{role}List"] = [
                _person(one["person_id"]) if one["is_kept"] else {"@value": one["display_name"]} for one in team
            ]
    return node


def _person(person_id: str) -> str:
    return f"urn:namerec:person:{person_id}"


def _pages(pages: list[Row]) -> list[Node]:
    """A file's URL may be a bare path, so it is a value and not the page's id."""
    return [{"@id": f"urn:namerec:page:{page['doc_id']}", "@type": "WebPage", "url": page["url"]} for page in pages]
