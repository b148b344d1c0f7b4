"""What a tagger's spans leave out: the chance of a missed answer, and where it would be."""

from typing import NamedTuple

import numpy as np

from .decoders import Found, Scores, require
from .masses import total_mass
from .tags import OUTSIDE, Piece

NOTEWORTHY = 0.1  # the least probability of a runner-up's words


class Doubts(NamedTuple):
    missed: list[float]  # by field: the likeliest answer outside its spans
    runners_up: Found


def find_doubts(scores: Scores, found: Found) -> Doubts:
    """A field without spans also heeds the pointer, which weighs the whole passage."""
    inside = 1 - np.exp(require(scores, "tags", "tagger")[:, :, OUTSIDE].T)
    is_blank = np.ones(len(inside), dtype=bool)
    for start, stop, field in found:
        inside[field, start:stop], is_blank[field] = 0, False
    missed = inside.max(axis=1)
    if "pointer" in scores:
        odds = total_mass(scores["pointer"]) / np.exp(scores["no_answer"], dtype=float)
        pointed = (odds / (1 + odds)).mean(axis=1)
        missed[is_blank] = np.maximum(missed, pointed)[is_blank]
    fields, edges = np.nonzero(np.diff(inside >= NOTEWORTHY, prepend=False, append=False))
    runs = zip(edges[::2].tolist(), edges[1::2].tolist(), fields[::2].tolist(), strict=True)
    runners_up = {Piece(a, b, field): float(inside[field, a:b].mean()) for a, b, field in runs}
    return Doubts(missed.clip(0, 1).tolist(), runners_up)
