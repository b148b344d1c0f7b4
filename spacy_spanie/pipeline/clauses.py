"""Fields whose answers are whole sentences, which a linear model finds better than a tagger."""

import io
import re
from collections.abc import Callable
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple, Self
from zlib import crc32

import numpy as np
import srsly
from scipy.sparse import csr_array, diags_array, eye_array, hstack, load_npz, save_npz, vstack
from scipy.special import expit
from spacy.tokens import Doc
from spacy.util import registry

from ..annotations import Mention, mentions, text_of, unsure_mentions
from ..excerpt import Bools, Floats, Ints
from ..schema import Schema
from ..text import UNSPACED, fold
from .segments import linear_classifier
from .sentences import sentences_of

N_HASHES = 2**18  # for stems, for their pairs, and for the stems of the sentence before
STEM_CHARS = 5
DAMPING = 2.0  # added to a norm, so that a heading does not weigh as much as a sentence
PREVIOUS_SHARE = 0.3
PENALTY = 0.05
N_FOLDS = 5
EARLIER_ANSWERS = 20  # new answers that count as much as the model that training starts from
EDGE_CHARS = 2  # an answer may leave out its sentence's full stop
USUAL_LINE = (0.8, 0.1, 0.4, -1.0)  # the weights of `_evidence`, where too little is known
LEAST_LOGIT = -3.0  # the countless sentences below it would decide the line

_STEM = re.compile(rf"([{UNSPACED}$%]|[^\W\d]{{1,{STEM_CHARS}}})[^\W\d{UNSPACED}]*|\d+")
_ENDED = re.compile(r"(?<=[.。?!])|(?<=[.。?!][\"”’)])")


class Clauses(NamedTuple):
    ranges: Ints  # of a text's sentences (n, 2), in characters
    odds: dict[str, Floats]  # by field: that each is an answer


class Prose(NamedTuple):
    text: str
    bounds: Ints  # (n, 3), as in `Sentence`
    is_ended: Bools  # by a full stop

    @classmethod
    def of(cls, text: str) -> Self:
        bounds = np.array(list(sentences_of(text)), dtype=np.int64).reshape(-1, 3)
        ends = bounds[:, 2].tolist()
        return cls(text, bounds, np.array([bool(_ENDED.match(text, end)) for end in ends], bool))

    def are(self, answers: list[Mention]) -> Bools:
        """Whether each sentence is one of the answers."""
        places = np.array([answer[:2] for answer in answers]).reshape(-1, 1, 2)
        return (np.abs(places - self.bounds[:, 1:]) <= EDGE_CHARS).all(axis=2).any(axis=0)

    def hold(self, answers: list[Mention]) -> Bools:
        """Whether each sentence and some answer have over half of the shorter one in common."""
        starts, ends = np.array([answer[:2] for answer in answers]).reshape(-1, 2).T[:, :, None]
        _, firsts, stops = self.bounds.T
        common = np.minimum(ends, stops) - np.maximum(starts, firsts)
        return (2 * common > np.minimum(ends - starts, stops - firsts)).any(axis=0)


class Truth(NamedTuple):
    """What is known of all training sentences. Each is (n_sentences, n_fields)."""

    holds: Bools  # an answer
    is_exact: Bools
    is_known: Bools

    @classmethod
    def of(cls, prose: list[Prose], docs: list[Doc], keys: list[str]) -> Self:
        def table(test: Callable, spans_of: Callable) -> Bools:
            pairs = zip(prose, docs, strict=True)
            return np.hstack(
                [[test(own, spans_of(doc, [k])) for k in keys] for own, doc in pairs]
            ).T

        holds = table(Prose.hold, mentions)
        return cls(holds, table(Prose.are, mentions), holds | ~table(Prose.hold, unsure_mentions))


