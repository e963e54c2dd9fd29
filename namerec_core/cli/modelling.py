from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from namerec_core.cli.arguments import settings_from
from namerec_core.cli.printing import plural, print_table
from namerec_core.errors import UsageError
from namerec_core.models.catalog import find_bundles
from namerec_core.recognizer import Recognizer
from namerec_core.training.corpora.labelled import read_labelled
from namerec_core.training.metrics import Tally, calibration, tally_pages
from namerec_core.training.recipe import find_recipe


def train(arguments: Namespace) -> None:
    recipe = find_recipe(arguments.recipe)
    out = arguments.out or Path("trained", recipe.stem)

    from namerec_core.training.bundling import train_bundle

    _print_scores(train_bundle(recipe, arguments.data, out, settings_from(arguments).device))
    print(f"\nThese scores are on the dev pages. Use the bundle with --model {out}")


def evaluate(arguments: Namespace) -> None:
    settings = settings_from(arguments)
    bundle, *fallbacks = find_bundles(settings.model)
    if arguments.hops is not None:
        if bundle.architecture != "isbert" or arguments.hops < 0:
            raise UsageError("--hops: takes a number from 0, and an IsBERT model")
        bundle = replace(bundle, settings=bundle.settings | {"n_hops": arguments.hops})
    pages = read_labelled(arguments.data)
    recognizer = Recognizer([bundle, *fallbacks], settings.device, **settings.reading)
    found = recognizer.recognize(page.text for page in tqdm(pages, unit="page", leave=False, disable=None))
    print(f"{bundle.label} on {plural(len(pages), 'page')} with {plural(sum(len(p.names) for p in pages), 'name')}\n")
    calibrated = calibration(pages, found)
    _print_scores(tally_pages(pages, found) | {f"name, confidence >= {t}": n for t, n in calibrated.above.items()})
    print(f"\nExpected calibration error: {calibrated.error:.4f}")


def _print_scores(tallies: dict[str, Tally]) -> None:
    rows = ((level, tally.precision, tally.recall, tally.f1) for level, tally in tallies.items())
    print_table(("level", "precision", "recall", "F1"), rows)
