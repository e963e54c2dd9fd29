"""Finds the page that kills its worker.

A crash or the kernel's out-of-memory killer raises nothing that Python could catch, and Spark only
tries the whole task again. So a task that is being tried again does its risky calls in a child
process, whose death it survives.
"""

import multiprocessing
import os
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, Self, TypeVar

from pyspark import TaskContext

T = TypeVar("T")


class CrashedError(Exception):
    """The call killed two processes in a row."""


class Guard:
    def __init__(self, warm_up: Callable[[], object] = int) -> None:
        """A child that dies in `warm_up` fails the task: that is no page's fault."""
        task = TaskContext.get()
        self.is_isolating = task is not None and task.attemptNumber() > 0
        self._warm_up = warm_up
        self._child: ProcessPoolExecutor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._child:
            self._child.shutdown()

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        if not self.is_isolating:
            return function(*arguments)
        for _ in range(2):
            if self._child is None:
                self._child = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _end_with_parent)
                self._child.submit(self._warm_up).result()
            try:
                return self._child.submit(function, *arguments).result()
            except BrokenProcessPool:
                self._child = None
        raise CrashedError


def _end_with_parent() -> None:
    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
