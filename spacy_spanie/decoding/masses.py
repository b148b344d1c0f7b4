"""From the masses of places to the probabilities of values. "Absent" has the mass 1."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

import numpy as np

from ..excerpt import Floats, Ints

SKIP_COST = 100.0  # of a span that runs over skipped text
NEGLIGIBLE = 1e-4  # of the mass that a place competes with
NEXT_ENDS = 12  # likely ends that are tried after each likely start
SUMMED_AT_ONCE = 2**14  # words


class Heap(NamedTuple):
    """The places that spell one value, the heaviest first."""

    value: Hashable
    mass: float
    places: list[tuple[int, int, float]]  # rows [start, stop), and mass


class Weights(NamedTuple):
    values: list[tuple[Heap, float]]  # with their probabilities, the likeliest first
    absent: float


class Masses:
    """Every span's mass for one field, from its start, end and inside scores (n_words, 3)."""

    def __init__(self, scores: Floats, skips: Ints):
        starts, ends, inside = scores.astype(np.float64).T
        steps = inside.copy()
        steps[skips] -= SKIP_COST
        costs = np.cumsum(steps)
        self._opening, self._closing = starts + inside - costs, ends + costs

    def of(self, rows: Ints) -> np.ndarray:
        return np.exp(self._opening[rows[:, 0]] + self._closing[rows[:, 1] - 1])

    def likely(self, many: bool) -> tuple[Ints, float]:
        """The spans (n, 2) that may matter, and the mass of all spans."""
        ending = np.exp(np.logaddexp.accumulate(self._opening) + self._closing)
        starting = np.exp(np.logaddexp.accumulate(self._closing[::-1])[::-1] + self._opening)
        total = float(ending.sum())
        least = NEGLIGIBLE * (min(total, 100) if many else total) + NEGLIGIBLE
        firsts, lasts = np.flatnonzero(starting > least), np.flatnonzero(ending > least)
        following = np.searchsorted(lasts, firsts)[:, None] + np.arange(NEXT_ENDS)
        first, nth = np.nonzero(following < len(lasts))
        rows = np.stack([firsts[first], lasts[following[first, nth]] + 1], axis=1)
        return rows[self.of(rows) > least], total


def total_mass(scores: Floats) -> np.ndarray:
    """The sum of the exponentials over all words, without a copy of a long text's scores."""
    parts = np.array_split(scores, 1 + len(scores) // SUMMED_AT_ONCE)
    return np.sum([np.exp(part, dtype=float).sum(axis=0) for part in parts], axis=0)


def heap_up(rows: Ints, masses: np.ndarray, value_of: Callable[[int], Hashable]) -> list[Heap]:
    """Sum the places by value, the heaviest first. `value_of` takes an index into `rows`."""
    places: dict[Hashable, list[tuple[int, int, float]]] = {}
    for i in np.argsort(-masses, kind="stable").tolist():
        start, stop = rows[i].tolist()
        places.setdefault(value_of(i), []).append((start, stop, float(masses[i])))
    heaps = (Heap(value, sum(mass for *_, mass in own), own) for value, own in places.items())
    return sorted(heaps, key=lambda heap: -heap.mass)


def weigh_one(heaps: list[Heap], total: float) -> Weights:
    """One softmax over the values and "absent"."""
    return Weights([(heap, heap.mass / (1 + total)) for heap in heaps], 1 / (1 + total))


def weigh_many(heaps: list[Heap], total: float) -> Weights:
    """Each value competes with "absent", and with the values whose places overlap its best."""
    owners: dict[int, int] = {}  # by row: the heaviest value that has it
    groups = []
    for i, heap in enumerate(heaps):
        start, stop, _ = heap.places[0] if heap.places else (0, 0, 0)
        groups.append(min((owners[row] for row in range(start, stop) if row in owners), default=i))
        if groups[i] == i:
            for start, stop, _ in heap.places:
                owners.update((row, i) for row in range(start, stop) if row not in owners)
    rivalry = np.bincount(groups, [heap.mass for heap in heaps]) if heaps else np.zeros(0)
    chances = [heap.mass / (1 + float(rivalry[g])) for heap, g in zip(heaps, groups, strict=True)]
    ranked = sorted(zip(heaps, chances, strict=True), key=lambda pair: -pair[1])
    return Weights(ranked, 1 / (1 + total))
