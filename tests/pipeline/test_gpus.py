"""PyTorch is made to report GPUs that are not there."""

from types import SimpleNamespace

import pytest
import torch

from namerec_core.errors import NamerecError
from namerec_core.pipeline.extract import gpus
from namerec_core.pipeline.extract.gpus import task_device


@pytest.fixture
def machine(monkeypatch):
    def with_gpus(n_gpus, visible=""):
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
        monkeypatch.setattr(torch.cuda, "device_count", lambda: n_gpus)
        monkeypatch.setattr(torch.cuda, "get_device_properties", lambda number: SimpleNamespace(uuid=f"ab-{number}"))
        monkeypatch.setattr(gpus, "working_gpu", torch.device)

    return with_gpus


@pytest.mark.parametrize(
    ("asked", "address", "n_gpus", "visible", "expected"),
    [
        ("auto", "2", 4, "", "cuda:2"),
        ("auto", "5", 2, "4,5", "cuda:1"),
        ("auto", "GPU-ab-3", 4, "", "cuda:3"),
        ("auto", "MIG-cd", 1, "MIG-cd", "cuda:0"),
        ("auto", "GPU-other", 4, "", "cpu"),
        ("auto", "2", 0, "", "cpu"),
        ("auto", None, 4, "", "cpu"),
        ("cpu", "2", 4, "", "cpu"),
    ],
)
def test_a_task_uses_the_gpu_that_it_was_given_and_no_other(machine, asked, address, n_gpus, visible, expected):
    machine(n_gpus, visible)
    assert task_device(asked, address, 0, turn=7) == (expected, 1)


def test_local_workers_take_the_gpus_in_turn_and_know_how_many_share_one(machine):
    machine(2)
    assert [task_device("auto", None, 6, turn) for turn in range(3)] == [("cuda:0", 3), ("cuda:1", 3), ("cuda:0", 3)]


def test_a_task_that_must_use_a_gpu_fails_without_it(machine):
    machine(0)
    with pytest.raises(NamerecError, match="The task has GPU 2"):
        task_device("cuda", "2", 0, turn=0)
