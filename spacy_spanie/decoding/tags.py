"""Tag schemes: how spans are written as one tag a word."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..excerpt import Bools, Floats, Ints

OUTSIDE, BEGIN, INSIDE, LAST, UNIT = range(5)


class Piece(NamedTuple):
    """A field's span in an excerpt: rows [start, stop)."""

    start: int
    stop: int
    field: int


@dataclass(frozen=True)
class Scheme:
    """BILOU in one layer for each field, or the paper's single BIO layer for all of them."""

    n_fields: int
    shared: bool = False

    @property
    def n_layers(self) -> int:
        return 1 if self.shared else self.n_fields

    @property
    def n_tags(self) -> int:
        return 1 + 2 * self.n_fields if self.shared else 5

    @cached_property
    def allowed(self) -> Bools:
        """(n_tags, n_tags): may this tag follow that one? A sequence lies between two O."""
        before, after = np.indices((self.n_tags, self.n_tags))
        if self.shared:
            continues = (after > OUTSIDE) & (after % 2 == 0)
            return ~continues | (before == after) | (before == after - 1)
        return np.isin(before, (BEGIN, INSIDE)) == np.isin(after, (INSIDE, LAST))

    def layer(self, field: int) -> int:
        return 0 if self.shared else field

    def encode(self, pieces: Iterable[Piece], length: int) -> Ints:
        """Tags (length, n_layers). Of spans that overlap within a layer, the longest is kept."""
        tags = np.zeros((length, self.n_layers), dtype=np.int64)
        for piece in sorted(pieces, key=lambda piece: (piece.start - piece.stop, piece)):
            column = tags[piece.start : piece.stop, self.layer(piece.field)]
            if column.any():
                continue
            if self.shared:
                column[:] = INSIDE + 2 * piece.field
                column[0] = BEGIN + 2 * piece.field
            else:
                column[:] = INSIDE
                column[-1] = LAST
                column[0] = BEGIN if len(column) > 1 else UNIT
        return tags

    def boundaries(self, chances: Floats) -> Floats:
        """From each tag's probability, those of a start and an end: (length, n_fields, 2)."""
        if not self.shared:
            return chances[:, :, [BEGIN, LAST]] + chances[:, :, [UNIT]]
        begins, insides = chances[:, 0, BEGIN::2], chances[:, 0, INSIDE::2]
        ends = begins + insides
        ends[:-1] -= insides[1:]
        return np.stack([begins, np.maximum(ends, 0)], axis=2)

    def decode(self, tags: Ints) -> list[Piece]:
        """The spans in valid tags (length, n_layers)."""
        layers = tags.T
        continues = (layers % 2 == 0) & (layers > 0) if self.shared else (layers // 2 == 1)
        is_last = layers != OUTSIDE
        is_last[:, :-1] &= ~continues[:, 1:]
        layer, start = np.nonzero((layers != OUTSIDE) & ~continues)
        field = (layers[layer, start] - 1) // 2 if self.shared else layer
        stop = np.nonzero(is_last)[1] + 1
        return list(map(Piece, start.tolist(), stop.tolist(), field.tolist(), strict=True))
