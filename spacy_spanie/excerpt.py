"""The part of a document that the model reads."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import IDX, IS_SPACE, LENGTH, ORTH, SPACY
from spacy.tokens import Doc, Token

from .text import fold

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
Bools = NDArray[np.bool_]

_fold_word = lru_cache(maxsize=2**15)(fold)


class Gap(IntEnum):
    """What stands between a word and the one before it."""

    NONE = 0
    SPACE = 1
    LINE = 2
    SKIPPED = 3
    EDGE = 4  # the start or end of the document


@dataclass(frozen=True)
class Excerpt:
    """Some of a document's tokens, without whitespace tokens, in order.

    Every array has a row for each word. `gaps` has one more, for what follows the last.
    """

    doc: Doc
    words: list[str]  # folded
    tokens: Ints  # indices into `doc`
    starts: Ints  # character offsets
    ends: Ints
    gaps: Ints
    clues: Ints | None = None  # what the whole document tells of each word

    def __len__(self) -> int:
        return len(self.words)

    @classmethod
    def of(cls, doc: Doc, ranges: Ints | None = None) -> Self:
        """The words that touch sorted, disjoint character `ranges` (n, 2); by default, all."""
        table: Any = doc.to_array([IDX, LENGTH, IS_SPACE, SPACY, ORTH]).reshape(-1, 5)
        starts, lengths, is_space, _ = table[:, :4].astype(np.int64).T
        strings = doc.vocab.strings
        breaks_line = np.zeros(len(doc), dtype=np.int64)
        breaks_line[is_space == 1] = [
            strings[orth].splitlines() != [strings[orth]]
            for orth in table[is_space == 1, 4].tolist()
        ]
        tokens = np.flatnonzero(is_space == 0)
        starts, ends = starts[tokens], (starts + lengths)[tokens]
        gaps = np.full(len(tokens) + 1, Gap.EDGE.value)
        gaps[1:-1] = np.where(
            np.diff(np.cumsum(breaks_line)[tokens]) > 0, Gap.LINE, starts[1:] > ends[:-1]
        )
        if ranges is not None:
            touched = np.searchsorted(ranges[:, 0], ends) > np.searchsorted(
                ranges[:, 1], starts, side="right"
            )
            gaps[1:][~touched] = gaps[:-1][~touched] = Gap.SKIPPED
            kept = np.flatnonzero(touched)
            gaps = np.append(gaps[kept], gaps[-1])
            tokens, starts, ends = tokens[kept], starts[kept], ends[kept]
        words = [_fold_word(strings[orth]) for orth in table[tokens, 4].tolist()]
        return cls(doc, words, tokens, starts, ends, gaps)

    def __getitem__(self, rows: slice) -> Self:
        start, stop, _ = rows.indices(len(self))
        return type(self)(
            self.doc,
            self.words[rows],
            self.tokens[rows],
            self.starts[rows],
            self.ends[rows],
            self.gaps[start : stop + 1],
            None if self.clues is None else self.clues[rows],
        )

    def iter_tokens(self) -> Iterator[Token]:
        return (self.doc[i] for i in self.tokens.tolist())

    def rows(self, start: int, end: int) -> tuple[int, int]:
        """The rows [first, stop) of the words that touch a character range."""
        return (
            int(np.searchsorted(self.ends, start, side="right")),
            int(np.searchsorted(self.starts, end)),
        )

    def in_tokens(self, first: int, stop: int) -> tuple[int, int]:
        return int(self.tokens[first]), int(self.tokens[stop - 1]) + 1

    def skips(self) -> Ints:
        """The rows that skipped text stands before. No span may run over one."""
        return np.flatnonzero(self.gaps[1:-1] == Gap.SKIPPED) + 1

    def locate(self, ranges: Ints) -> tuple[Ints, Bools]:
        """The rows (n, 2) of character ranges (n, 2), and whether each range is here whole."""
        starts, ends = ranges.reshape(-1, 2).T
        first, stop = (
            np.searchsorted(self.ends, starts, "right"),
            np.searchsorted(self.starts, ends),
        )
        skips, is_whole = self.skips(), first < stop
        is_whole &= np.searchsorted(skips, first, "right") == np.searchsorted(skips, stop)
        is_whole &= np.append(self.starts, 0)[first] <= starts
        is_whole &= np.append(0, self.ends)[stop] >= ends
        return np.stack([first, stop], axis=1), is_whole

    def sentences(self) -> Ints:
        """For each word, the number of its sentence. A line break ends one too."""
        is_last = (self.gaps[1:] >= Gap.LINE) | np.array(
            [w in (".", "。") for w in self.words], bool
        )
        return np.cumsum(is_last) - is_last

    def sentence_passages(self, size: int) -> Iterator[tuple[slice, slice]]:
        """As `passages`, but never across the end of a sentence. Prose wraps, so lines run on."""
        ends = [
            row
            for row, (word, following) in enumerate(pairwise(self.words), start=1)
            if word == "。" or (word in (".", "?", "!") and following[0].isupper())
        ]
        for start, stop in pairwise([0, *ends, len(self)]):
            for rows, inner in self[start:stop].passages(size):
                yield slice(start + rows.start, start + rows.stop), inner

    def passages(self, size: int, margin: int = 48) -> Iterator[tuple[slice, slice]]:
        """Cut into even passages of at most `size` words, plus a margin of context each side.

        Yields each passage's rows, and the rows within it that are not margin.
        """
        count = -(-len(self) // size)
        for i in range(count):
            start, stop = len(self) * i // count, len(self) * (i + 1) // count
            first = max(0, start - margin)
            yield slice(first, min(len(self), stop + margin)), slice(start - first, stop - first)
