"""People and collaborations as GraphML, written as a stream."""

import re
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
    "edge": {"n_works": "long", "weight": "double", "first_year": "int", "last_year": "int"},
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
        for edge in tables.rows("collaborations"):
            ends = f"source={quoteattr(edge['person_a'])} target={quoteattr(edge['person_b'])}"
            file.write(f"<edge {ends}>{_data('edge', edge)}</edge>\n")
        file.write("</graph>\n</graphml>\n")


def _data(owner: str, row: dict[str, Any]) -> str:
    values = ((name, _NOT_IN_XML.sub(" ", str(row[name]))) for name in _ATTRIBUTES[owner] if row[name] is not None)
    return "".join(f'<data key="{owner}_{name}">{escape(value)}</data>' for name, value in values)
