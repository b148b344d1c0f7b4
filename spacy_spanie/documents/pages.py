"""Gathering the pages of a PDF or an image file into a document."""

import math
from dataclasses import dataclass, field

import numpy as np
from PIL import Image

from ..errors import SpanieError
from . import limits
from .document import Document
from .hyphens import with_whole_words
from .layout import body_lines
from .lines import Line, joined
from .sandbox import restart_clock

MAX_AREA, MAX_SIDE = 16_000_000, 16_000  # pixels; a larger image is reduced first


@dataclass
class Pages:
    lines: list[list[Line]] = field(default_factory=list)
    recognised: list[int] = field(default_factory=list)
    unread: list[int] = field(default_factory=list)
    n_characters: int = 0

    def add(self, lines: list[Line]) -> None:
        self.n_characters += sum(len(line.text) for line in lines)
        limits.check(self.n_characters, limits.MAX_CHARACTERS, "characters")
        self.lines.append(lines)

    def add_scan(self, image: Image.Image, size: tuple[float, float], own: list[Line]) -> None:
        """The page keeps its `own` text, which is exact, unless OCR finds clearly more."""
        restart_clock()
        number = len(self.lines) + 1
        lines = _recognised(image, number, size)
        if lines and _count_ink(lines) > 1.2 * _count_ink(own):
            self.recognised.append(number)
            own = lines
        elif lines is None:
            self.unread.append(number)
        self.add(own)

    def document(self) -> Document:
        lines = with_whole_words(body_lines(self.lines))
        if not lines:
            raise SpanieError("the document has no text, and OCR found none")
        whole = joined([*lines, Line("", lines[0].places[:0], 0, 0, 0, 0)], "\n")
        warnings = [f"page {number} could not be read" for number in self.unread]
        return Document(
            whole.text, warnings, whole.places, self.recognised, self.unread, whole.guesses
        )


def _recognised(image: Image.Image, number: int, size: tuple[float, float]) -> list[Line] | None:
    if image.getcolors(1):  # a blank page
        return []
    from .ocr import recognise

    excess = max((image.width * image.height / MAX_AREA) ** 0.5, max(image.size) / MAX_SIDE)
    return recognise(image.reduce(math.ceil(excess)), number, size)


def _count_ink(lines: list[Line]) -> int:
    return sum(int(np.count_nonzero(line.places[:, 0])) for line in lines)
