"""A file's text, with the place of each character."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np


@dataclass
class Document:
    text: str
    warnings: list[str] = field(default_factory=list)
    # For a PDF, a row a character: page, left, top, right, bottom. Whitespace is on page 0.
    places: np.ndarray | None = None
    recognised: list[int] = field(default_factory=list)  # the pages that OCR read
    unread: list[int] = field(default_factory=list)  # the pages whose content could not be read

    def certainty(self, start: int, end: int) -> float:
        """The factor on the score of a value that these characters spell."""
        return 1.0

    def boxes(self, start: int, end: int) -> list[dict[str, Any]]:
        """One box for each line of a character range, in points from the page's top left."""
        if self.places is None:
            return []
        boxes = []
        for line in self.text[start:end].split("\n"):
            rows = self.places[start : start + len(line)]
            start += len(line) + 1
            if len(rows := rows[rows[:, 0] > 0]):
                edges = [*rows[:, 1:3].min(axis=0).tolist(), *rows[:, 3:].max(axis=0).tolist()]
                named = zip(("left", "top", "right", "bottom"), edges, strict=True)
                boxes.append({"page": int(rows[0, 0])} | {name: round(x, 1) for name, x in named})
        return boxes
