"""What the screens share: a text as segments of hashed n-grams, and their saved form."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import safetensors.numpy
from scipy.sparse import csr_array
from spacy.tokens import Doc

from ..annotations import Mention
from ..excerpt import Bools, Ints
from ..schema import Schema
from ..text import squeeze

HASH_BITS = 18  # of a new screen; a saved one has its own


def linear_classifier(features: csr_array, labels: Bools, alpha: float, tol: float) -> Any:
    """None unless there are labels of both kinds. `alpha` is the penalty on the weights."""
    from sklearn.linear_model import LogisticRegression

    if len(np.unique(labels)) < 2:
        return None
    model = LogisticRegression(alpha=alpha, class_weight="balanced", solver="newton-cg", tol=tol)
    return model.fit(features, labels)


class Segments(NamedTuple):
    ranges: Ints  # (n, 2), in characters
    ngrams: Ints  # (n_characters, n_orders): hashes of the n-grams that end at each character
    lengths: Ints  # (n,), in rows of `ngrams`

    def touching(self, mentions: Iterable[Mention]) -> Bools:
        touched = np.zeros(len(self.ranges), dtype=bool)
        for start, end, _ in mentions:
            first = np.searchsorted(self.ranges[:, 1], start, side="right")
            touched[first : np.searchsorted(self.ranges[:, 0], end)] = True
        return touched

    def sum(self, per_character: np.ndarray) -> np.ndarray:
        return np.add.reduceat(per_character, np.cumsum(self.lengths) - self.lengths)


class Screen:
    """Chooses the part of a text that the encoder reads. `arrays` is all that it has learned."""

    is_noisy = False  # whether training sees another part of the same text each time

    def __init__(self, enabled: bool, segment_chars: int, ngrams: Sequence[int]):
        self.enabled = enabled
        self.ngrams = tuple(ngrams)
        self.arrays: dict[str, np.ndarray] = {}
        # A line; or, of a longer line, as much as ends at a full stop, at a space or anywhere.
        ends = (r"(?=[\r\n]|\Z)", r"(?:。|\.(?=\s))", r"(?=\s)", "")
        self._segment = re.compile(
            "|".join(rf"\S[^\r\n]{{0,{segment_chars - 1}}}{end}" for end in ends)
        )

    def fit(self, docs: list[Doc], schema: Schema) -> None:
        raise NotImplementedError

    def keep(self, text: str, answers: Iterable[Mention] | None = None) -> Ints | None:
        """The character ranges (n, 2) worth reading, or None for all of the text.

        Training passes the `answers`, which are always kept. A screen is surer of its own
        training text than it will be of new text, and then makes up for that.
        """
        raise NotImplementedError

    def split(self, text: str, n_hashes: int) -> Segments:
        matches = list(self._segment.finditer(text))
        plain = [squeeze(match[0]).lower() or " " for match in matches]
        codes = np.frombuffer("".join(plain).encode("utf-32-le"), dtype=np.uint32).astype(np.uint64)
        codes[(codes >= ord("0")) & (codes <= ord("9"))] = ord("0")
        hashes, rolling = [], np.zeros_like(codes)
        for order in range(1, max(self.ngrams) + 1):
            rolling = (np.roll(rolling, 1) + codes) * np.uint64(0x9E3779B97F4A7C15)
            if order in self.ngrams:
                hashes.append(rolling >> np.uint64(65 - n_hashes.bit_length()))
        return Segments(
            np.array([match.span() for match in matches], dtype=np.int64).reshape(-1, 2),
            np.stack(hashes, axis=1).astype(np.int64),
            np.array([len(segment) for segment in plain], dtype=np.int64),
        )

    def to_bytes(self) -> bytes:
        return safetensors.numpy.save(self.arrays)

    def from_bytes(self, data: bytes) -> None:
        self.arrays = safetensors.numpy.load(data)
