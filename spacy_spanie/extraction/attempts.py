"""Counting attempts on a cluster. It imports nothing heavy, since a Ray actor runs it alone."""

from collections import Counter


class Attempts:
    """How often each piece of work has been started without being finished."""

    def __init__(self) -> None:
        self._unfinished: Counter[object] = Counter()

    def start(self, key: object) -> int:
        """The number of earlier attempts that never finished."""
        self._unfinished[key] += 1
        return self._unfinished[key] - 1

    def finish(self, key: object) -> None:
        del self._unfinished[key]
