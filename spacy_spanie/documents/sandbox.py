"""Reading files in child processes, so that one that crashes or hangs a library fails alone.

The children are plain interpreters. `multiprocessing` would fork PyTorch's threads, or run
the caller's script again.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from ..errors import SpanieError
from . import limits

T = TypeVar("T")


class Sandbox:
    """Runs importable functions in a child process each, and keeps idle children for reuse."""

    def __init__(self, timeout: float = limits.MAX_SECONDS):
        self.timeout = timeout
        self._idle: SimpleQueue[subprocess.Popen] = SimpleQueue()
        self.close = weakref.finalize(self, _stop_all, self._idle)

    def run(self, function: Callable[..., T], *args: Any) -> T:
        child = self._take()
        assert child.stdin and child.stdout
        timed_out = threading.Event()

        def give_up() -> None:
            timed_out.set()
            child.kill()

        timer = threading.Timer(self.timeout, give_up)
        timer.daemon = True
        timer.start()
        try:
            pickle.dump((function, args), child.stdin)
            child.stdin.flush()
            result = pickle.load(child.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            _stop(child)
            if timed_out.is_set():
                raise SpanieError(f"reading took more than {self.timeout:g} seconds") from None
            raise SpanieError("the file crashed its reader; it is probably damaged") from None
        finally:
            timer.cancel()
        self._idle.put(child)
        if isinstance(result, SpanieError):
            raise result
        return result

    def _take(self) -> subprocess.Popen:
        with suppress(Empty):
            while (child := self._idle.get_nowait()).poll() is not None:
                _stop(child)
            return child
        paths = os.pathsep.join(filter(None, sys.path))
        return subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": paths, "OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,  # Ctrl-C is for the parent, and is no fault of a file
        )


def _stop(child: subprocess.Popen) -> None:
    child.kill()
    with suppress(OSError, ValueError):
        child.communicate()


def _stop_all(idle: SimpleQueue) -> None:
    while not idle.empty():
        _stop(idle.get())


def _serve() -> None:
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # a lower limit is already in force
            resource.setrlimit(resource.RLIMIT_AS, (limits.MAX_READER_MEMORY,) * 2)
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a library that prints cannot spoil the replies
    with suppress(EOFError, BrokenPipeError):
        while True:
            function, args = pickle.load(requests)
            if hasattr(signal, "alarm"):  # ends a hung child whose parent was killed
                signal.alarm(int(2 * limits.MAX_SECONDS))
            try:
                result = function(*args)
            except SpanieError as error:
                result = error
            except Exception as error:
                result = SpanieError(f"the file could not be read: {error!r}")
            if hasattr(signal, "alarm"):
                signal.alarm(0)
            pickle.dump(result, replies)
            replies.flush()


if __name__ == "__main__":
    _serve()
