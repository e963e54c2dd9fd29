"""Puts rows of our own into a copy of some tables."""

import shutil

import pyarrow as pa
from deltalake import DeltaTable, write_deltalake

from tests.support.tables import rows


def with_careers(tables, folder):
    """Novak advised Okafor, with whom he has published, and she advises Tanaka. Returns the copy and their ids."""
    copy = shutil.copytree(tables, folder)
    ids = {
        person["last_name"]: person["person_id"] for person in sorted(rows(copy, "people"), key=lambda x: x["n_works"])
    }
    okafor = {"person_id": ids["Okafor"], "role": "professor", "confidence": 0.9}
    replaced = {
        "advising": [
            {"student_id": ids[student], "adviser_id": ids[adviser], "confidence": 0.9}
            for student, adviser in (("Okafor", "Novak"), ("Tanaka", "Okafor"))
        ],
        "positions": [
            okafor | {"title": "Associate Professors", "organisation": "Leeds", "current": True},
            okafor | {"title": "Reader", "organisation": "Doubtful", "current": True, "confidence": 0.81},
            okafor | {"title": "Assistant Professor", "organisation": "University of Aston", "current": False},
        ],
        "degrees": [okafor | {"degree": "phd", "organisation": "Yale"}],
    }
    for table, new in replaced.items():
        schema = pa.schema(DeltaTable(copy / table).schema().to_arrow())
        write_deltalake(copy / table, pa.Table.from_pylist(new, schema), mode="overwrite")
    return copy, ids
