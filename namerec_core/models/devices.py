import torch

from namerec_core.errors import UsageError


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


def has_fast_bfloat16(device: torch.device) -> bool:
    """Elsewhere PyTorch emulates it, which is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def is_out_of_memory(error: BaseException) -> bool:
    """Only CUDA's allocator has an exception of its own; cuBLAS, cuDNN and the CPU say it in words."""
    signs = ("out of memory", "can't allocate memory", "ALLOC_FAILED")
    return isinstance(error, torch.OutOfMemoryError | MemoryError) or any(sign in str(error) for sign in signs)
