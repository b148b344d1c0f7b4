"""A run of text on a page, and cutting and joining such runs."""

from dataclasses import dataclass, field
from statistics import median

import numpy as np

from .document import N_GUESSES

_NOWHERE = np.zeros((1, 5), np.float32)


@dataclass(eq=False, slots=True)
class Line:
    """Its edges are in page heights, with the page turned so that text runs from left to right."""

    text: str
    places: np.ndarray  # as in `Document`, and so is `guesses`
    left: float
    top: float
    right: float
    bottom: float
    guesses: np.ndarray | None = None
    edges: np.ndarray | None = None  # in a text layer, those of each character
    cuts: list[int] = field(default_factory=list)  # the characters that follow a wide gap
    middle: float = field(init=False)
    height: float = field(init=False)

    def __post_init__(self) -> None:
        self.middle, self.height = (self.top + self.bottom) / 2, self.bottom - self.top

    def part(self, start: int, end: int) -> "Line":
        """A range that starts with ink, without the whitespace at its end."""
        text = self.text[start:end].rstrip()
        rows = slice(start, start + len(text))
        guesses = None if self.guesses is None else self.guesses[rows]
        if self.edges is None:
            return Line(
                text, self.places[rows], self.left, self.top, self.right, self.bottom, guesses
            )
        edges = self.edges[rows]
        (left, top, _, bottom), right = edges[0].tolist(), edges[-1, 2].item()
        if bottom - top < 0.5 * self.height:  # a bullet or a superscript
            top, bottom = self.top, self.bottom
        return Line(text, self.places[rows], left, top, max(left, right), bottom, guesses, edges)

    def pieces(self) -> list["Line"]:
        """The parts between its wide gaps."""
        if not self.cuts:
            return [self]
        return list(map(self.part, [0, *self.cuts], [*self.cuts, len(self.text)]))


Row = list[Line]  # at one height, from left to right


def usual_height(lines: list[Line]) -> float:
    return median(line.height for line in lines) or 1e-6


def joined(lines: list[Line], separator: str) -> Line:
    """One line of several, with one whitespace character between them, or with nothing."""
    if len(lines) == 1:
        return lines[0]
    gap, guesses = _NOWHERE[: len(separator)], None
    if any(line.guesses is not None for line in lines):
        between = _no_guesses(separator)
        each = (_no_guesses(x.text) if x.guesses is None else x.guesses for x in lines)
        guesses = np.concatenate([rows for own in each for rows in (own, between)][:-1])
    return Line(
        separator.join([line.text for line in lines]),
        np.concatenate([rows for line in lines for rows in (line.places, gap)][:-1]),
        min([line.left for line in lines]),
        min([line.top for line in lines]),
        max([line.right for line in lines]),
        max([line.bottom for line in lines]),
        guesses,
    )


def _no_guesses(text: str) -> np.ndarray:
    return np.zeros((len(text), 2, N_GUESSES), np.float32)
