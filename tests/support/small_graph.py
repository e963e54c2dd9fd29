"""A graph small enough to check by hand, with awkward text. Each id is also its person's or its work's name.

| Work  | Year | Authors, in order | Cited on       |
| old   | 2010 | zoe, ann, max     | zoe's papers   |
| new   | 2020 | max, zoe          | both sites     |
| doubt | 2021 | zoe, ann          | zoe's papers   | (unsure)
| bare  |      | junk, max, ann    | max's page     | (junk is unsure; ann has no known place)
| solo  | 2022 | sol               | max's page     |

zoe advises kid, and lone is only named on a staff page. zoe and lone are linked.
"""

import csv
from collections import defaultdict
from itertools import combinations

from namerec_core.document.urls import doc_id
from tests.support.made_tables import made_tables

AWKWARD = 'Zoë "Z" O\'Neil; <b>&,\r\nback\\"slash\\'
ZOES_IDS = ["007", 'staff;"1",\\']
HOME, PAPERS = "https://www.physics.example.edu/~zoe/", "https://www.physics.example.edu/~zoe/papers.html"
MAX, STAFF = "https://max.example.org/", "https://example.edu/staff.html"
_PAGES = {
    HOME: ("physics.example.edu/~zoe", "zoe", "zoe kid"),
    PAPERS: ("physics.example.edu/~zoe", "zoe", "zoe ann max"),
    MAX: ("max.example.org", "max", "max zoe junk sol"),
    STAFF: ("example.edu", None, "lone"),
}
_WORKS = {
    "old": (2010, "zoe ann max", [PAPERS]),
    "new": (2020, "max zoe", [PAPERS, MAX]),
    "doubt": (2021, "zoe ann", [PAPERS]),
    "bare": (None, "junk max ann", [MAX]),
    "solo": (2022, "sol", [MAX]),
}
_ZOE = {
    "display_name": AWKWARD,
    "homepage_url": HOME,
    "orcid": "0000-0002-1825-0097",
    "affiliations": ["Aston", "Leeds; Physics"],
}
_IDENTIFIERS = {"orcid": _ZOE["orcid"], "google_scholar": "AbC-dEf_1234", "dblp": "79/4615-2", "github": "zoe"}


def small_graph(folder):
    authorships = [
        {"work_id": work, "person_id": person, "role": "author", "position": n, "implied": False}
        for work, (_, team, _) in _WORKS.items()
        for n, person in enumerate(team.split(), 1)
    ]
    authorships[-2]["position"] = None
    people = [
        {"person_id": name, "display_name": name, "variants": [name], "affiliations": [], "confidence": _sure(name)}
        | {"n_works": sum(row["person_id"] == name for row in authorships)}
        | (_ZOE if name == "zoe" else {})
        for name in "zoe ann max junk sol kid lone".split()
    ]
    job = {"person_id": "zoe", "role": "professor", "title": "Reader", "confidence": 0.9}
    return made_tables(
        folder,
        pages=[{"doc_id": doc_id(url), "url": url} for url in _PAGES],
        page_owners=[{"doc_id": doc_id(url), "site": x[0], "person_id": x[1]} for url, x in _PAGES.items()],
        person_keys=[{"key": f"{doc_id(url)} {x}", "person_id": x} for url, x in _named()],
        mentions=[{"doc_id": doc_id(url), "text": x, "confidence": _sure(x)} for url, x in _named()],
        people=people,
        works=[
            {"work_id": work, "title": f"{work} {AWKWARD}", "year": year, "n_authors": len(team.split())}
            | {"confidence": _sure(work), "citations": [{"doc_id": doc_id(url)} for url in urls]}
            for work, (year, team, urls) in _WORKS.items()
        ],
        authorships=sorted(authorships, key=lambda row: row["person_id"]),
        collaborations=list(_collaborations()),
        advising=[{"student_id": "kid", "adviser_id": "zoe", "confidence": 0.82}],
        positions=[
            job | {"organisation": "Aston", "current": False},
            job | {"organisation": "Leeds; Physics", "current": True},
        ],
        person_identifiers=[
            *({"person_id": "zoe", "scheme": scheme, "value": value} for scheme, value in _IDENTIFIERS.items()),
            {"person_id": "max", "scheme": "dblp", "value": "m/M=uuml=ller:Max"},
        ],
        person_links=[
            {"person_id": "zoe", "external_id": ZOES_IDS[1], "score": 0.98},
            {"person_id": "zoe", "external_id": ZOES_IDS[0], "score": 1.0},
            {"person_id": "lone", "external_id": "=2", "score": 0.95},
            {"external_id": "unsure", "score": 0.5, "candidates": ["ann"]},
        ],
    )


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def _sure(name):
    return 0.5 if name in ("junk", "doubt") else 0.99


def _named():
    return [(url, name) for url, (*_, names) in _PAGES.items() for name in names.split()]


def _collaborations():
    shared = defaultdict(list)
    for work, (_, team, _) in sorted(_WORKS.items()):
        for pair in combinations(sorted(team.split()), 2):
            shared[pair].append(work)
    for (a, b), works in shared.items():
        years = [_WORKS[work][0] for work in works if _WORKS[work][0]]
        yield {
            "person_a": a,
            "person_b": b,
            "n_works": len(works),
            "weight": sum(1 / _WORKS[work][1].count(" ") for work in works),
            "first_year": min(years, default=None),
            "last_year": max(years, default=None),
            "work_ids": works,
        }
