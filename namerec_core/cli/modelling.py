from argparse import Namespace
from collections import Counter
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from tqdm import tqdm

from namerec_core.cli.arguments import settings_from
from namerec_core.cli.printing import plural, print_table, with_parts
from namerec_core.errors import UsageError
from namerec_core.evaluation.entities import score_entities
from namerec_core.evaluation.metrics import Tally, calibration, tally_pages
from namerec_core.evaluation.mistakes import compare, mistakes
from namerec_core.inference.bundles import AUTO, Bundle, find_bundle, find_bundles
from namerec_core.inference.recognizer import Recognizer
from namerec_core.inference.weights import load_model
from namerec_core.models.architectures import Labels
from namerec_core.models.lattice.model import Lattice
from namerec_core.names.entities import PERSON_TYPES
from namerec_core.names.labelling import LabelledText
from namerec_core.names.name import Name, context
from namerec_core.storage.config_files import read_toml
from namerec_core.training.corpora.characters import has_character_columns, read_character_columns
from namerec_core.training.corpora.labelled import read_labelled
from namerec_core.training.recipe import find_recipe

_TRAINERS = {"citations": "citations.course", "careers": "careers.course", "identity": "identity.trainer"}
"""Of the models that are no name models."""
_MISTAKES = {"only first": "missed", "only second": "not a name", "words": "wrong words", "parts": "wrong parts"}

_Answers = tuple[str, list[list[Name]]]
"""A model's label, and its names for each page."""


def train(arguments: Namespace) -> None:
    recipe = find_recipe(arguments.recipe)
    out = arguments.out or Path("trained", recipe.stem)

    architecture = str(read_toml(recipe).get("architecture"))
    try:
        trainer = import_module(f"namerec_core.training.{_TRAINERS.get(architecture, 'bundling')}")
    except ModuleNotFoundError as error:
        raise UsageError(f"training needs {error.name}; install namerec[train], or run `scripts/setup dev`") from error

    if architecture in _TRAINERS:
        trainer.train(recipe, arguments.data, out)
        print(f"To use the bundle, copy {out} over namerec_core/weights/{architecture}; docs/training.md has the steps")
        return
    _print_scores(trainer.train_bundle(recipe, arguments.data, out, settings_from(arguments).device))
    print(f"\nThese scores are on the dev pages. Use the bundle with --model {out}")


def evaluate(arguments: Namespace) -> None:
    settings = settings_from(arguments)
    bundles, rival = _with_hops(_to_score(settings.model), arguments.hops), arguments.against
    rival_bundles = rival and _to_score(rival)
    if arguments.errors < 0:
        raise UsageError("--errors: must be 0 or more")
    pages = read_labelled(arguments.data)

    def names_by(bundles: list[Bundle]) -> list[list[Name]]:
        recognizer = Recognizer(bundles, settings.device, **settings.inference_options)
        return recognizer.recognize(page.text for page in tqdm(pages, unit="page", leave=False, disable=None))

    label, found = bundles[0].label, names_by(bundles)
    print(f"{label} on {plural(len(pages), 'page')} with {plural(sum(len(p.names) for p in pages), 'name')}\n")
    calibrated = calibration(pages, found)
    _print_scores(tally_pages(pages, found) | {f"name, confidence >= {t}": n for t, n in calibrated.above.items()})
    print(f"\nExpected calibration error: {calibrated.error:.4f}")
    if bundles[0].traits.labels is Labels.CHARACTERS and has_character_columns(arguments.data):
        _print_entity_scores(bundles[0], arguments.data)
    _print_mistakes(pages, found, arguments.errors)
    if rival_bundles:
        _print_comparison(pages, (label, found), (rival_bundles[0].label, names_by(rival_bundles)))


def _to_score(model: str) -> list[Bundle]:
    """A user's bundle is scored alone, like the shipped model that it is compared with."""
    return find_bundles(model) if model == AUTO else [find_bundle(model)]


def _with_hops(bundles: list[Bundle], n_hops: int | None) -> list[Bundle]:
    if n_hops is None:
        return bundles
    if "n_hops" not in bundles[0].settings or n_hops < 0:
        raise UsageError("--hops: takes a number from 0, and an IsBERT model")
    return [replace(bundles[0], settings=bundles[0].settings | {"n_hops": n_hops}), *bundles[1:]]


def _print_entity_scores(bundle: Bundle, data: Path) -> None:
    lattice = load_model(bundle, Lattice)
    if not PERSON_TYPES.issuperset(lattice.config.entity_types):
        print("\nEntities of every type")
        _print_scores(score_entities(lattice, read_character_columns(data)))


def _print_mistakes(pages: list[LabelledText], found: list[list[Name]], limit: int) -> None:
    wrong = list(mistakes(pages, found))
    counts = Counter(_MISTAKES[one.kind] for _, one in wrong)
    print(f"\n{plural(len(wrong), 'error')}" + "".join(f"; {n:,} {kind}" for kind, n in counts.most_common()))
    if rows := [
        (_MISTAKES[one.kind], with_parts(one.first), with_parts(one.second), context(pages[page].text, one.name, 25))
        for page, one in wrong[:limit]
    ]:
        print_table(("error", "labelled", "found", "context"), rows)
    if 0 < limit < len(wrong):
        print(f"--errors {len(wrong)} lists them all")


def _print_comparison(pages: list[LabelledText], first: _Answers, second: _Answers) -> None:
    print(f"\n{second[0]} on the same pages")
    _print_scores(tally_pages(pages, second[1]))
    comparison = compare(pages, first[1], second[1])
    print(f"\nWrong only in {first[0]}: {comparison[0]:,}. Wrong only in {second[0]}: {comparison[1]:,}.")
    print(f"McNemar's exact test: p = {comparison.p_value:.2g}")


def _print_scores(tallies: dict[str, Tally]) -> None:
    rows = ((level, tally.precision, tally.recall, tally.f1) for level, tally in tallies.items())
    print_table(("level", "precision", "recall", "F1"), rows)
