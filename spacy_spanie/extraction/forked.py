"""A process to a core, for the commands' larger batches.

Half of a document's time is spent in Python, where threads would only take turns.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import Any

from ..documents.sources import Source
from ..records.record import Record
from .extractor import Extractor

MIN_DOCUMENTS = 40  # fewer do not repay the processes' start

_adopted: Extractor  # in a worker


def extractor_for(model: str, gpu_id: int, n_documents: int) -> Extractor:
    """A GPU does not survive a fork, and only Linux's libraries are safe with one."""
    if gpu_id < 0 and n_documents >= MIN_DOCUMENTS and sys.platform == "linux":
        return ForkedExtractor(model)
    return Extractor(model, gpu_id=gpu_id)


class ForkedExtractor(Extractor):
    """The workers share the model's memory. If one is killed, this process takes over the work."""

    def __init__(self, model: Any):
        super().__init__(model)
        self._pool: ProcessPoolExecutor | None = None
        if (count := self.pipe.count_threads()) > 1:
            gc.freeze()  # a worker's collection would write to every page, and so copy it
            context = multiprocessing.get_context("fork")
            pool = ProcessPoolExecutor(count, context, _adopt, (self,))
            pool.submit(int).result()  # they are forked now, before the caller starts any thread
            self._pool = pool
            gc.unfreeze()

    def try_source(self, source: Source) -> tuple[Record, str]:
        try:
            if pool := self._pool:
                return pool.submit(_try_source, source).result()
        except BrokenExecutor:
            self._pool = None
        return super().try_source(source)


def _adopt(extractor: Extractor) -> None:
    global _adopted
    _adopted = extractor
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    _adopted.sandbox.interrupt()
    os._exit(1)


def _try_source(source: Source) -> tuple[Record, str]:
    return _adopted.try_source(source)
