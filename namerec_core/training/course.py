"""What a model that labels words learns from."""

from pathlib import Path
from random import Random

import torch
from torch import Tensor

from namerec_core.evaluation.metrics import Tally, tally_pages
from namerec_core.inference.bundles import find_bundle
from namerec_core.inference.devices import has_fast_bfloat16
from namerec_core.inference.recognizer import Recognizer
from namerec_core.inference.word_finder import WordFinder
from namerec_core.training.batches import Batch, make_batches
from namerec_core.training.corpora.labelled import read_labelled
from namerec_core.training.corpora.pages import read_unlabelled_pages
from namerec_core.training.pretrained import initial_tagger
from namerec_core.training.recipe import Recipe, Stage
from namerec_core.training.sources import Sources
from namerec_core.training.teacher import taught


class TaggerCourse:
    def __init__(self, recipe: Recipe, data: Path, device: torch.device) -> None:
        pages, self._dev = recipe.read_splits(data, read_labelled)
        self._sources = Sources(data, pages, commercial=recipe.commercial)
        if recipe.teacher and recipe.unlabelled:
            teacher = Recognizer([find_bundle(recipe.teacher)], str(device))
            self._sources.taught = taught(teacher, read_unlabelled_pages(data / recipe.unlabelled))
        self.model = initial_tagger(recipe).to(device)

    def batches(self, stage: Stage, rng: Random) -> list[Batch]:
        texts = self._sources.epoch(stage.swap_rate, stage.recase_rate, stage.extra, rng)
        return make_batches(texts, self.model.vocabulary, stage, rng)

    def loss(self, batch: Batch) -> Tensor:
        device = self.model.device
        is_safe = device.type == "cpu" or self.model.trains_in_bfloat16_on_gpu
        with torch.autocast(device.type, torch.bfloat16, enabled=is_safe and has_fast_bfloat16(device)):
            return self.model.loss(batch.passages, batch.classes)

    def score(self) -> dict[str, Tally]:
        return tally_pages(self._dev, WordFinder(self.model).find([page.text for page in self._dev], batch_tokens=8192))
