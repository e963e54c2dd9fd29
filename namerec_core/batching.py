from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def batched(items: Iterable[T], size: Callable[[T], int], limit: int) -> Iterator[list[T]]:
    """Consecutive items whose sizes add up to at most `limit`. A larger item is a batch by itself."""
    batch: list[T] = []
    total = 0
    for item in items:
        if batch and total + size(item) > limit:
            yield batch
            batch, total = [], 0
        batch.append(item)
        total += size(item)
    if batch:
        yield batch


def one_ahead(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Like `map`, but another thread works on the next item while the caller has this one's result."""
    with ThreadPoolExecutor(1) as worker:
        previous = None
        for item in items:
            started = worker.submit(function, item)
            if previous:
                yield previous.result()
            previous = started
        if previous:
            yield previous.result()
