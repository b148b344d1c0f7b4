"""A run of text on a page, and cutting and joining such runs."""

from collections.abc import Sequence
from operator import attrgetter
from statistics import median

import numpy as np

from .document import N_GUESSES

_NOWHERE = np.zeros((1, 5), np.float32)
LEFT, RIGHT, MIDDLE, HEIGHT = map(attrgetter, ("left", "right", "middle", "height"))
_PARTS = attrgetter("text", "places", "left", "top", "right", "bottom", "guesses")


class Line:
    """Its edges are in page heights, with the page turned so that text runs from left to right."""

    def __init__(
        self,
        text: str,
        places: np.ndarray,  # as in `Document`, and so is `guesses`
        left: float,
        top: float,
        right: float,
        bottom: float,
        guesses: np.ndarray | None = None,
        edges: np.ndarray | None = None,  # in a text layer, those of each character
    ):
        self.text, self.places, self.guesses = text, places, guesses
        self.left, self.right, self.edges = left, right, edges
        self.top, self.bottom = top, bottom
        self.middle, self.height = (top + bottom) / 2, bottom - top
        self.cuts: list[int] = []  # the characters that follow a wide gap

    def part(self, start: int, end: int) -> Line:
        """A range that starts with ink, without the whitespace at its end."""
        text = self.text[start:end].rstrip()
        end = start + len(text)
        places, edges = self.places[start:end], self.edges
        guesses = None if self.guesses is None else self.guesses[start:end]
        if edges is None:
            return Line(text, places, self.left, self.top, self.right, self.bottom, guesses)
        (left, top, _, bottom), right = edges[start].tolist(), edges.item(end - 1, 2)
        if bottom - top < 0.5 * self.height:  # a bullet or a superscript
            top, bottom = self.top, self.bottom
        right = right if right > left else left
        return Line(text, places, left, top, right, bottom, guesses, edges[start:end])

    def pieces(self) -> list[Line]:
        """The parts between its wide gaps."""
        if not self.cuts:
            return [self]
        return list(map(self.part, [0, *self.cuts], [*self.cuts, len(self.text)], strict=True))


Row = list[Line]  # at one height, from left to right


def usual_height(lines: list[Line]) -> float:
    return median(map(HEIGHT, lines)) or 1e-6


def joined(lines: list[Line], separator: str) -> Line:
    """One line of several, with one whitespace character between them, or with nothing."""
    if len(lines) == 1:
        return lines[0]
    texts, places, lefts, tops, rights, bottoms, own = zip(*map(_PARTS, lines), strict=True)
    guesses = None
    if any(rows is not None for rows in own):
        each = [_no_guesses(x.text) if x.guesses is None else x.guesses for x in lines]
        guesses = _with_gaps(each, _no_guesses(separator))
    whole = _with_gaps(places, _NOWHERE[: len(separator)])
    box = min(lefts), min(tops), max(rights), max(bottoms)
    return Line(separator.join(texts), whole, *box, guesses)


def _with_gaps(arrays: Sequence[np.ndarray], gap: np.ndarray) -> np.ndarray:
    parts = [gap] * (2 * len(arrays) - 1)
    parts[::2] = arrays
    return np.concatenate(parts)


def _no_guesses(text: str) -> np.ndarray:
    return np.zeros((len(text), 2, N_GUESSES), np.float32)