@registry.misc("spacy_spanie.ClauseFinder.v1")
class ClauseFinder:
    """Logistic regression for each such field, on a sentence's stems and pairs of stems.

    A training text is judged by the folds that have not seen it.
    """

    def __init__(self, enabled: bool = True, min_share: float = 0.5, min_chars: int = 40):
        self.enabled = enabled
        self.min_share = min_share
        self.min_chars = min_chars
        self.keys: list[str] = []  # of the fields that it answers
        self.weights = csr_array((0, 0))  # (n_features, len(keys))
        self.line = np.array(USUAL_LINE)  # for the chance that a sentence holds an answer
        self.shares = np.zeros(2)  # of those that are one exactly: without a full stop, and with
        self.earlier: dict[str, Floats] = {}  # another model's weights, by field
        self._left_out: dict[int, Floats] = {}

    def fit(self, docs: list[Doc], schema: Schema) -> None:
        texts = {text: doc for doc in docs if self.enabled and (text := text_of(doc)).strip()}
        docs, prose = list(texts.values()), list(map(Prose.of, texts))
        quoted = (field.key for field in schema.fields if field.type == "text")
        self.keys, self._left_out = [key for key in quoted if self._is_clause(key, docs, prose)], {}
        if not self.keys:
            return
        features = vstack(list(map(_features, prose)), "csr")
        owners = np.repeat(np.arange(len(docs)), [len(own.bounds) for own in prose])
        truth = Truth.of(prose, docs, self.keys)
        logits = np.zeros(truth.holds.shape, np.float32)
        for is_out in (owners % N_FOLDS == number for number in range(N_FOLDS)):
            logits[is_out] = features[is_out] @ self._learn(features, truth, ~is_out).T
        self.weights = csr_array(self._learn(features, truth, owners >= 0).T)
        by_text = [logits[owners == i] for i in range(len(docs))]
        self._left_out = {crc32(t.encode()): own for t, own in zip(texts, by_text, strict=True)}
        self._calibrate(prose, by_text, truth)

    def _learn(self, features: csr_array, truth: Truth, rows: Bools) -> Floats:
        """(n_fields, n_features), from these rows and from the earlier model."""
        weights = _weights(features[rows], truth.holds[rows], truth.is_known[rows])
        for key, own, count in zip(self.keys, weights, truth.holds[rows].sum(axis=0), strict=True):
            if key in self.earlier:
                share = count / (count + EARLIER_ANSWERS)
                own[:] = share * own + (1 - share) * self.earlier[key]
        return weights

    def _calibrate(self, prose: list[Prose], logits: list[Floats], truth: Truth) -> None:
        evidence = np.vstack(list(map(_evidence, prose, logits, strict=True)))
        is_near = truth.is_known & (np.vstack(logits) > LEAST_LOGIT)
        self.line = _line(evidence[is_near], truth.holds[is_near])
        is_ended = np.concatenate([own.is_ended for own in prose])
        counts = [(truth.is_exact[r].sum(), truth.holds[r].sum()) for r in (~is_ended, is_ended)]
        self.shares = np.array([(exact + 1) / (held + 2) for exact, held in counts]).clip(max=0.99)

    def _is_clause(self, key: str, docs: list[Doc], prose: list[Prose]) -> bool:
        n_answers = n_sentences = 0
        for doc, own in zip(docs, prose, strict=True):
            answers = mentions(doc, [key])
            long = [answer for answer in answers if answer.end - answer.start >= self.min_chars]
            n_answers += len(answers)
            n_sentences += int((own.are(long) & own.is_ended).sum())
        return key in self.earlier or n_sentences > self.min_share * n_answers

    def find(self, text: str, is_training: bool = False) -> Clauses:
        prose = Prose.of(text)
        logits = self._left_out.get(crc32(text.encode())) if is_training else None
        if logits is None:
            logits = (_features(prose) @ self.weights).toarray()
        chances = expit(_evidence(prose, logits) @ self.line)
        chances *= self.shares[prose.is_ended.astype(int), None]
        odds = chances / (1 - chances)
        return Clauses(prose.bounds[:, 1:], dict(zip(self.keys, odds.T, strict=True)))

    def start_from(self, other: Self) -> None:
        self.earlier = dict(zip(other.keys, other.weights.T.toarray(), strict=False))

    def to_bytes(self) -> bytes:
        save_npz(file := io.BytesIO(), self.weights.tocsc())
        saved = {"keys": self.keys, "line": self.line.tolist(), "shares": self.shares.tolist()}
        return srsly.msgpack_dumps(saved | {"weights": file.getvalue()})

    def from_bytes(self, data: bytes) -> None:
        saved: Any = srsly.msgpack_loads(data)
        self.keys = list(saved["keys"])
        self.line, self.shares = np.array(saved["line"]), np.array(saved["shares"])
        self.weights = csr_array(load_npz(io.BytesIO(saved["weights"])))


