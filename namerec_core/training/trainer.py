"""The training loop: seeded, with early stopping, and resumable from its checkpoint."""

import time
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from random import Random
from typing import Any

import torch
from tqdm import tqdm

from namerec_core.errors import UsageError
from namerec_core.models.devices import has_fast_bfloat16
from namerec_core.models.reader import Reader
from namerec_core.models.tagger import Tagger
from namerec_core.names.labelling import LabelledText
from namerec_core.training.batches import Batch, make_batches
from namerec_core.training.metrics import Tally, tally_pages
from namerec_core.training.recipe import Recipe, Stage
from namerec_core.training.sources import Sources

_WARM_UP = 0.04
_CHECKPOINT_SECONDS = 120


@dataclass
class _Progress:
    stage: int = 0
    epoch: int = 0
    step: int = 0
    best_score: float = -1
    best_epoch: int = 0
    best_weights: dict[str, Any] = field(default_factory=dict)


class Trainer:
    def __init__(
        self, tagger: Tagger, recipe: Recipe, sources: Sources, dev: Sequence[LabelledText], checkpoint: Path
    ) -> None:
        self._tagger, self._recipe, self._sources, self._dev = tagger, recipe, sources, dev
        self._checkpoint = checkpoint
        self._optimizer = self._new_optimizer()
        self._progress = _Progress()
        self._saved_at = time.monotonic()

    def run(self) -> None:
        """Leaves the last stage's best weights in the tagger."""
        torch.manual_seed(self._recipe.seed)
        if self._checkpoint.exists():
            self._resume()
        config = self._tagger.config
        for stage in self._recipe.stages[self._progress.stage :]:
            self._tagger.config = replace(config, **stage.model)
            self._run_stage(stage)
            self._tagger.load_state_dict(self._progress.best_weights)
            self._optimizer = self._new_optimizer()
            self._progress = _Progress(stage=self._progress.stage + 1)
            self._save()
        self._tagger.config = config

    def _run_stage(self, stage: Stage) -> None:
        progress = self._progress
        while progress.epoch < stage.epochs and progress.epoch - progress.best_epoch < stage.patience:
            title = f"stage {progress.stage + 1}, epoch {progress.epoch + 1}"
            self._run_epoch(stage, title)
            progress.epoch, progress.step = progress.epoch + 1, 0
            tallies = score(self._tagger, self._dev)
            tqdm.write(f"{title}: dev F1 " + ", ".join(f"{level} {tally.f1:.2f}" for level, tally in tallies.items()))
            if (total := sum(tally.f1 for tally in tallies.values())) > progress.best_score:
                progress.best_score, progress.best_epoch = total, progress.epoch
                progress.best_weights = deepcopy(self._tagger.state_dict())
            self._save()

    def _run_epoch(self, stage: Stage, title: str) -> None:
        progress = self._progress
        rng = Random(f"{self._recipe.seed} {progress.stage} {progress.epoch}")
        batches = make_batches(
            self._sources.epoch(stage.swap_rate, stage.recase_rate, stage.extra, rng),
            self._tagger.vocabulary,
            passage_tokens=stage.passage_tokens,
            batch_tokens=stage.batch_tokens,
            rng=rng,
        )
        self._tagger.train()
        bar = tqdm(batches[progress.step :], title, len(batches), initial=progress.step, leave=False, mininterval=1)
        for batch in bar:
            done = (progress.epoch + (progress.step + 0.5) / len(batches)) / stage.epochs
            loss = self._step(batch, stage.learning_rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP)))
            bar.set_postfix(loss=f"{loss:.4f}", refresh=False)
            progress.step += 1
            if time.monotonic() - self._saved_at > _CHECKPOINT_SECONDS:
                self._save()

    def _step(self, batch: Batch, learning_rate: float) -> float:
        for group in self._optimizer.param_groups:
            group["lr"] = learning_rate * group["boost"]
        device = self._tagger.device
        with torch.autocast(device.type, torch.bfloat16, enabled=has_fast_bfloat16(device)):
            loss = self._tagger.loss(batch.passages, batch.classes)
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(self._tagger.parameters(), 1.0)
        self._optimizer.step()
        self._optimizer.zero_grad()
        return loss.item()

    def _new_optimizer(self) -> torch.optim.AdamW:
        """Gates and CRF transitions have far to go from their start, so they learn faster."""
        weights = {name: weight for name, weight in self._tagger.named_parameters() if weight.requires_grad}
        fast = {name for name in weights if name.startswith("hops.") or ".crf." in name}
        groups = [
            {"params": [weights[name] for name in weights if name not in fast], "boost": 1},
            {"params": [weights[name] for name in weights if name in fast], "boost": 10, "weight_decay": 0},
        ]
        return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)

    def _recipe_so_far(self, progress: _Progress) -> dict[str, Any]:
        """Stages that have not begun may change between two starts."""
        n_begun = progress.stage + bool(progress.epoch or progress.step)
        return self._recipe.model_copy(update={"stages": self._recipe.stages[:n_begun]}).model_dump()

    def _save(self) -> None:
        state = {
            "recipe": self._recipe_so_far(self._progress),
            "progress": asdict(self._progress),
            "weights": self._tagger.state_dict(),
            "optimizer": self._optimizer.state_dict(),
            "random": torch.get_rng_state(),
        }
        unfinished = self._checkpoint.with_suffix(".partial")
        torch.save(state, unfinished)
        unfinished.replace(self._checkpoint)
        self._saved_at = time.monotonic()

    def _resume(self) -> None:
        state = torch.load(self._checkpoint, map_location="cpu", weights_only=True)
        self._progress = _Progress(**state["progress"])
        if state["recipe"] != self._recipe_so_far(self._progress):
            raise UsageError(f"{self._checkpoint}: is from another recipe; delete it, or choose another --out")
        self._tagger.load_state_dict(state["weights"])
        self._optimizer.load_state_dict(state["optimizer"])
        torch.set_rng_state(state["random"])
        tqdm.write(f"resuming from {self._checkpoint}")


def score(tagger: Tagger, pages: Sequence[LabelledText]) -> dict[str, Tally]:
    return tally_pages(pages, Reader(tagger).read([page.text for page in pages], batch_tokens=8192))
