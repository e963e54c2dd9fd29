"""The rows of each table, as conf/experiments/ defines them, and how one is trained and scored."""

from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import Any

import torch

from benchmarks.experiments.fusion import Fusion
from benchmarks.experiments.intervals import Counts
from namerec_core.evaluation.metrics import tally_page
from namerec_core.inference.bundles import find_bundles
from namerec_core.inference.weights import load_model
from namerec_core.inference.word_finder import WordFinder
from namerec_core.models.name_model import NameModel
from namerec_core.models.tagger import Tagger
from namerec_core.storage.config_files import checked, project_folder, read_toml
from namerec_core.training.corpora.labelled import read_labelled
from namerec_core.training.course import TaggerCourse
from namerec_core.training.recipe import Recipe
from namerec_core.training.trainer import Trainer


@dataclass(frozen=True)
class Row:
    table: str
    title: str
    paper: str
    """The paper's figure for this row."""
    columns: dict[str, dict[str, Any]]
    recipe: dict[str, Any]
    spec: dict[str, Any]

    def file(self, out: Path) -> Path:
        return out / self.table / (self.title.replace(" ", "-") + ".json")


def read_tables() -> dict[str, list[Row]]:
    tables = {}
    for path in sorted((project_folder("conf") / "experiments").glob("*.toml")):
        table = read_toml(path)
        tables[path.stem] = [
            Row(path.stem, row["title"], row.get("paper", ""), table["columns"], table.get("recipe", {}), row)
            for row in table["rows"]
        ]
    return tables


def run_row(row: Row, data: Path, out: Path, device: torch.device) -> dict[str, Counts]:
    finder = WordFinder(_trained(row, data, row.file(out).with_suffix(".checkpoint"), device))
    results = {}
    for title, column in row.columns.items():
        shortest, longest = column.get("pieces", (0, float("inf")))
        pages = read_labelled(data / column["data"])
        pages = [page for page in pages if shortest <= len(finder.encode(page.text).passage) <= longest]
        found = finder.find([page.text for page in pages], batch_tokens=8192)
        results[title] = [
            list(astuple(tally_page(page, names)[column["level"]])) for page, names in zip(pages, found, strict=True)
        ]
    return results


def _trained(row: Row, data: Path, checkpoint: Path, device: torch.device) -> Tagger:
    """A row starts from the table's recipe or from a shipped bundle, and changes its model or its last stage."""
    if "bundle" in row.spec:
        [bundle] = find_bundles(row.spec["bundle"])
        return load_model(replace(bundle, settings=bundle.settings | row.spec.get("model", {})), NameModel).to(device)
    *earlier, last = row.recipe["stages"]
    changes = {
        "model": row.recipe["model"] | row.spec.get("model", {}),
        "stages": [*earlier, last | row.spec.get("stage", {})],
    }
    recipe = checked(Recipe, row.recipe | row.spec.get("recipe", {}) | changes, source=row.title)
    course = TaggerCourse(recipe, data, device)
    if "fusion" in row.spec:
        course.model = Fusion(course.model, **row.spec["fusion"]).to(device)
    Trainer(course, recipe, checkpoint).run()
    checkpoint.unlink()
    return course.model
