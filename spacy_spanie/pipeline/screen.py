"""The screen: a linear model that skips boilerplate before the encoder."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import safetensors.numpy
from scipy.sparse import csr_array, eye_array, hstack, vstack
from scipy.special import logit
from spacy.util import registry

from ..annotations import Mention
from ..excerpt import Bools, Ints
from ..text import squeeze

HASH_BITS = 18
NEIGHBOURS = (0, -1, 1)  # a segment is judged by itself, the one before and the one after
TRAINING_NOISE = (-1.2, 1.5)  # the mean and spread of what training adds to the logits
_SEGMENT_END = re.compile(r"[。.]|.[\r\n]")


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


@registry.misc("spacy_spanie.Screen.v1")
def configure_screen(
    enabled: bool = True,
    threshold: float = 0.02,
    min_familiar: float = 0.3,
    segment_chars: int = 50,
    context_chars: int = 15,
    ngrams: Sequence[int] = (1, 2, 3),
) -> "Screen":
    return Screen(enabled, threshold, min_familiar, segment_chars, context_chars, tuple(ngrams))


class Screen:
    """Skips a segment only if it is unlikely to hold an answer and reads like training text."""

    def __init__(
        self,
        enabled: bool,
        threshold: float,
        min_familiar: float,
        segment_chars: int,
        context_chars: int,
        ngrams: tuple[int, ...],
    ):
        self.enabled = enabled
        self.threshold = threshold
        self.min_familiar = min_familiar
        self.context_chars = context_chars
        self.ngrams = ngrams
        self.arrays: dict[str, np.ndarray] = {}
        # A line; or, of a longer line, as much as ends at a full stop, at a space or anywhere.
        ends = (r"(?=[\r\n]|\Z)", r"(?:。|\.(?=\s))", r"(?=\s)", "")
        self._segment = re.compile(
            "|".join(rf"\S[^\r\n]{{0,{segment_chars - 1}}}{end}" for end in ends)
        )

    def split(self, text: str) -> Segments:
        matches = list(self._segment.finditer(text))
        plain = [squeeze(match[0]).lower() or " " for match in matches]
        codes = np.frombuffer("".join(plain).encode("utf-32-le"), dtype=np.uint32).astype(np.uint64)
        codes[(codes >= ord("0")) & (codes <= ord("9"))] = ord("0")
        hashes, rolling = [], np.zeros_like(codes)
        for order in range(1, max(self.ngrams) + 1):
            rolling = (np.roll(rolling, 1) + codes) * np.uint64(0x9E3779B97F4A7C15)
            if order in self.ngrams:
                hashes.append(rolling >> np.uint64(64 - HASH_BITS))
        return Segments(
            np.array([match.span() for match in matches], dtype=np.int64).reshape(-1, 2),
            np.stack(hashes, axis=1).astype(np.int64),
            np.array([len(segment) for segment in plain], dtype=np.int64),
        )

    def fit(self, documents: Iterable[tuple[str, list[Mention]]]) -> None:
        """Learn from texts and their answers. Without both kinds of segment, skip nothing."""
        from sklearn.linear_model import LogisticRegression

        rows, answers = [], []
        familiar = np.zeros(2**HASH_BITS, dtype=bool)
        for text, mentions in documents:
            segments = self.split(text)
            if len(segments.ranges):
                answers.append(segments.touching(mentions))
                rows.append(_design_matrix(segments))
                familiar[segments.ngrams[np.repeat(~answers[-1], segments.lengths), -1]] = True
        self.arrays = {}
        if answers and len(np.unique(labels := np.concatenate(answers))) == 2:
            features = vstack(rows, format="csr")
            features.indices = features.indices.astype(np.int32)
            features.indptr = features.indptr.astype(np.int32)
            model = LogisticRegression(C=3, class_weight="balanced", solver="liblinear", dual=True)
            model.set_params(random_state=0, max_iter=1000, tol=0.01).fit(features, labels)
            weights = model.coef_.reshape(len(NEIGHBOURS), -1).T
            self.arrays = {
                "weights": np.ascontiguousarray(weights, dtype=np.float32),
                "bias": model.intercept_,
                "familiar": familiar,
            }

    def keep(self, text: str, answers: Iterable[Mention] | None = None) -> Ints | None:
        """The character ranges (n, 2) worth reading, or None for all of the text.

        Training passes the `answers`, which are always kept. It also gets noisy decisions,
        because the screen is surer of its own training text than it will be of new text.
        """
        if not (self.enabled and self.arrays and self.threshold > 0 and text.strip()):
            return None
        segments = self.split(text)
        parts = segments.sum(self.arrays["weights"][segments.ngrams].sum(axis=1))
        parts = np.pad(parts / np.sqrt(segments.lengths)[:, None], ((1, 1), (0, 0)))
        count = len(segments.ranges)
        logits = self.arrays["bias"] + sum(
            parts[1 + offset : 1 + offset + count, i] for i, offset in enumerate(NEIGHBOURS)
        )
        known = segments.sum(self.arrays["familiar"][segments.ngrams[:, -1]].astype(np.int64))
        kept = known < self.min_familiar * segments.lengths
        if answers is not None:
            logits += np.random.normal(*TRAINING_NOISE, count)
            kept |= segments.touching(answers)
        kept |= logits >= logit(self.threshold)
        return segments.ranges[self._with_context(text, segments.ranges, kept)]

    def _with_context(self, text: str, ranges: Ints, kept: Bools) -> Bools:
        """Add the heading before each kept segment, and the other side of a cut in a sentence."""
        starts, ends = ranges.T
        next_kept = np.minimum.accumulate(np.where(kept, starts, 2 * len(text) + 1000)[::-1])[::-1]
        wanted = kept | (next_kept - ends < self.context_chars)
        is_cut = [not _SEGMENT_END.match(text, end - 1) for end in ends[:-1].tolist()]
        wanted[1:] |= kept[:-1] & np.array(is_cut, dtype=bool)
        wanted[:-1] |= kept[1:] & np.array(is_cut, dtype=bool)
        return wanted

    def to_bytes(self) -> bytes:
        return safetensors.numpy.save(self.arrays)

    def from_bytes(self, data: bytes) -> None:
        self.arrays = safetensors.numpy.load(data)


def _design_matrix(segments: Segments) -> csr_array:
    """The n-gram counts that `Screen.keep` weighs, a row for each segment."""
    count, n_orders = len(segments.ranges), segments.ngrams.shape[1]
    rows = np.repeat(np.arange(count), segments.lengths * n_orders)
    values = 1 / np.sqrt(segments.lengths)[rows]
    own = csr_array((values, (rows, segments.ngrams.ravel())), shape=(count, 2**HASH_BITS))
    return hstack([eye_array(count, k=offset) @ own for offset in NEIGHBOURS], format="csr")
