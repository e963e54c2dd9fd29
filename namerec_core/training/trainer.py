"""The training loop: seeded, with early stopping, and resumable from its checkpoint."""

import time
from copy import deepcopy
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from random import Random
from typing import Any, Generic, Protocol, TypeVar

import torch
from torch import Tensor
from tqdm import tqdm

from namerec_core.errors import UsageError
from namerec_core.evaluation.metrics import Tally
from namerec_core.training.recipe import Schedule, Stage

Batch = TypeVar("Batch")

_WARM_UP = 0.04
_CHECKPOINT_SECONDS = 120
_STEPS_PER_REPORT = 50


class Course(Protocol[Batch]):
    """A model, what it learns from, and what it is scored on."""

    model: Any

    def batches(self, stage: Stage, rng: Random) -> list[Batch]: ...

    def loss(self, batch: Batch) -> Tensor: ...

    def score(self) -> dict[str, Tally]: ...


@dataclass
class _Progress:
    stage: int = 0
    epoch: int = 0
    step: int = 0
    best_score: float = -1
    best_epoch: int = 0
    best_weights: dict[str, Any] = field(default_factory=dict)


class Trainer(Generic[Batch]):
    def __init__(self, course: Course[Batch], recipe: Schedule, checkpoint: Path) -> None:
        self._course, self._model, self._recipe = course, course.model, recipe
        self._checkpoint = checkpoint
        self._model.pretrained_vectors.requires_grad_(recipe.train_embeddings)
        self._optimizer = self._new_optimizer()
        self._progress = _Progress()
        self._saved_at = time.monotonic()

    def run(self) -> None:
        """Leaves the weights that the last stage keeps in the model."""
        torch.manual_seed(self._recipe.seed)
        if self._checkpoint.exists():
            self._resume()
        config = self._model.config
        for stage in self._recipe.stages[self._progress.stage :]:
            self._model.config = replace(config, **stage.model)
            self._run_stage(stage)
            self._model.load_state_dict(self._progress.best_weights)
            self._optimizer = self._new_optimizer()
            self._progress = _Progress(stage=self._progress.stage + 1)
            self._save()
        self._model.config = config

    def _run_stage(self, stage: Stage) -> None:
        progress = self._progress
        while progress.epoch < stage.epochs and progress.epoch - progress.best_epoch < stage.patience:
            title = f"stage {progress.stage + 1}, epoch {progress.epoch + 1}"
            self._run_epoch(stage, title)
            progress.epoch, progress.step = progress.epoch + 1, 0
            tallies = self._course.score()
            tqdm.write(f"{title}: dev F1 " + ", ".join(f"{level} {tally.f1:.2f}" for level, tally in tallies.items()))
            total = sum(tally.f1 for tally in tallies.values())
            if total > progress.best_score or stage.keep == "last":
                progress.best_score, progress.best_epoch = total, progress.epoch
                progress.best_weights = deepcopy(self._model.state_dict())
            self._save()

    def _run_epoch(self, stage: Stage, title: str) -> None:
        progress = self._progress
        rng = Random(f"{self._recipe.seed} {progress.stage} {progress.epoch}")
        batches = self._course.batches(stage, rng)
        self._model.train()
        bar = tqdm(batches[progress.step :], title, len(batches), initial=progress.step, leave=False, mininterval=1)
        for batch in bar:
            done = (progress.epoch + (progress.step + 0.5) / len(batches)) / stage.epochs
            loss = self._step(batch, stage.learning_rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP)))
            if progress.step % _STEPS_PER_REPORT == 0:  # reading it waits for a GPU
                bar.set_postfix(loss=f"{loss.item():.4f}", refresh=False)
            progress.step += 1
            if time.monotonic() - self._saved_at > _CHECKPOINT_SECONDS:
                self._save()

    def _step(self, batch: Batch, learning_rate: float) -> Tensor:
        for group in self._optimizer.param_groups:
            group["lr"] = learning_rate * group["boost"]
        loss = self._course.loss(batch)
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(self._model.parameters(), 1.0)
        self._optimizer.step()
        self._optimizer.zero_grad()
        return loss.detach()

    def _new_optimizer(self) -> torch.optim.AdamW:
        weights = [(name, weight) for name, weight in self._model.named_parameters() if weight.requires_grad]
        groups = [
            {
                "params": [weight for name, weight in weights if _boost(name) == boost],
                "boost": boost,
                "weight_decay": 0.01 if boost == 1 else 0,
            }
            for boost in sorted({_boost(name) for name, _ in weights})
        ]
        return torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)

    def _recipe_so_far(self, progress: _Progress) -> dict[str, Any]:
        """Stages that have not begun may change between two starts."""
        n_begun = progress.stage + bool(progress.epoch or progress.step)
        return self._recipe.model_copy(update={"stages": self._recipe.stages[:n_begun]}).model_dump()

    def _save(self) -> None:
        state = {
            "recipe": self._recipe_so_far(self._progress),
            "progress": asdict(self._progress),
            "weights": self._model.state_dict(),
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
        self._model.load_state_dict(state["weights"])
        self._optimizer.load_state_dict(state["optimizer"])
        torch.set_rng_state(state["random"])
        tqdm.write(f"resuming from {self._checkpoint}")


def _boost(name: str) -> float:
    """Gates and CRF transitions have far to go. BERT's piece vectors are small, and soon forget what they know."""
    return 10 if not {"hops", "crf"}.isdisjoint(name.split(".")) else 0.2 if name == "encoder.pieces.weight" else 1
