"""Spreading work over the cores, on the caller's device."""

import os
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Self
from weakref import WeakSet

import torch
from thinc.api import (
    Ops,
    get_current_ops,
    get_torch_default_device,
    set_active_gpu,
    set_current_ops,
)

_IMPORTED_BY = os.getpid()
_abandoned: WeakSet[Future] = WeakSet()


@dataclass(frozen=True)
class Device:
    """Where a thread computes. Thinc and CUDA keep this a thread, and a new one has the CPU."""

    ops: Ops
    gpu_id: int | None

    @classmethod
    def current(cls) -> Self:
        return cls(get_current_ops(), get_torch_default_device().index)

    def use(self) -> None:
        set_current_ops(self.ops)
        if self.gpu_id is not None:
            set_active_gpu(self.gpu_id)

    @contextmanager
    def borrowed(self) -> Iterator[None]:
        """For work in a thread of the caller's, which then gets its own device back."""
        own = self.current()
        _settle_after_fork()
        self.use()
        try:
            yield
        finally:
            own.use()


def _settle_after_fork() -> None:
    """OpenMP's threads do not survive a fork, and PyTorch would wait for them for ever.

    This is no fork hook, so that a child that runs none of our models keeps its threads.
    """
    if os.getpid() != _IMPORTED_BY and torch.get_num_threads() > 1:
        torch.set_num_threads(1)


def count_cores() -> int:
    """PyTorch's number of threads, which is 1 in a forked process."""
    _settle_after_fork()
    return torch.get_num_threads()


def thread_pool(n_threads: int) -> ThreadPoolExecutor:
    """Its workers compute on the device of the thread that calls this."""
    _settle_after_fork()
    return ThreadPoolExecutor(n_threads, initializer=Device.current().use)


def in_threads[T, R](
    work: Callable[[T], R],
    items: Iterable[T],
    n_threads: int,
    *,
    ordered: bool = True,
    abandon: bool = False,
) -> Generator[tuple[T, Future[R]]]:
    """Each item with its finished future, reading only a few items ahead.

    Stopping early drops the items not yet begun, and waits for the others unless `abandon` is set.
    """
    pool = thread_pool(n_threads)
    pending: dict[Future[R], T] = {}

    def take() -> tuple[T, Future[R]]:
        awaited = [next(iter(pending))] if ordered else list(pending)
        done = wait(awaited, return_when=FIRST_COMPLETED).done
        future = next(future for future in awaited if future in done)
        return pending.pop(future), future

    try:
        for item in items:
            pending[pool.submit(work, item)] = item
            if len(pending) > 2 * n_threads:
                yield take()
        while pending:
            yield take()
    finally:
        pool.shutdown(wait=not abandon, cancel_futures=True)
        _abandoned.update(future for future in pending if future.running())


def wait_for_abandoned(seconds: float) -> bool:
    """Whether the work that `in_threads` left running has ended within that time."""
    return not wait(list(_abandoned), seconds).not_done


def side_by_side[T, R](work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Run small PyTorch jobs on a core each, which is quicker than each on all cores in turn."""
    n_cores = count_cores()
    if min(n_cores, len(items)) < 2:
        return list(map(work, items))
    return list(_lone_workers(n_cores, os.getpid()).map(work, items))


@lru_cache(maxsize=1)
def _lone_workers(count: int, process: int) -> ThreadPoolExecutor:
    """Threads that compute alone. They last, and so do their kernels and their memory."""
    pool, all_started = ThreadPoolExecutor(count), threading.Barrier(count)

    def settle(_: int) -> None:
        torch.get_num_threads()  # a thread takes the count when it first asks
        all_started.wait()

    torch.set_num_threads(1)
    try:
        list(pool.map(settle, range(count)))
    finally:
        torch.set_num_threads(count)
    return pool
