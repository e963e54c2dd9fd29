"""A recipe and its data -> the bundle that finds career facts."""

import json
import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file

from namerec_core.facts.careers import questions
from namerec_core.facts.careers.finding import best_answer, statements_in
from namerec_core.facts.careers.institutions import known_institutions
from namerec_core.facts.careers.networks import BUNDLE_FORMAT, CONFIG_FILE, TRAITS_FILE, WEIGHTS_FILE, Judge
from namerec_core.facts.careers.organisations import Organisation, OrganisationTagger
from namerec_core.facts.careers.questions import Statement
from namerec_core.facts.careers.reading import Reading
from namerec_core.storage.config_files import checked, read_toml
from namerec_core.training.careers.examples import PageExamples
from namerec_core.training.careers.judges import Fitted, fit_choices, fit_pairs, fit_subjects
from namerec_core.training.careers.labels import LabelledPage, labelled, pages_of_test_sites, read_labels, read_pages
from namerec_core.training.careers.made_up import made_up_pages
from namerec_core.training.careers.recipe import CareersRecipe
from namerec_core.training.careers.tagger import fit_tagger, word_vectors


def train(recipe: Path, data: Path, out: Path) -> None:
    settings = checked(CareersRecipe, read_toml(recipe), source=recipe)
    index = settings.held_out
    held_out = pages_of_test_sites(data / index.pages, data / index.sites) if index else set()
    pages = []
    for source in settings.sources:
        labels = read_labels(data / source.labels)
        pages += [labelled(page, labels[key]) for key, page in read_pages(data / source.pages, labels.keys() - held_out)]
    random.seed(settings.seed)
    torch.manual_seed(settings.seed)
    made_up = made_up_pages(pages, organisation_names(pages), settings.n_made_up)
    words, vectors = word_vectors(settings.tagger)
    tagger = fit_tagger([*pages, *made_up], words, vectors, organisation_names(pages), settings.tagger)
    judges = fit_judges(pages, made_up, OrganisationTagger(*tagger, words), settings)
    write_bundle(out, judges | {"tagger": tagger}, words, settings)


def organisation_names(pages: Sequence[LabelledPage]) -> list[str]:
    names = {label.organisation.removeprefix("The ") for page in pages for label in page.labels if label.organisation}
    return sorted(names | {name for spellings in known_institutions() for name in spellings})


def fit_judges(
    real: Sequence[LabelledPage], made_up: Sequence[LabelledPage], tagger: OrganisationTagger, recipe: CareersRecipe
) -> dict[str, Fitted]:
    """The later judges learn from what the earlier ones find."""
    pages, settings = [*real, *made_up], recipe.judges
    weights = [1.0] * len(real) + [recipe.made_up_weight] * len(made_up)
    readings = [Reading(page.page, page.owner, page.citations, tagger) for page in pages]
    examples = [PageExamples(reading, page) for reading, page in zip(readings, pages, strict=True)]
    fitted = {
        "subject": fit_subjects([list(page.subjects()) for page in examples], weights, settings),
        "organisation": fit_choices([list(page.organisations()) for page in examples], weights, settings),
        "year": fit_choices([list(page.years()) for page in examples], weights, settings),
    }
    of_subjects, of_organisations = Judge(*fitted["subject"]), Judge(*fitted["organisation"])
    pairs, affiliations = [], []
    for reading, page in zip(readings, examples, strict=True):
        statements = list(statements_in(reading, of_subjects))
        placed: dict[Organisation, list[Statement]] = defaultdict(list)
        for statement in statements:
            if organisation := best_answer(questions.organisations(reading, statement), of_organisations)[0]:
                placed[organisation].append(statement)
        pairs.append(list(page.pairs(statements)))
        affiliations.append(list(page.affiliations(placed)))
    return fitted | {
        "pair": fit_pairs(pairs, weights, settings),
        "affiliation": fit_choices(affiliations, weights, settings),
    }


def write_bundle(out: Path, networks: Mapping[str, Fitted], words: list[str], recipe: CareersRecipe) -> None:
    out.mkdir(parents=True, exist_ok=True)
    tensors = {
        f"{name}.{part}": tensor.astype(np.float16) for name, one in networks.items() for part, tensor in one.weights.items()
    }
    save_file(tensors, out / WEIGHTS_FILE)
    traits = {name: one.traits for name, one in networks.items()} | {"words": words}
    (out / TRAITS_FILE).write_text(json.dumps(traits, ensure_ascii=False, separators=(",", ":")), "utf-8")
    (out / CONFIG_FILE).write_text(json.dumps({"format": BUNDLE_FORMAT, "recipe": recipe.model_dump()}, indent=2) + "\n")
