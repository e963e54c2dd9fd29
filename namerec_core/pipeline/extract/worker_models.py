"""Gets a model from the driver to the executors, and loads it once in each Python worker."""

import atexit
import logging
import os
import secrets
import shutil
import tempfile
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyspark import SparkContext, SparkFiles, TaskContext
from pyspark.sql import SparkSession

from namerec_core.errors import NamerecError
from namerec_core.inference.bundles import MODEL_NAMES, find_bundles
from namerec_core.inference.recognition import Recognition
from namerec_core.names.name import Name
from namerec_core.pipeline.settings import Settings

if TYPE_CHECKING:
    from namerec_core.inference.recognizer import Recognizer

_WORKER_ENVIRONMENT = {
    "TOKENIZERS_PARALLELISM": "false",
    # oneDNN and PyTorch keep a kernel for each shape of batch. The usual 1,024 take hundreds of megabytes.
    "ONEDNN_PRIMITIVE_CACHE_CAPACITY": "256",
    "LRU_CACHE_CAPACITY": "256",
}


@dataclass(frozen=True)
class ModelSpec:
    """All that a process needs to load the driver's model."""

    model: str
    labels: tuple[str, ...]
    device: str
    options: tuple[tuple[str, Any], ...]
    n_threads: int = 1
    gpu: str | None = None
    may_take_any_gpu: bool = False
    """True with a local master, which has no scheduler for GPUs."""

    def for_this_task(self) -> "ModelSpec":
        task = TaskContext.get()
        assert task is not None, "only a Spark task has resources"
        gpus = task.resources().get("gpu")
        model = self.model if self.model in MODEL_NAMES else SparkFiles.get(self.model)
        return replace(self, model=model, n_threads=task.cpus(), gpu=gpus.addresses[0] if gpus else None)


def ship_model(spark: SparkSession, settings: Settings) -> ModelSpec:
    """The shipped bundles are in the executors' own package; a user's bundle is sent to them."""
    bundles, model = find_bundles(settings.model), settings.model
    if model not in MODEL_NAMES:
        model = _send(spark.sparkContext, bundles[0].folder.resolve(), bundles[0].files, bundles[0].digest)
    return ModelSpec(
        model,
        tuple(bundle.label for bundle in bundles),
        settings.device,
        tuple(settings.inference_options.items()),
        may_take_any_gpu=str(spark.conf.get("spark.master", "")).startswith("local"),
    )


def find_names(spec: ModelSpec, texts: Sequence[str], titles: Sequence[str]) -> list[tuple[Recognition, list[Name]]]:
    """For each page what came of its text, and the names in its title."""
    recognizer = _recognizer(spec)
    found = list(recognizer.attempt(texts, titles))
    return list(zip(found, recognizer.title_names(titles, (one.names or [] for one in found)), strict=True))


def task_device(spec: ModelSpec, has_cuda: bool) -> str:
    if spec.device not in ("auto", "cuda"):
        return spec.device
    if spec.gpu is None:
        return spec.device if spec.may_take_any_gpu or spec.device == "cuda" else "cpu"
    if spec.device == "auto" and not has_cuda:
        logging.getLogger("namerec").warning("The task has GPU %s, but PyTorch sees none; using the CPU", spec.gpu)
        return "cpu"
    # CUDA numbers the visible devices from 0, whatever their addresses.
    visible = os.environ.get("CUDA_VISIBLE_DEVICES", "").split(",")
    return f"cuda:{visible.index(spec.gpu) if spec.gpu in visible else spec.gpu}"


@lru_cache(maxsize=2)
def _recognizer(spec: ModelSpec) -> "Recognizer":
    # Imported here, since the driver has no use for torch.
    import torch

    from namerec_core.inference.recognizer import Recognizer

    for variable, value in _WORKER_ENVIRONMENT.items():
        os.environ.setdefault(variable, value)
    torch.set_num_threads(spec.n_threads)
    bundles = find_bundles(spec.model)
    if (labels := tuple(bundle.label for bundle in bundles)) != spec.labels:
        raise NamerecError(f"an executor has {labels}, the driver {spec.labels}; install the same namerec on both")
    return Recognizer(bundles, task_device(spec, torch.cuda.is_available()), **dict(spec.options))


@cache
def _send(context: SparkContext, folder: Path, files: tuple[str, ...], digest: str) -> str:
    """Returns the name under which executors find the unpacked bundle."""
    name = f"namerec-{digest[:16]}-{secrets.token_hex(4)}"
    outbox = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, outbox, ignore_errors=True)
    with zipfile.ZipFile(Path(outbox, f"{name}.zip"), "w") as archive:
        for file in files:
            archive.writestr(file, (folder / file).read_bytes())
    context.addArchive(f"{archive.filename}#{name}")
    return name
