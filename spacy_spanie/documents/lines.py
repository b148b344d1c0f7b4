"""A run of text on a page."""

from dataclasses import dataclass

import numpy as np

from .document import N_GUESSES

_NOWHERE = np.zeros((1, 5), np.float32)


@dataclass(eq=False)
class Line:
    """Its edges are shares of the page, turned so that the text runs from left to right."""

    text: str
    places: np.ndarray  # as in `Document`, and so is `guesses`
    left: float
    top: float
    right: float
    bottom: float
    guesses: np.ndarray | None = None

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def height(self) -> float:
        return self.bottom - self.top


def joined(lines: list[Line], separator: str) -> Line:
    """One line of several, with a whitespace character between them."""
    if len(lines) == 1:
        return lines[0]
    guesses = None
    if any(line.guesses is not None for line in lines):
        guesses = np.concatenate([rows for line in lines for rows in _guesses(line)][:-1])
    return Line(
        separator.join(line.text for line in lines),
        np.concatenate([rows for line in lines for rows in (line.places, _NOWHERE)][:-1]),
        min(line.left for line in lines),
        min(line.top for line in lines),
        max(line.right for line in lines),
        max(line.bottom for line in lines),
        guesses,
    )


def _guesses(line: Line) -> tuple[np.ndarray, np.ndarray]:
    """Those of a line, and of the separator after it."""
    none = np.zeros((len(line.text) + 1, 2, N_GUESSES), np.float32)
    return none[1:] if line.guesses is None else line.guesses, none[:1]
