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
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, BinaryIO

from ..errors import SpanieError
from . import limits

MAX_TIMEOUT = 10**6  # seconds, which every system's timers can count
_STILL_AT_WORK = ...  # a child's message that is no result
_job: tuple[BinaryIO, float] | None = None  # in a child: where it replies, and its timeout


class Interrupted(BaseException):
    """`Sandbox.interrupt` stopped the reader. It is no fault of the file, so no error record."""


@dataclass
class _Children:
    idle: list[subprocess.Popen] = field(default_factory=list)
    busy: set[subprocess.Popen] = field(default_factory=set)


class Sandbox:
    """Runs importable functions in a child process each, and keeps idle children for reuse."""

    def __init__(self, timeout: float = limits.MAX_SECONDS):
        self.timeout = timeout
        # By process: a fork inherits its parent's children, and must leave them alone.
        self._children: dict[int, _Children] = defaultdict(_Children)
        self.close = weakref.finalize(self, _stop_idle, self._children)

    def run[T](self, function: Callable[..., T], *args: Any) -> T:
        children = self._children[os.getpid()]
        child = _take(children.idle)
        children.busy.add(child)
        try:
            result = self._ask(child, function, args)
            children.busy.remove(child)  # fails if it was interrupted just after its reply
        except BaseException:
            _stop(child)
            if child not in children.busy:
                raise Interrupted from None
            children.busy.discard(child)
            raise
        children.idle.append(child)
        if isinstance(result, SpanieError):
            raise result
        return result

    def interrupt(self) -> None:
        """Stop the calls of `run` in progress, which raise `Interrupted`. Later calls work."""
        busy = self._children[os.getpid()].busy
        with suppress(KeyError):
            while True:
                busy.pop().kill()

    def _ask(self, child: subprocess.Popen, function: Callable, args: tuple) -> Any:
        assert child.stdin and child.stdout
        timeout, timed_out = min(self.timeout, MAX_TIMEOUT), threading.Event()

        def give_up() -> None:
            timed_out.set()
            child.kill()

        request, reply = pickle.dumps((function, args, timeout)), _STILL_AT_WORK
        while reply is _STILL_AT_WORK:
            timer = threading.Timer(timeout, give_up)
            timer.daemon = True
            timer.start()
            try:
                child.stdin.write(request)
                child.stdin.flush()
                request, reply = b"", pickle.load(child.stdout)
            except EOFError, OSError, pickle.UnpicklingError:
                if timed_out.is_set():
                    raise SpanieError(f"reading took more than {timeout:g} seconds") from None
                raise SpanieError("the file crashed its reader; it is probably damaged") from None
            finally:
                timer.cancel()
        return reply


def restart_clock() -> None:
    """Give the function that a sandbox is running its whole time limit again."""
    if _job:
        replies, timeout = _job
        _send(_STILL_AT_WORK, replies)
        _set_alarm(timeout)


def _take(idle: list[subprocess.Popen]) -> subprocess.Popen:
    with suppress(IndexError):
        while (child := idle.pop()).poll() is not None:
            _stop(child)
        return child
    paths = os.pathsep.join(filter(None, sys.path))
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": paths, "OPENBLAS_NUM_THREADS": "1"},
        start_new_session=True,  # Ctrl-C is for the parent, and is no fault of a file
    )


def _stop(child: subprocess.Popen) -> None:
    child.kill()
    with suppress(OSError, ValueError):
        child.communicate()


def _stop_idle(children: dict[int, _Children]) -> None:
    idle = children[os.getpid()].idle
    while idle:
        _stop(idle.pop())


def _send(message: object, replies: BinaryIO) -> None:
    pickle.dump(message, replies)
    replies.flush()


def _set_alarm(timeout: float | None) -> None:
    """Ends a hung child whose parent was killed. A living parent stops it sooner."""
    if hasattr(signal, "alarm"):
        signal.alarm(0 if timeout is None else int(2 * timeout) + 1)


def _serve() -> None:
    global _job
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # a lower limit is already in force
            resource.setrlimit(resource.RLIMIT_AS, (limits.MAX_READER_MEMORY,) * 2)
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a library that prints cannot spoil the replies
    with suppress(EOFError, BrokenPipeError):
        while True:
            function, args, timeout = pickle.load(requests)
            _job = replies, timeout
            _set_alarm(timeout)
            try:
                result = function(*args)
            except SpanieError as error:
                result = error
            except Exception as error:
                result = SpanieError(f"the file could not be read: {error!r}")
            _set_alarm(None)
            _send(result, replies)
