"""The default screen: a linear model that skips boilerplate before the encoder."""

import re
from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np
from scipy.sparse import csr_array, eye_array, hstack, vstack
from scipy.special import logit
from spacy.tokens import Doc
from spacy.util import registry

from ..annotations import Mention, text_of, unlabelled_keys
from ..excerpt import Bools, Ints
from ..schema import Schema
from .gold import likely_answers
from .segments import HASH_BITS, Screen, Segments, linear_classifier

NEIGHBOURS = (0, -1, 1)  # a segment is judged by itself, the one before and the one after
TRAINING_NOISE = (-1.2, 1.5)  # the mean and spread of what training adds to the logits
LIKELY_ANSWER = 0.9
_SEGMENT_END = re.compile(r"[。.]|.[\r\n]")
_classifier = partial(linear_classifier, alpha=1 / 3, tol=1e-4)


@registry.misc("spacy_spanie.Screen.v1")
def configure_screen(
    enabled: bool = True,
    threshold: float = 0.02,
    min_familiar: float = 0.3,
    segment_chars: int = 50,
    context_chars: int = 15,
    ngrams: Sequence[int] = (1, 2, 3),
) -> Screen:
    return BoilerplateScreen(enabled, threshold, min_familiar, segment_chars, context_chars, ngrams)


class BoilerplateScreen(Screen):
    """Skips a segment only if it is unlikely to hold an answer and reads like training text."""

    is_noisy = True

    def __init__(
        self,
        enabled: bool,
        threshold: float,
        min_familiar: float,
        segment_chars: int,
        context_chars: int,
        ngrams: Sequence[int],
    ):
        super().__init__(enabled, segment_chars, ngrams)
        self.threshold = threshold
        self.min_familiar = min_familiar
        self.context_chars = context_chars

    def fit(self, docs: list[Doc], schema: Schema) -> None:
        """Learn from texts and their answers. Without both kinds of segment, skip nothing."""
        n_hashes, self.arrays = 2**HASH_BITS, {}
        split = [
            (doc, own) for doc in docs if len((own := self.split(text_of(doc), n_hashes)).ranges)
        ]
        if not split:
            return
        features = vstack([_design_matrix(own, n_hashes) for _, own in split], format="csr")

        def answers(keys: list[str]) -> Bools:
            return np.concatenate([own.touching(likely_answers(doc, keys)) for doc, own in split])

        labels, unlabelled = answers(schema.keys), [unlabelled_keys(doc) for doc, _ in split]
        if missing := set().union(*unlabelled):
            # Where a field was not labelled, the other documents tell which segments may hold it.
            is_known = np.repeat(
                [not keys for keys in unlabelled], [len(own.ranges) for _, own in split]
            )
            keys = [f.key for f in schema.fields if f.key in missing or f.choices]
            if guide := _classifier(features[is_known], answers(keys)[is_known]):
                labels |= ~is_known & (guide.decision_function(features) > logit(LIKELY_ANSWER))
        if model := _classifier(features, labels):
            familiar = np.zeros(n_hashes, dtype=bool)
            ngrams = np.concatenate([own.ngrams[:, -1] for _, own in split])
            familiar[
                ngrams[np.repeat(~labels, np.concatenate([own.lengths for _, own in split]))]
            ] = True
            weights = model.coef_.reshape(len(NEIGHBOURS), -1).T
            self.arrays = {
                "weights": np.ascontiguousarray(weights, dtype=np.float32),
                "bias": model.intercept_,
                "familiar": familiar,
            }

    def keep(self, text: str, answers: Iterable[Mention] | None = None) -> Ints | None:
        """Training gets noisy decisions."""
        if not (self.enabled and self.arrays and self.threshold > 0 and text.strip()):
            return None
        segments = self.split(text, len(self.arrays["familiar"]))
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


def _design_matrix(segments: Segments, n_hashes: int) -> csr_array:
    """The n-gram counts that `Screen.keep` weighs, a row for each segment."""
    count, n_orders = len(segments.ranges), segments.ngrams.shape[1]
    rows = np.repeat(np.arange(count), segments.lengths * n_orders)
    values = 1 / np.sqrt(segments.lengths)[rows]
    own = csr_array((values, (rows, segments.ngrams.ravel())), shape=(count, n_hashes))
    return hstack([eye_array(count, k=offset) @ own for offset in NEIGHBOURS], format="csr")
