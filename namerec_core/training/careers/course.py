"""A recipe and its data -> the bundle that finds career facts."""

import json
import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import torch
from safetensors.numpy import save_file

from namerec_core.facts.careers.fact import ROLES, TENSES
from namerec_core.facts.careers.finding import best_organisation, statements_in
from namerec_core.facts.careers.forest import Forest
from namerec_core.facts.careers.institutions import known_institutions
from namerec_core.facts.careers.networks import BUNDLE_FORMAT, CONFIG_FILE, TRAITS_FILE, WEIGHTS_FILE
from namerec_core.facts.careers.organisations import Organisation, OrganisationTagger
from namerec_core.facts.careers.questions.answers import Statement
from namerec_core.facts.careers.reading import Reading
from namerec_core.storage.config_files import checked, read_toml
from namerec_core.training.careers.examples import PageExamples, Question
from namerec_core.training.careers.forests import Fitted, Loss, any_says_so, fit_forest, one_class, one_is_right
from namerec_core.training.careers.labels import (
    LabelledPage,
    pages_of_test_sites,
    read_marked_pages,
    read_organisations,
    read_pages,
    read_sites,
)
from namerec_core.training.careers.made_up import made_up_pages
from namerec_core.training.careers.recipe import CareersRecipe
from namerec_core.training.careers.tagger import fit_tagger, word_vectors
from namerec_core.training.careers.writing import Someone

_FULL_PAGE, _PAGE_OF_A_SITE = 25, 0.4


def train(recipe: Path, data: Path, out: Path) -> None:
    settings = checked(CareersRecipe, read_toml(recipe), source=recipe)
    index = settings.held_out
    held_out = pages_of_test_sites(data / index.pages, data / index.sites) if index else set()
    pages = [page for one in settings.sources for page in read_pages(data / one.labels, data / one.pages, held_out)]
    pages += read_marked_pages(recipe.parent / settings.marked, data) if settings.marked else []
    of_sites = [page for one in settings.sites for page in read_sites(data / one.labels, data / one.pages)]
    organisations = sorted(
        {*organisation_names(pages)}.union(*(read_organisations(data / one) for one in settings.organisations))
    )
    random.seed(settings.seed)
    torch.manual_seed(settings.seed)
    made_up = made_up_pages(plain_names(pages), organisations, settings.n_made_up)
    words, vectors = word_vectors(settings.tagger)
    tagger = fit_tagger([*pages, *made_up], words, vectors, organisations, settings.tagger)
    forests = fit_forests(pages, made_up, of_sites, OrganisationTagger(*tagger, words), settings)
    write_bundle(out, forests | {"tagger": tagger}, words, settings)


def plain_names(pages: Sequence[LabelledPage]) -> list[Someone]:
    pairs = {(one.first_name or "", one.last_name or "") for page in pages for one in page.page.mentions}
    return sorted(Someone(*pair) for pair in pairs if all(re.fullmatch("[A-Z][a-zà-ÿ]{2,}", part) for part in pair))


def organisation_names(pages: Sequence[LabelledPage]) -> list[str]:
    names = {label.organisation.removeprefix("The ") for page in pages for label in page.labels if label.organisation}
    return sorted(names | {name for spellings in known_institutions() for name in spellings})


def fit_forests(
    real: Sequence[LabelledPage],
    made_up: Sequence[LabelledPage],
    of_sites: Sequence[LabelledPage],
    tagger: OrganisationTagger,
    recipe: CareersRecipe,
) -> dict[str, Fitted]:
    """The later forests learn from what the earlier ones find."""
    pages = [*real, *made_up]
    examples = [PageExamples(Reading(page.page, page.owner, page.citations, tagger), page) for page in pages]
    # The entries of a long list are alike, so each counts for less.
    weights = [min(1, _FULL_PAGE / max(1, len(page.labels))) for page in pages]
    weights[len(real) :] = [weight * recipe.made_up_weight for weight in weights[len(real) :]]

    def fit(ask: Callable[[PageExamples], Iterable[Question]], loss: Loss, n_outputs: int = 1) -> Fitted:
        asked = list(zip((list(ask(page)) for page in examples), weights, strict=True))
        return fit_forest(asked, loss, recipe.role_forest if ask is PageExamples.roles else recipe.forests, n_outputs)

    fitted = {
        "role": fit(PageExamples.roles, one_class, len(ROLES)),
        "subject": fit(PageExamples.subjects, any_says_so),
        "tense": fit(PageExamples.tenses, one_class, len(TENSES)),
        "organisation": fit(PageExamples.organisations, one_is_right),
        "year": fit(PageExamples.years, one_is_right),
    }
    forests = {name: Forest(*one) for name, one in fitted.items()}
    site_examples = [PageExamples(Reading(page.page, page.owner, page.citations, tagger), page) for page in of_sites]
    found = {page: list(statements_in(page.reading, forests)) for page in (*examples, *site_examples)}

    def affiliations(page: PageExamples) -> Iterable[Question]:
        placed: dict[Organisation, list[Statement]] = defaultdict(list)
        for statement in found[page]:
            if organisation := best_organisation(page.reading, statement, forests["organisation"])[1]:
                placed[organisation].append(statement)
        return page.affiliations(placed)

    fitted["pair"] = fit(lambda page: page.pairs(found[page]), any_says_so)
    examples += site_examples
    weights += [_PAGE_OF_A_SITE] * len(site_examples)
    return fitted | {"affiliation": fit(affiliations, one_is_right)}


def write_bundle(out: Path, networks: Mapping[str, Fitted], words: list[str], recipe: CareersRecipe) -> None:
    out.mkdir(parents=True, exist_ok=True)
    tensors = {f"{name}.{part}": tensor for name, one in networks.items() for part, tensor in one.weights.items()}
    save_file(tensors, out / WEIGHTS_FILE)
    traits = {name: one.traits for name, one in networks.items()} | {"words": words}
    (out / TRAITS_FILE).write_text(json.dumps(traits, ensure_ascii=False, separators=(",", ":")), "utf-8")
    (out / CONFIG_FILE).write_text(
        json.dumps({"format": BUNDLE_FORMAT, "recipe": recipe.model_dump()}, indent=2) + "\n"
    )
