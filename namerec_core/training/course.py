"""What a model that labels words learns from."""

from pathlib import Path
from random import Random

import torch
from torch import Tensor

from namerec_core.evaluation.metrics import Tally, tally_pages
from namerec_core.inference.bundles import find_bundle
from namerec_core.inference.devices import has_fast_bfloat16
from namerec_core.inference.weights import load_model
from namerec_core.inference.word_finder import WordFinder
from namerec_core.models.tagger import Tagger
from namerec_core.training.batches import Batch, make_batches
from namerec_core.training.corpora.labelled import read_labelled
from namerec_core.training.corpora.pages import read_unlabelled_pages
from namerec_core.training.pretrained import initial_tagger
from namerec_core.training.recipe import Recipe, Stage, listed
from namerec_core.training.sources import Sources
from namerec_core.training.teacher import taught


class TaggerCourse:
    def __init__(self, recipe: Recipe, data: Path, device: torch.device) -> None:
        pages, self._dev = recipe.read_splits(data, read_labelled)
        self._sources = Sources(data, pages, commercial=recipe.commercial)
        self._teacher = load_model(find_bundle(recipe.teacher), Tagger).to(device) if recipe.teacher else None
        self._unlabelled = (
            page
            for path in listed(recipe.unlabelled)
            for page in read_unlabelled_pages(data / path, data / listed(recipe.train)[0])
        )
        self.model = initial_tagger(recipe).to(device)

    def batches(self, stage: Stage, rng: Random) -> list[Batch]:
        if self._teacher and "taught" in stage.extra and not self._sources.taught:
            self._sources.taught = taught(self._teacher, self.model, self._unlabelled)
        texts = self._sources.epoch(stage.swap_rate, stage.recase_rate, stage.extra, rng)
        return make_batches(texts, self.model.vocabulary, stage, rng)

    def loss(self, batch: Batch) -> Tensor:
        device = self.model.device
        is_safe = device.type == "cpu" or self.model.trains_in_bfloat16_on_gpu
        with torch.autocast(device.type, torch.bfloat16, enabled=is_safe and has_fast_bfloat16(device)):
            return self.model.loss(batch.passages, batch.classes)

    def score(self) -> dict[str, Tally]:
        return tally_pages(self._dev, WordFinder(self.model).find([page.text for page in self._dev], batch_tokens=8192))
