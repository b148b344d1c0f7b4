"""Spreading work over the cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import torch

T = TypeVar("T")
R = TypeVar("R")

if hasattr(os, "register_at_fork"):
    # OpenMP's threads do not survive a fork, and `n_process` would wait for them for ever.
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


def in_threads(
    work: Callable[[T], R], items: Iterable[T], n_threads: int
) -> Iterator[tuple[T, Future[R]]]:
    """Each item with its future result, in order, reading only a few items ahead."""
    with ThreadPoolExecutor(n_threads) as pool:
        pending: deque[tuple[T, Future[R]]] = deque()
        for item in items:
            pending.append((item, pool.submit(work, item)))
            if len(pending) > 2 * n_threads:
                yield pending.popleft()
        yield from pending
