"""A screen in which every field ranks the segments, so that a rare one loses nothing."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array
from spacy.tokens import Doc
from spacy.util import registry

from ..annotations import Mention, mentions, text_of
from ..excerpt import Bools, Floats, Ints
from ..schema import Schema
from .gold import gold_answers
from .segments import HASH_BITS, Screen, Segments

PRIOR_COUNT = 3  # segments without an answer that every n-gram is taken to have stood in
POWER = 3  # a few telling n-grams outweigh many vague ones
NEIGHBOUR_SHARE = 0.5  # of a segment's score, which the segments beside it get
N_DISTANCES = 10  # from either end of the text, doubling
POSITION_POWER = 0.25
USUAL_SHARE = 0.7  # of the median answer's score
FEW_DOCUMENTS = 10  # with this many, the budget is doubled


@registry.misc("spacy_spanie.FieldScreen.v1")
def configure_field_screen(
    enabled: bool = True,
    chars_a_field: int = 600,
    min_chars: int = 2400,
    segment_chars: int = 150,
    ngrams: Sequence[int] = (3, 6),
) -> Screen:
    return FieldScreen(enabled, chars_a_field, min_chars, segment_chars, ngrams)


class Sheaf(NamedTuple):
    """A text's segments, with the n-grams that each has."""

    segments: Segments
    hashes: Ints  # the text's distinct n-grams
    has: csr_array  # (n_segments, len(hashes))
    distances: Ints  # (2, n_segments): from the start and from the end


