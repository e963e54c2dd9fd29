"""Corrections, set against the tables as readers see them. This needs no Spark."""

from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path

from pyarrow import compute

from namerec_core.analysis.tables import Tables
from namerec_core.corrections.anchoring import anchored
from namerec_core.corrections.correction import Correction
from namerec_core.corrections.files import read_corrections
from namerec_core.corrections.links import verdicts
from namerec_core.linking.links import Verdict
from namerec_core.storage.files import absolute, stat
from namerec_core.storage.schemas import Row


def given_corrections(file: Path, folder: str) -> list[Correction]:
    """Their ids mean what they do before the command changes anything."""
    corrections = read_corrections(file)
    has_ids = any(side.needs_anchors for one in corrections for side in one.sides)
    if not (has_ids and stat(f"{absolute(folder)}/people")):
        return corrections
    tables = Tables(folder)
    return anchored(corrections, _stored(tables), partial(_rows_with, tables))


def stored_verdicts(folder: str) -> list[Verdict]:
    tables = Tables(folder)
    return verdicts(_stored(tables), partial(_rows_with, tables))


def _stored(tables: Tables) -> list[Correction]:
    return list(map(Correction.from_row, tables.rows("corrections")))


def _rows_with(tables: Tables, table: str, column: str, values: Collection[str], columns: Sequence[str]) -> list[Row]:
    """None, where the tables' format is older than that table."""
    if not values or table not in tables.names:
        return []
    rows: list[Row] = tables.dataset(table).to_table(list(columns), compute.field(column).isin(values)).to_pylist()
    return rows