@lru_cache(maxsize=2**15)
def _hash(stem: str) -> int:
    return crc32(stem.encode())


def _features(prose: Prose) -> csr_array:
    """A row a sentence, which ends in a 1. All numbers are one stem."""
    text, count = prose.text, len(prose.bounds)
    stems = [_STEM.findall(fold(text[lead:end]).lower()) for lead, _, end in prose.bounds.tolist()]
    hashes = np.fromiter(map(_hash, chain.from_iterable(stems)), np.int64)
    rows = np.repeat(np.arange(count), list(map(len, stems)))

    def block(rows: Ints, hashes: Ints) -> csr_array:
        has = csr_array((np.ones(len(rows), bool), (rows, hashes % N_HASHES)), (count, N_HASHES))
        return diags_array(1 / (np.sqrt(has.sum(axis=1)) + DAMPING)) @ has

    is_pair = rows[1:] == rows[:-1]
    own = block(rows, hashes)
    pairs = block(rows[1:][is_pair], (31 * hashes[:-1] + (hashes[1:] >> 7))[is_pair])
    previous = PREVIOUS_SHARE * eye_array(count, k=-1) @ own
    return hstack([own, pairs, previous, csr_array(np.ones((count, 1)))], "csr")


def _weights(features: csr_array, labels: Bools, is_known: Bools) -> Floats:
    """(n_fields, n_features). Rare features are scaled up, and those seen once left out."""
    counts = np.bincount(features.indices, minlength=features.shape[1])
    used = np.flatnonzero(counts > 1)
    rarity = (np.log(features.shape[0] / counts[used]) + 1) / 5
    features = csr_array(features[:, used] @ diags_array(rarity))
    weights = np.zeros((labels.shape[1], len(counts)), np.float32)
    for own, truth, rows in zip(weights, labels.T, is_known.T, strict=True):
        known = features if rows.all() else features[rows]
        if len(used) and (model := linear_classifier(known, truth[rows], PENALTY, 1e-5)):
            own[used] = model.coef_[0] * rarity
            own[-1] += model.intercept_[0]
        else:
            own[-1] = 1 if truth.any() else -10
    return weights


def _evidence(prose: Prose, logits: Floats) -> Floats:
    """(n_sentences, n_fields, 4): a logit, its lag behind the text's best, the length, and 1."""
    lengths = np.log(np.diff(prose.bounds[:, ::2]) / 200)
    parts = logits, logits - logits.max(axis=0), lengths, 1
    return np.stack(np.broadcast_arrays(*parts), axis=2)


def _line(evidence: Floats, labels: Bools) -> np.ndarray:
    """Logistic regression, which few answers leave near the usual weights."""
    from scipy.optimize import minimize

    def cost(line: np.ndarray) -> tuple[float, np.ndarray]:
        z, offset = evidence @ line, line - USUAL_LINE
        loss = (np.logaddexp(0, z) - labels * z).sum() + offset @ offset
        return loss, (expit(z) - labels) @ evidence + 2 * offset

    return minimize(cost, USUAL_LINE, jac=True, method="L-BFGS-B").x
