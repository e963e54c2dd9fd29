import torch

from namerec_core.errors import UsageError

_CPU_BATCH_TOKENS = 8_192
_MAX_GPU_BATCH_TOKENS = 262_144
# Several times what the shipped model needs, as tasks may share a GPU.
_GPU_BYTES_PER_TOKEN = 64_000


def choose_device(name: str) -> torch.device:
    """`auto` is a GPU if there is one."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    try:
        device = torch.device(name)
    except RuntimeError:
        device = None
    if device is None or device.type not in ("cpu", "cuda"):
        raise UsageError(f"{name}: unknown device; use auto, cpu, cuda or cuda:N")
    if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
        raise UsageError(f"{name}: PyTorch sees no such GPU here; use --device cpu")
    return device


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
    return torch.cpu._is_avx512_bf16_supported()


def fitting_batch_tokens(device: torch.device) -> int:
    if device.type == "cpu":
        return _CPU_BATCH_TOKENS
    free_bytes, _ = torch.cuda.mem_get_info(device)
    return max(_CPU_BATCH_TOKENS, min(_MAX_GPU_BATCH_TOKENS, free_bytes // _GPU_BYTES_PER_TOKEN))


def is_out_of_memory(error: BaseException) -> bool:
    """Only CUDA's allocator has an exception of its own; cuBLAS, cuDNN and the CPU say it in words."""
    signs = ("out of memory", "can't allocate memory", "ALLOC_FAILED")
    return isinstance(error, torch.OutOfMemoryError | MemoryError) or any(sign in str(error) for sign in signs)
