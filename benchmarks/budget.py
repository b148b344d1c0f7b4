"""Training for a set amount of processor time, so that slow and quick systems get the same."""

import time
from collections.abc import Iterator

WARM_UP = 0.03  # of the time


def rates(seconds: float) -> Iterator[float]:
    """A factor on the learning rate for each step: up from 0, then down to 0 as time runs out."""
    start = time.process_time()
    while (spent := (time.process_time() - start) / seconds) < 1:
        yield min(spent / WARM_UP, (1 - spent) / (1 - WARM_UP))
