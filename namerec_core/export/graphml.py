"""People, collaborations and advising as GraphML, written as a stream."""

import json
import re
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from namerec_core.export.people import ADDED_COLUMNS, described_people
from namerec_core.export.selection import Selection
from namerec_core.storage.schemas import Row

_ATTRIBUTES = {
    "node": {
        **dict.fromkeys(
            ("label", "display_name", "first_name", "middle_name", "last_name", "homepage_url", "orcid"), "string"
        ),
        **dict.fromkeys(("n_mentions", "n_pages", "n_works"), "long"),
        **dict.fromkeys(ADDED_COLUMNS, "string"),
    },
    "edge": {
        "n_works": "long",
        "weight": "double",
        **dict.fromkeys(("first_year", "last_year"), "int"),
        **dict.fromkeys(("kind", "student_id", "adviser_id"), "string"),
    },
}
# One edge a pair: most tools cannot read a graph that mixes directed edges in, or lose parallel ones.
_EDGES = """
    SELECT person_a, person_b, coalesce(n_works, 0) AS n_works, coalesce(weight, 0) AS weight, first_year, last_year,
        if(student_id IS NULL, 'collaboration', 'advising') AS kind, student_id, adviser_id
    FROM collaborations FULL JOIN (
        SELECT least(student_id, adviser_id) AS person_a, greatest(student_id, adviser_id) AS person_b, * FROM advising
    ) USING (person_a, person_b)
    ORDER BY person_a, person_b
"""
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_graphml(selection: Selection, path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        for owner, attributes in _ATTRIBUTES.items():
            for name, kind in attributes.items():
                file.write(f'<key id="{owner}_{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n')
        file.write('<graph edgedefault="undirected">\n')
        for person in described_people(selection):
            data = _data("node", person | {"label": person["display_name"]})  # Gephi shows `label`
            file.write(f"<node id={quoteattr(person['person_id'])}>{data}</node>\n")
        for edge in selection.rows(_EDGES):
            ends = f"source={quoteattr(edge['person_a'])} target={quoteattr(edge['person_b'])}"
            file.write(f"<edge {ends}>{_data('edge', edge)}</edge>\n")
        file.write("</graph>\n</graphml>\n")


def _data(owner: str, row: Row) -> str:
    values = ((name, _text(row[name])) for name in _ATTRIBUTES[owner] if row[name] is not None)
    return "".join(f'<data key="{owner}_{name}">{escape(value)}</data>' for name, value in values)


def _text(value: object) -> str:
    """GraphML has no lists."""
    return _NOT_IN_XML.sub(" ", json.dumps(value, ensure_ascii=False) if isinstance(value, list) else str(value))