class FieldScreen(Screen):
    """The fields take turns at their best segments until a budget of characters is spent.

    A field of many values also keeps every segment that looks nearly as good as its usual answer.
    An n-gram's weight is the share of its segments that held an answer. Those are mere counts,
    so each training text is screened exactly as if it had been left out.
    """

    def __init__(
        self,
        enabled: bool,
        chars_a_field: int,
        min_chars: int,
        segment_chars: int,
        ngrams: Sequence[int],
    ):
        super().__init__(enabled, segment_chars, ngrams)
        self.chars_a_field = chars_a_field
        self.min_chars = min_chars
        self._left_out: dict[int, Floats] = {}  # the training texts' scores

    def fit(self, docs: list[Doc], schema: Schema) -> None:
        texts = {text: doc for doc in docs if (text := text_of(doc)).strip()}
        self.arrays, self._left_out = {}, {}
        sheaves = [self._sheaf(text, 2**HASH_BITS) for text in texts]
        pairs = zip(sheaves, texts.values(), strict=True)
        targets = [_targets(sheaf.segments, doc, schema) for sheaf, doc in pairs]
        if not any(target.any() for target in targets):
            return
        n_columns = targets[0].shape[1]
        hits, seen = np.zeros((2**HASH_BITS, n_columns), "f"), np.zeros((2**HASH_BITS, 1), "f")
        near_hits, near = np.zeros((2, N_DISTANCES, n_columns)), np.zeros((2, N_DISTANCES, 1))
        for sheaf, target in zip(sheaves, targets, strict=True):
            own_hits, own_seen = _counts(sheaf, target)
            hits[sheaf.hashes] += own_hits
            seen[sheaf.hashes] += own_seen
            for side, distances in enumerate(sheaf.distances):
                np.add.at(near_hits[side], distances, target)
                np.add.at(near[side], distances, 1)
        rate = near_hits[0].sum(axis=0) / near[0].sum() + 1e-9
        position = ((near_hits + 5 * rate + 0.2) / (near + 5) / rate) ** POSITION_POWER
        weights = csr_array(hits / (seen + PRIOR_COUNT))
        self.arrays = {
            "weights": weights.data,
            "columns": weights.indices,
            "rows": weights.indptr,
            "position": position.astype(np.float32),
        }
        for text, sheaf, target in zip(texts, sheaves, targets, strict=True):
            own_hits, own_seen = _counts(sheaf, target)
            others = (hits[sheaf.hashes] - own_hits) / (seen[sheaf.hashes] - own_seen + PRIOR_COUNT)
            self._left_out[crc32(text.encode())] = _scores(sheaf, others.clip(0))
        self.arrays |= self._limits(list(texts), sheaves, targets, schema)

    def _limits(
        self, texts: list[str], sheaves: list[Sheaf], targets: list[Floats], schema: Schema
    ) -> dict[str, np.ndarray]:
        """The budget, which follows the answers' length; and each field's usual score."""
        scores = np.vstack([self._left_out[crc32(text.encode())] for text in texts])
        is_answer, usual = np.vstack(targets) >= 0.5, np.full(scores.shape[1], np.inf, "f")
        for i, field in enumerate(schema.fields):
            if field.many and is_answer[:, i].any():
                usual[i] = USUAL_SHARE * np.median(scores[is_answer[:, i], i])
        lengths = [s.segments.lengths @ (t >= 0.5) for s, t in zip(sheaves, targets, strict=True)]
        wanted = 2 * np.percentile(lengths, 75, axis=0)[: len(schema.fields)]
        budget = max(self.min_chars, np.maximum(wanted, self.chars_a_field).sum())
        return {"usual": usual, "budget": np.array([budget * (1 + FEW_DOCUMENTS / len(texts))])}

    def keep(self, text: str, answers: Iterable[Mention] | None = None) -> Ints | None:
        arrays = self.arrays
        if not (self.enabled and arrays and len(text.strip()) > arrays["budget"][0]):
            return None
        shape = len(arrays["rows"]) - 1, len(arrays["usual"])
        segments = (sheaf := self._sheaf(text, shape[0])).segments
        scores = None if answers is None else self._left_out.get(crc32(text.encode()))
        if scores is None:
            weights = csr_array((arrays["weights"], arrays["columns"], arrays["rows"]), shape)
            scores = _scores(sheaf, weights[sheaf.hashes].toarray())
        placed = scores * arrays["position"][[[0], [1]], sheaf.distances].prod(axis=0)
        ranks = np.argsort(np.argsort(-placed, axis=0, kind="stable"), axis=0)
        order = np.argsort(ranks.min(axis=1), kind="stable")
        kept: Bools = (scores > arrays["usual"]).any(axis=1) | segments.touching(answers or ())
        kept[order[np.cumsum(segments.lengths[order]) <= arrays["budget"][0]]] = True
        kept[1:-1] |= kept[:-2] & kept[2:]  # so that a value over several lines stays whole
        return segments.ranges[kept]

    def _sheaf(self, text: str, n_hashes: int) -> Sheaf:
        segments = self.split(text, n_hashes)
        is_there = np.zeros(n_hashes, dtype=bool)
        is_there[segments.ngrams] = True
        hashes, columns = np.flatnonzero(is_there), np.zeros(n_hashes, dtype=np.int32)
        columns[hashes] = np.arange(len(hashes))
        rows = np.cumsum([0, *segments.lengths * len(self.ngrams)], dtype=np.int32)
        has = csr_array((np.ones(rows[-1], bool), columns[segments.ngrams.ravel()], rows))
        has.sum_duplicates()
        starts, ends = segments.ranges.T
        distances = np.frexp(np.stack([starts, len(text) - ends]) // 100)[1]
        return Sheaf(segments, hashes, has, np.minimum(distances, N_DISTANCES - 1).astype(np.int64))


def _scores(sheaf: Sheaf, weights: Floats) -> Floats:
    """(n_segments, n_columns), from the weights of the text's n-grams."""
    own = (sheaf.has @ weights**POWER) ** (1 / POWER) + 1e-3
    scores = own.copy()
    scores[1:] = np.maximum(scores[1:], NEIGHBOUR_SHARE * own[:-1])
    scores[:-1] = np.maximum(scores[:-1], NEIGHBOUR_SHARE * own[1:])
    return scores


def _targets(segments: Segments, doc: Doc, schema: Schema) -> Floats:
    """How far each segment holds an answer: a column a field, then one for each choice.

    A value's likeliest place counts for half, and all of its places share the other half.
    Every segment of a document speaks a little for that document's choice.
    """
    answers, quoted, chosen = gold_answers(doc, schema), [], []
    for field in schema.fields:
        own = answers.get(field.key, [])
        best = segments.touching(mentions(doc, [field.key]))
        every = best | segments.touching(Mention(*place, "") for a in own for place in a.places)
        quoted.append((best + every * best.sum() / max(1, int(every.sum()))) / 2)
        values = [str(answer.value) for answer in own]
        chosen += [np.full(len(best), 0.4 * (choice in values)) for choice in field.choices]
    return np.stack(quoted + chosen, axis=1, dtype=np.float32)


def _counts(sheaf: Sheaf, target: Floats) -> tuple[Floats, Floats]:
    """For each n-gram, how far it stood in an answer, at most once; and in how many segments."""
    return np.minimum(sheaf.has.T @ target, 1), sheaf.has.sum(axis=0)[:, None]
