"""Gets a model from the driver to the executors, and loads it once in each Python worker."""

import atexit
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

from pyspark import SparkFiles, TaskContext
from pyspark.sql import SparkSession

from namerec_core.errors import NamerecError
from namerec_core.inference.bundles import MODEL_NAMES, find_bundles
from namerec_core.inference.recognition import Recognition
from namerec_core.names.name import Name
from namerec_core.pipeline.cores import local_cores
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
    n_local_workers: int = 0
    """0 on a cluster."""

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
        model = _send(spark, bundles[0].folder.resolve(), bundles[0].files, bundles[0].digest)
    return ModelSpec(
        model,
        tuple(bundle.label for bundle in bundles),
        settings.device,
        tuple(settings.inference_options.items()),
        n_local_workers=local_cores(str(spark.conf.get("spark.master", ""))),
    )


def find_names(spec: ModelSpec, texts: Sequence[str], titles: Sequence[str]) -> list[tuple[Recognition, list[Name]]]:
    """For each page what came of its text, and the names in its title."""
    recognizer = _recognizer(spec)
    found = list(recognizer.attempt(texts, titles))
    return list(zip(found, recognizer.title_names(titles, (one.names or [] for one in found)), strict=True))


@lru_cache(maxsize=2)
def _recognizer(spec: ModelSpec) -> "Recognizer":
    # Imported here, since the driver has no use for torch.
    import torch

    from namerec_core.inference.recognizer import Recognizer
    from namerec_core.pipeline.extract.gpus import task_device

    for variable, value in _WORKER_ENVIRONMENT.items():
        os.environ.setdefault(variable, value)
    torch.set_num_threads(spec.n_threads)
    bundles = find_bundles(spec.model)
    if (labels := tuple(bundle.label for bundle in bundles)) != spec.labels:
        raise NamerecError(f"an executor has {labels}, the driver {spec.labels}; install the same namerec on both")
    # Workers start with the first tasks of a stage, whose numbers follow each other.
    turn = task.partitionId() if (task := TaskContext.get()) else os.getpid()
    device, n_sharers = task_device(spec.device, spec.gpu, spec.n_local_workers, turn)
    return Recognizer(bundles, device, n_sharers=n_sharers, **dict(spec.options))


@cache
def _send(spark: SparkSession, folder: Path, files: tuple[str, ...], digest: str) -> str:
    """Returns the name under which executors find the unpacked bundle."""
    name = f"namerec-{digest[:16]}-{secrets.token_hex(4)}"
    outbox = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, outbox, ignore_errors=True)
    with zipfile.ZipFile(Path(outbox, f"{name}.zip"), "w") as archive:
        for file in files:
            archive.writestr(file, (folder / file).read_bytes())
    if isinstance(spark, SparkSession):
        spark.sparkContext.addArchive(f"{archive.filename}#{name}")
    else:  # a Connect session is of another class
        spark.addArtifact(f"{archive.filename}#{name}", archive=True)
    return name
