"""Recipe -> trained bundle, with its model card."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from namerec_core.evaluation.metrics import Tally
from namerec_core.inference.bundles import open_bundle
from namerec_core.inference.devices import choose_device
from namerec_core.inference.weights import load_model, save_model
from namerec_core.models.architectures import ARCHITECTURES, Labels
from namerec_core.models.name_model import NameModel
from namerec_core.storage.config_files import read_text
from namerec_core.training.chinese.course import LatticeCourse
from namerec_core.training.course import TaggerCourse
from namerec_core.training.pretrained import starting_bundle
from namerec_core.training.recipe import Recipe, read_recipe
from namerec_core.training.trainer import Course, Trainer

_COURSES: dict[Labels, Callable[[Recipe, Path, torch.device], Course[Any]]] = {
    Labels.WORDS: TaggerCourse,
    Labels.CHARACTERS: LatticeCourse,
}
_CARD = """\
# {label}

Trained with `namerec train` from `{pretrained}`. The licences of that model, and of the data that the recipe
names, apply to it.

| On the dev data | Precision | Recall | F1 |
|---|---|---|---|
{scores}

## Recipe

```toml
{recipe}
```
"""


def train_bundle(recipe_file: Path, data: Path, out: Path, device: str) -> dict[str, Tally]:
    """Returns the scores of the stored bundle on the dev pages."""
    recipe, target = read_recipe(recipe_file), choose_device(device)
    course = _COURSES[ARCHITECTURES[recipe.architecture].labels](recipe, data, target)
    out.mkdir(parents=True, exist_ok=True)
    checkpoint = out / "checkpoint.pt"
    Trainer(course, recipe, checkpoint).run()
    # Fine-tuning moves a weight by less than a step of int8, so rounding would put it back where it started.
    save_model(course.model, out, quantised=starting_bundle(recipe) is None)
    checkpoint.unlink()

    bundle = open_bundle(out)
    course.model = load_model(bundle, NameModel).to(target)
    tallies = course.score()
    card = _CARD.format(
        label=bundle.label,
        pretrained=recipe.pretrained,
        scores="\n".join(
            f"| {level} | {t.precision:.2f} | {t.recall:.2f} | {t.f1:.2f} |" for level, t in tallies.items()
        ),
        recipe=read_text(recipe_file).strip(),
    )
    (out / "README.md").write_text(card, "utf-8")
    return tallies
