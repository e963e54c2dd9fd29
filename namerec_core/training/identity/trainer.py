"""Builds the bundle from a recipe.

The scorer meets profiles that it has merged itself. So it learns in passes: each resolves new crawls with the scorer of
the pass before, and keeps the pairs that came up. The first pass is led by the truth.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Literal

import torch

from namerec_core.facts.page_facts import PageFacts
from namerec_core.identity.blocks import resolve_all
from namerec_core.identity.display import PERSONHOOD
from namerec_core.identity.features import FEATURES, Summary
from namerec_core.identity.model import IdentityModel, Network
from namerec_core.identity.resolving import Pair
from namerec_core.storage.config_files import checked, read_toml
from namerec_core.training.corpora.bibliographies import read_anthology, read_bibtex, read_pubmed
from namerec_core.training.identity import aminer, real_sites
from namerec_core.training.identity.anthology import read_papers
from namerec_core.training.identity.counting import build_lexicon
from namerec_core.training.identity.crawls import Labelled, labelled
from namerec_core.training.identity.fitting import Example, fit
from namerec_core.training.identity.made_up import MadeUpCrawl, Material, World

_LAST_YEAR = 2019
_RULES = ("same_site", "same_page", "site_owner", "shared_work")
# What is joined is a profile's likeliest pair, so the others matter less.
_SHARE_OF_OTHER_PAIRS = 0.25


@dataclass(frozen=True)
class Recipe:
    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012

    architecture: Literal["identity"]
    anthology: str
    aminer: str
    bibtex: list[str]
    pubmed: str
    sites: str
    sites_truth: str
    pages: str
    pages_truth: str
    reviewed_sites: str
    review: str
    encoder: str
    n_words: int
    word_width: int
    widths: list[int]
    n_passes: int
    n_steps: int
    aminer_weight: float
    n_recombinations: int
    least_to_join: float
    seed: int
    worlds: list[World]


@dataclass(frozen=True)
class Sources:
    material: Material
    names: list[list[aminer.Entry]]
    sites: list[PageFacts]
    authors: dict[str, str]
    """Who the mentions of `sites` are."""


def train(recipe: Path, data: Path, out: Path) -> None:
    settings = checked(Recipe, read_toml(recipe), source=recipe)
    torch.manual_seed(settings.seed)
    model = learn_pairs(settings, read_sources(settings, data))
    pages, labels = real_sites.read_pages(data / settings.pages), real_sites.read_labels(data / settings.pages_truth)
    examples = [Example(*example) for example in real_sites.personhood_examples(pages, labels, model)]
    pages, labels = (
        real_sites.read_pages(data / settings.reviewed_sites),
        real_sites.read_labels(recipe.parent / settings.review),
    )
    examples += [Example(*example) for example in real_sites.reviewed_examples(pages, labels, model)]
    replace(model, personhood=fit(examples, list(PERSONHOOD.values()), (), settings.n_steps)).save(out)


def read_sources(recipe: Recipe, data: Path) -> Sources:
    papers = read_papers(data / recipe.anthology, range(_LAST_YEAR + 1))
    others = [*(list(read_bibtex(data / path)) for path in recipe.bibtex), list(read_pubmed(data / recipe.pubmed))]
    corpora = [list(read_anthology(data / recipe.anthology)), *others]
    lexicon = build_lexicon(corpora, papers, recipe.encoder, recipe.n_words, recipe.word_width)
    names, sites = aminer.read_names(data / recipe.aminer, "tuning"), real_sites.read_pages(data / recipe.sites)
    institutions = sorted({entry.institution for entries in names for entry in entries} - {""})
    material = Material(papers, [work for corpus in others for work in corpus], institutions, lexicon)
    return Sources(
        material, names, sites, real_sites.true_authors(sites, real_sites.read_labels(data / recipe.sites_truth))
    )


def learn_pairs(recipe: Recipe, sources: Sources) -> IdentityModel:
    rng, untrained = Random(recipe.seed), Network([])
    model = IdentityModel(sources.material.lexicon, untrained, untrained, {"other": 1.0}, recipe.least_to_join)
    examples: list[Example] = []
    verdicts: dict[str, list[bool]] = defaultdict(list)
    for number in range(recipe.n_passes):
        if number == 1:
            examples = []
        for crawl, weight in _crawls(recipe, sources, model, rng):
            recorder = _Recorder(crawl, model.pairs if number else None, weight, rng)
            for reason, is_right in crawl.joins(resolve_all(crawl.profiles, model, recorder)):
                verdicts[reason.kind] += [is_right] * (number > 0)
            examples += recorder.examples
        model = replace(model, pairs=fit(examples, list(FEATURES.values()), recipe.widths, recipe.n_steps))
    verdicts["other"] = [verdict for rule in _RULES for verdict in verdicts[rule]]
    rules = (rule for rule in (*_RULES, "other") if len(verdicts[rule]) >= 100)
    return replace(model, rule_scores={rule: round(sum(verdicts[rule]) / len(verdicts[rule]), 3) for rule in rules})


def _crawls(recipe: Recipe, sources: Sources, model: IdentityModel, rng: Random) -> Iterator[tuple[Labelled, float]]:
    """Each with the weight of its pairs."""
    for world in recipe.worlds:
        crawl = MadeUpCrawl(world, sources.material, rng)
        yield labelled(crawl.pages, crawl.truth, model), 1.0
    yield labelled(sources.sites, sources.authors, model), 1.0
    for entries in (one for _ in range(recipe.n_recombinations) for one in aminer.recombined(sources.names, rng)):
        yield aminer.labelled_name(entries, model.lexicon), recipe.aminer_weight / 2
    for entries in sources.names:
        yield aminer.labelled_name(entries, model.lexicon), recipe.aminer_weight
        # As a crawl would have it: some of the papers, and seldom an institution.
        some = [entry._replace(institution="") for entry in entries if rng.random() < 0.4]
        yield aminer.labelled_name(some, model.lexicon), recipe.aminer_weight / 2


class _Recorder:
    """A scorer that keeps what it was asked, with the truth."""

    def __init__(self, crawl: Labelled, network: Network | None, weight: float, rng: Random) -> None:
        self._crawl, self._network, self._weight, self._rng = crawl, network, weight, rng
        self._who: dict[Summary, str | None] = {}
        self.examples: list[Example] = []

    def __call__(self, pairs: Sequence[Pair], features: Sequence[Sequence[float]]) -> Sequence[float]:
        self._who |= {one: self._crawl.who(one.profile) for pair in pairs for one in pair if one not in self._who}
        labels = [self._who[a] == self._who[b] for a, b in pairs]
        scores = self._network(features) if self._network else [x * self._rng.uniform(0.4, 1) for x in labels]
        likeliest = {pairs[n][1]: n for n in sorted(range(len(pairs)), key=scores.__getitem__)}
        for n, (_, small) in enumerate(pairs):
            is_likeliest = self._network and likeliest[small] == n
            if is_likeliest or self._rng.random() < _SHARE_OF_OTHER_PAIRS:
                self.examples.append(Example(features[n], labels[n], self._weight))
        return scores
