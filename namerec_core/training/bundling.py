"""Recipe -> trained bundle, with its model card."""

from pathlib import Path

from namerec_core.config_files import read_text
from namerec_core.models.bundle import load_tagger, save_tagger
from namerec_core.models.catalog import open_bundle
from namerec_core.models.devices import choose_device
from namerec_core.recognizer import Recognizer
from namerec_core.training.corpora.labelled import read_labelled
from namerec_core.training.corpora.pages import read_unlabelled_pages
from namerec_core.training.metrics import Tally
from namerec_core.training.pretrained import initial_tagger
from namerec_core.training.recipe import Recipe, read_recipe
from namerec_core.training.sources import Sources
from namerec_core.training.teacher import Teacher
from namerec_core.training.trainer import Trainer, score

_CARD = """\
# {label}

Trained with `namerec train` from `{pretrained}`, on {n_pages} labelled pages. The licences of that model and of
the data that the recipe names apply to it.

| On the dev pages | Precision | Recall | F1 |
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
    sources, dev = recipe_sources(recipe, data, device), read_labelled(data / recipe.dev)
    tagger = initial_tagger(recipe).to(target)
    out.mkdir(parents=True, exist_ok=True)
    checkpoint = out / "checkpoint.pt"
    Trainer(tagger, recipe, sources, dev, checkpoint).run()
    save_tagger(tagger, out)
    checkpoint.unlink()

    bundle = open_bundle(out)
    tallies = score(load_tagger(bundle).to(target), dev)
    card = _CARD.format(
        label=bundle.label,
        pretrained=recipe.pretrained,
        n_pages=len(sources.pages),
        scores="\n".join(
            f"| {level} | {t.precision:.2f} | {t.recall:.2f} | {t.f1:.2f} |" for level, t in tallies.items()
        ),
        recipe=read_text(recipe_file).strip(),
    )
    (out / "README.md").write_text(card, "utf-8")
    return tallies


def recipe_sources(recipe: Recipe, data: Path, device: str) -> Sources:
    pages, teacher = read_labelled(data / recipe.train), None
    if recipe.teacher and recipe.unlabelled:
        teacher = Teacher(Recognizer.load(recipe.teacher, device), read_unlabelled_pages(data / recipe.unlabelled))
    return Sources(data, pages, teacher)
