"""Timing, and memory measured in a fresh process."""

import resource
import sys
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from statistics import median
from typing import Any


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)


def drain(items: Iterable) -> None:
    for _ in items:
        pass


def peak_megabytes() -> int:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak // (2**20 if sys.platform == "darwin" else 2**10)


def isolated(function: Callable[..., Any], *args: Any) -> Any:
    """Run in a new interpreter, so that load time and peak memory are the function's own."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *args).result()


def show(title: str, figures: dict[str, float]) -> None:
    cells = (
        f"{name} {figure:.{3 if figure <= 1 else 1 if figure < 100 else 0}f}"
        for name, figure in figures.items()
    )
    print(f"{title}: {', '.join(cells)}", flush=True)
