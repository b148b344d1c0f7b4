"""A file's text, with the place of each character."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

TICK_BOXES = "☐☒"  # how every format's are written
EDGES = ("left", "top", "right", "bottom")
N_GUESSES = 5
SURE = 0.8  # a character that is recognised at least so surely costs a value nothing


@dataclass
class Document:
    text: str
    warnings: list[str] = field(default_factory=list)
    # If it has pages, a row a character: page, left, top, right, bottom. Whitespace is on page 0.
    places: np.ndarray | None = None
    recognised: list[int] = field(default_factory=list)  # the pages that OCR read
    unread: list[int] = field(default_factory=list)  # the pages whose content could not be read
    # If any page was recognised: (characters, 2, N_GUESSES), the code points that a character
    # may be, then their probabilities. The first is in the text. Zeros where none was recognised.
    guesses: np.ndarray | None = None

    def certainty(self, start: int, end: int) -> float:
        """The factor on the score of a value that these characters spell."""
        if self.guesses is None:
            return 1.0
        guesses = self.guesses[start:end]
        counts = [chr(int(code)).isalnum() for code in guesses[:, 0, 0]]
        return min(1.0, float(guesses[counts, 1, 0].min(initial=1)) / SURE)

    def boxes(self, start: int, end: int) -> list[dict[str, Any]]:
        """One box for each line of a character range, from the page's top left."""
        if self.places is None:
            return []
        ink = self.places[start:end, 0].nonzero()[0]
        if not len(rows := self.places[start:end][ink]):
            return []
        numbers = np.array([character == "\n" for character in self.text[start:end]]).cumsum()[ink]
        pages, lows, highs = rows[:, 0], rows[:, 1:3], rows[:, 3:]
        # A word that was hyphenated goes on elsewhere: neither level with its start, nor below.
        sizes, middles = (highs - lows).max(axis=1, keepdims=True), (lows + highs) / 2
        is_apart = abs(middles[1:] - middles[:-1]) > 0.7 * np.maximum(sizes[1:], sizes[:-1])
        is_new = (numbers[1:] > numbers[:-1]) | (pages[1:] != pages[:-1]) | is_apart.all(axis=1)
        firsts = [0, *(is_new.nonzero()[0] + 1).tolist()]
        edges = np.hstack([np.minimum.reduceat(lows, firsts), np.maximum.reduceat(highs, firsts)])
        return [
            {"page": int(page)} | {name: round(x, 1) for name, x in zip(EDGES, own, strict=True)}
            for page, own in zip(pages[firsts].tolist(), edges.tolist(), strict=True)
        ]
