"""Gathering the pages of a PDF or an image file into a document."""

from dataclasses import dataclass, field

import numpy as np
from PIL import Image

from ..errors import SpanieError
from . import limits
from .document import Document
from .layout import body_lines, in_reading_order, in_rows
from .lines import Line, joined
from .sandbox import restart_clock

RECOGNISED_PIXELS = 12_000_000  # a larger image is reduced first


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

    def add_text(self, lines: list[Line]) -> None:
        self.add(in_reading_order(lines))

    def add_scan(self, image: Image.Image, size: tuple[float, float]) -> None:
        restart_clock()
        from .ocr import recognise

        if (excess := image.width * image.height / RECOGNISED_PIXELS) > 1:
            image = image.reduce(int(np.ceil(excess**0.5)))
        number = len(self.lines) + 1
        lines = recognise(image, number, size)
        if lines is None:
            self.unread.append(number)
        elif lines:
            self.recognised.append(number)
        self.add(in_rows(lines or []))

    def document(self) -> Document:
        lines = body_lines(self.lines)
        if not lines:
            raise SpanieError("the document has no text, and OCR found none")
        whole = joined([*lines, Line("", lines[0].places[:0], 0, 0, 0, 0)], "\n")
        warnings = [f"page {number} could not be read" for number in self.unread]
        return Document(
            whole.text, warnings, whole.places, self.recognised, self.unread, whole.guesses
        )
