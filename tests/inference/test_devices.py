"""The paths for a GPU, without one: `meta` is a device that is not the CPU."""

import pytest
import torch
from torch.nn import functional

from namerec_core import Recognizer
from namerec_core.inference import devices
from namerec_core.models.lattice.model import Lattice
from namerec_core.models.tagger import Tagger


@pytest.mark.parametrize(
    "message",
    [
        "CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`",
        "cuDNN error: CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED",
        "CUDA error: out of memory",
    ],
)
def test_each_librarys_words_for_no_memory_are_known(message):
    assert devices.is_out_of_memory(RuntimeError(message))
    assert not devices.is_out_of_memory(RuntimeError("CUDA error: an illegal memory access was encountered"))


def test_auto_leaves_a_gpu_alone_on_which_nothing_runs(monkeypatch, caplog):
    def without_kernels(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", without_kernels)
    monkeypatch.setattr(devices, "working_gpu", devices.working_gpu.__wrapped__)
    assert devices.choose_device("auto") == devices.CPU
    assert "no kernel image" in caplog.text


def test_workers_that_share_a_gpu_share_its_memory(monkeypatch):
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda _: (16 * 10**9, 16 * 10**9))
    alone, shared = (devices.fitting_batch_tokens(torch.device("cuda"), n) for n in (1, 8))
    assert alone == 8 * shared


def test_models_that_the_device_has_no_memory_for_read_on_the_cpu(monkeypatch):
    def to(model, device):
        if device != devices.CPU:
            raise torch.OutOfMemoryError
        return model

    monkeypatch.setattr("namerec_core.inference.recognizer.choose_device", torch.device)
    for network in (Tagger, Lattice):
        monkeypatch.setattr(network, "to", to)
    [found] = Recognizer.load("auto", "meta", precision="float32").attempt(["张伟 (Wei Zhang)"])
    assert ([name.text for name in found.names], found.device) == (["张伟", "Wei Zhang"], "cpu")


def test_attention_is_never_left_to_cudnn(monkeypatch):
    attend, allowed = functional.scaled_dot_product_attention, []

    def watched(*tensors):
        allowed.append(torch.backends.cuda.cudnn_sdp_enabled())
        return attend(*tensors)

    monkeypatch.setattr(functional, "scaled_dot_product_attention", watched)
    Recognizer.load("ada-isbert", "cpu", precision="float32").recognize(["Jane Doe"])
    assert set(allowed) == {False}
