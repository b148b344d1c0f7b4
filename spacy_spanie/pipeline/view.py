"""A document as the model and its decoder see it."""

from collections.abc import Container
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from spacy.tokens import Doc

from ..excerpt import Excerpt, Ints
from ..model.clues import Clues, Readings
from ..schema import Field, Schema
from ..values.fields import find_readings
from ..values.reading import Value
from .clauses import Clauses


@dataclass(frozen=True)
class View:
    doc: Doc
    text: str
    schema: Schema
    ranges: Ints | None  # the characters that the screen keeps
    clues: Clues | None
    clauses: Clauses | None = None

    @cached_property
    def whole(self) -> Excerpt:
        return Excerpt.of(self.doc)

    @property
    def clause_keys(self) -> Container[str]:
        """The fields that the network neither learns nor answers."""
        return self.clauses.odds if self.clauses else ()

    @cached_property
    def excerpt(self) -> Excerpt:
        excerpt = self.whole if self.ranges is None else Excerpt.of(self.doc, self.ranges)
        if not (self.clues and len(excerpt)):
            return excerpt
        kept = np.searchsorted(self.whole.tokens, excerpt.tokens)
        return replace(excerpt, clues=self.clues.extract(self.whole, self.readings)[kept])

    @cached_property
    def readings(self) -> Readings:
        kinds = {field.type for field in self.schema.fields} - {"text", "choice"}
        return {kind: find_readings(self.text, kind, self.schema) for kind in kinds}

    def candidates(self, field: Field, passage: Excerpt) -> tuple[Ints, list[Value]]:
        """The rows (n, 2) that spell a value of a typed field, and those values."""
        readings = self.readings[field.type]
        rows, is_here = passage.locate(np.array([r[:2] for r in readings], dtype=np.int64))
        return rows[is_here], [readings[i].value for i in np.flatnonzero(is_here).tolist()]
