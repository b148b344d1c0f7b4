"""What every head does: score words, give its loss, and join members."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

from torch import Tensor, nn

from ..decoding.tags import Piece
from ..excerpt import Ints

Tensors = Mapping[str, Tensor]


class Wanted(NamedTuple):
    """One field's values in a passage."""

    values: list[Ints]  # each one's places, (n, 2) in rows; for a choice, its index
    candidates: Ints | None  # the places that parse as the field's type; None allows any span
    many: bool
    is_complete: bool  # False if a value was not placed, so that no place is known to be wrong


@dataclass(frozen=True)
class Gold:
    """The answers in a passage. `unsure` pieces count neither for nor against their field."""

    pieces: list[Piece]
    unsure: list[Piece]
    quoted: dict[int, Wanted] = field(default_factory=dict)  # by field, where it is known
    chosen: dict[int, Wanted] = field(default_factory=dict)  # the same for `choice` fields
    skips: Sequence[int] = ()  # the rows that skipped text stands before


class Head(nn.Module):
    """`forward` turns vectors (n_words, width) into named scores.

    The scores that are not `per_word` are the same for every text.
    """

    per_word: ClassVar[str]

    def loss(self, scores: Tensors, gold: Gold) -> Tensor:
        raise NotImplementedError

    def average(self, members: list[Tensors]) -> dict[str, Tensor]:
        """This head's scores, from those of several members."""
        return {name: mean([own[name] for own in members]) for name in members[0]}


def mean(scores: list[Tensor]) -> Tensor:
    """Adding is quicker in ONNX Runtime than stacking and reducing."""
    return sum(scores[1:], scores[0]) / len(scores)
