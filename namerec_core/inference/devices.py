"""Which processor reads, in what precision and batches, and what to do when its memory runs out."""

import logging
from collections.abc import Callable
from functools import cache
from typing import TypeVar

import torch

from namerec_core.errors import UsageError

T = TypeVar("T")

CPU = torch.device("cpu")

_CPU_BATCH_TOKENS = 8_192
_MAX_GPU_BATCH_TOKENS = 262_144
# Several times what the shipped models need.
_GPU_BYTES_PER_TOKEN = 64_000
_SIGNS_OF_NO_MEMORY = ("out of memory", "can't allocate memory", "ALLOC_FAILED", "ALLOCATION_FAILED")


def choose_device(name: str) -> torch.device:
    """`auto` is a GPU if there is one that works."""
    if name == "auto":
        return working_gpu("cuda") if torch.cuda.is_available() else CPU
    try:
        device = torch.device(name)
    except RuntimeError:
        device = None
    if device is None or device.type not in ("cpu", "cuda"):
        raise UsageError(f"{name}: unknown device; use auto, cpu, cuda or cuda:N")
    if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
        raise UsageError(f"{name}: PyTorch sees no such GPU here; use --device cpu")
    return device


@cache
def working_gpu(name: str) -> torch.device:
    """Or else the CPU. PyTorch also sees the GPUs that it was built without kernels for."""
    try:
        torch.ones(1, device=name).add(1).item()
    except (RuntimeError, AssertionError) as error:
        logging.getLogger("namerec").warning("Using the CPU, as %s fails: %s", name, str(error).partition("\n")[0])
        return CPU
    return torch.device(name)


def choose_dtype(precision: str, device: torch.device) -> torch.dtype:
    if precision not in ("auto", "float32"):
        raise UsageError(f"{precision}: unknown precision; use auto or float32")
    if precision == "float32":
        return torch.float32
    return torch.bfloat16 if has_fast_bfloat16(device) else torch.float16 if device.type == "cuda" else torch.float32


def has_fast_bfloat16(device: torch.device) -> bool:
    """Elsewhere PyTorch emulates it, which is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device) >= (8, 0)
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def fitting_batch_tokens(device: torch.device, n_sharers: int = 1) -> int:
    """`n_sharers` processes use the device. Each may see all its memory free, as they start together."""
    if device.type == "cpu":
        return _CPU_BATCH_TOKENS
    free_bytes, total_bytes = torch.cuda.mem_get_info(device)
    own_bytes = min(free_bytes, total_bytes // n_sharers)
    return max(_CPU_BATCH_TOKENS, min(_MAX_GPU_BATCH_TOKENS, own_bytes // _GPU_BYTES_PER_TOKEN))


def is_out_of_memory(error: BaseException) -> bool:
    """Only CUDA's allocator has an exception of its own; cuBLAS, cuDNN and the CPU say it in words."""
    return isinstance(error, torch.OutOfMemoryError | MemoryError) or any(x in str(error) for x in _SIGNS_OF_NO_MEMORY)


def where_it_fits(work: Callable[[torch.device], T], device: torch.device) -> T:
    """On the device, or on the CPU if the device has no memory for it."""
    try:
        return work(device)
    except (RuntimeError, MemoryError) as error:
        if device == CPU or not is_out_of_memory(error):
            raise
    # Outside the handler, whose traceback would keep the tensors alive.
    torch.cuda.empty_cache()
    return work(CPU)
