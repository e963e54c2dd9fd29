"""Which GPU a Python worker reads with. This runs on the executors."""

import logging
import math
import os

import torch

from namerec_core.errors import NamerecError
from namerec_core.inference.devices import working_gpu


def task_device(asked: str, address: str | None, n_local_workers: int, turn: int) -> tuple[str, int]:
    """The device, and how many workers share it.

    A cluster gives a task the `address` of its GPU. A local master has no scheduler for GPUs, so its workers take
    them by `turn`.
    """
    n_gpus = torch.cuda.device_count()
    if asked not in ("auto", "cuda"):
        return asked, n_local_workers or 1
    if address is not None:
        number, n_sharers = _number_of(address, n_gpus), 1
    elif n_local_workers and n_gpus:
        number, n_sharers = turn % n_gpus, math.ceil(n_local_workers / n_gpus)
    else:
        return "cpu" if asked == "auto" else asked, 1
    if number is not None:
        return str(working_gpu(f"cuda:{number}")) if asked == "auto" else f"cuda:{number}", n_sharers
    problem = f"The task has GPU {address}, but PyTorch does not see it"
    if asked == "cuda":
        raise NamerecError(problem)
    logging.getLogger("namerec").warning("%s; using the CPU", problem)
    return "cpu", 1


def _number_of(address: str, n_gpus: int) -> int | None:
    """CUDA numbers the visible devices from 0, whatever their addresses."""
    visible = os.environ.get("CUDA_VISIBLE_DEVICES", "").split(",")
    if address in visible:
        number = visible.index(address)
    elif address.isdecimal():
        number = int(address)
    else:
        uuids = [f"GPU-{torch.cuda.get_device_properties(n).uuid}" for n in range(n_gpus)]
        number = uuids.index(address) if address in uuids else n_gpus
    return number if number < n_gpus else None
