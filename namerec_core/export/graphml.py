"""People, collaborations and advising as GraphML, written as a stream."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape, quoteattr

from namerec_core.analysis.tables import Tables

_ATTRIBUTES = {
    "node": {
        **dict.fromkeys(
            ("label", "display_name", "first_name", "middle_name", "last_name", "homepage_url", "orcid"), "string"
        ),
        **dict.fromkeys(("n_mentions", "n_pages", "n_works"), "long"),
    },
    "edge": {
        "n_works": "long",
        "weight": "double",
        **dict.fromkeys(("first_year", "last_year"), "int"),
        **dict.fromkeys(("kind", "student_id", "adviser_id"), "string"),
    },
}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_graphml(tables: Tables, path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        for owner, attributes in _ATTRIBUTES.items():
            for name, kind in attributes.items():
                file.write(f'<key id="{owner}_{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n')
        file.write('<graph edgedefault="undirected">\n')
        for person in tables.rows("people"):
            data = _data("node", person | {"label": person["display_name"]})  # Gephi shows `label`
            file.write(f"<node id={quoteattr(person['person_id'])}>{data}</node>\n")
        for edge in _edges(tables):
            ends = f"source={quoteattr(edge['person_a'])} target={quoteattr(edge['person_b'])}"
            file.write(f"<edge {ends}>{_data('edge', edge)}</edge>\n")
        file.write("</graph>\n</graphml>\n")


def _edges(tables: Tables) -> Iterator[dict[str, Any]]:
    """One edge a pair: most tools cannot read a graph that mixes directed edges in, or lose parallel ones."""
    advising = {tuple(sorted(row.values())): row for row in tables.rows_if_any("advising", "student_id", "adviser_id")}
    for edge in tables.rows("collaborations"):
        advised = advising.pop((edge["person_a"], edge["person_b"]), {})
        yield edge | advised | {"kind": "advising" if advised else "collaboration"}
    for (a, b), advised in advising.items():
        yield advised | {"person_a": a, "person_b": b, "kind": "advising", "n_works": 0, "weight": 0.0}


def _data(owner: str, row: dict[str, Any]) -> str:
    values = ((name, _NOT_IN_XML.sub(" ", str(row[name]))) for name in _ATTRIBUTES[owner] if row.get(name) is not None)
    return "".join(f'<data key="{owner}_{name}">{escape(value)}</data>' for name, value in values)
