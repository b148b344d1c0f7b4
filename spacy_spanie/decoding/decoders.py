"""From the heads' scores for one excerpt to spans with raw probabilities.

Scores, for n words:
    tags         (n, n_layers, n_tags)  log-probabilities
    transitions  (n_tags, n_tags)       from a CRF
    pointer      (n, n_fields, 2)       start and end logits
    no_answer    (n_fields, 2)          the logits of the pointer's no-answer slot
    boundaries   (n, n_fields, 2)       the span head's start and end logits
    places       (n, n_fields, 3)       start, end and inside scores, for `masses`
    choices      (n, n_choices)         each word's score for each choice, member after member
"""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

import numpy as np
from scipy.special import expit, log_softmax

from ..errors import SpanieError
from ..excerpt import Floats
from .pairing import pair_boundaries
from .tags import BEGIN, INSIDE, LAST, OUTSIDE, UNIT, Piece, Scheme
from .viterbi import viterbi, viterbi_bilou

Scores = Mapping[str, Floats]
Found = dict[Piece, float]

SURELY_OUTSIDE = np.log(0.98)
MAX_CELLS = 2**19  # words times fields that are decoded at once
FIELD_AXES = {"tags": 1, "pointer": 1, "boundaries": 1, "no_answer": 0}


def field_by_field(decode: Callable[..., Found]) -> Callable[..., Found]:
    """Give a long excerpt's fields to `decode` a few at a time, because it copies their scores."""

    @wraps(decode)
    def in_turn(scores: Scores, scheme: Scheme, *args: Any, **settings: Any) -> Found:
        step = max(1, MAX_CELLS // max([1, *map(len, scores.values())]))
        if scheme.shared or step >= scheme.n_fields:
            return decode(scores, scheme, *args, **settings)
        found = {}
        for first in range(0, scheme.n_fields, step):
            fields = range(first, min(first + step, scheme.n_fields))
            own = {
                name: array.take(fields, FIELD_AXES[name]) if name in FIELD_AXES else array
                for name, array in scores.items()
            }
            for piece, score in decode(own, Scheme(len(fields)), *args, **settings).items():
                found[piece._replace(field=first + piece.field)] = score
        return found

    return in_turn


@field_by_field
def decode_tagger(scores: Scores, scheme: Scheme) -> Found:
    """The best valid tags. A span's probability is that of its least likely tag.

    Viterbi runs only where a word or its neighbour is not surely outside, so its cost
    follows the answers, not the length of the text or the number of fields.
    """
    tags = require(scores, "tags", "tagger")
    unsure = tags[:, :, OUTSIDE].T < SURELY_OUTSIDE
    active = unsure.copy()
    active[:, 1:] |= unsure[:, :-1]
    active[:, :-1] |= unsure[:, 1:]
    layers, rows = np.nonzero(active)
    edges = np.flatnonzero(np.diff(active, axis=1, prepend=False, append=False))
    emissions, lengths = tags[rows, layers], edges[1::2] - edges[::2]
    if scheme.shared or "transitions" in scores:
        transitions = np.where(scheme.allowed, scores.get("transitions", 0.0), -np.inf)
        path = viterbi(emissions, lengths, transitions.astype(np.float32))
    else:
        path = viterbi_bilou(emissions, lengths)
    best = np.zeros(tags.shape[:2], dtype=np.int64)
    best[rows, layers] = path
    chosen = np.zeros(tags.shape[:2], dtype=np.float32)
    chosen[rows, layers] = np.exp(tags[rows, layers, path])
    return {
        piece: float(chosen[piece.start : piece.stop, scheme.layer(piece.field)].min())
        for piece in scheme.decode(best)
    }


@field_by_field
def decode_pointer(scores: Scores, scheme: Scheme) -> Found:
    """Each field's likeliest start and end, in that order, unless no answer is likelier."""
    return _best_pointed(_pointer_slots(scores))


def _best_pointed(slots: Floats) -> Found:
    starts, ends = slots[1:, :, 0], slots[1:, :, 1]
    ending_at = np.maximum.accumulate(starts, axis=0) + ends
    found = {}
    for field, last in enumerate(ending_at.argmax(axis=0).tolist()):
        if ending_at[last, field] > slots[0, field].sum():
            first = int(starts[: last + 1, field].argmax())
            probability = np.exp(min(starts[first, field], ends[last, field]))
            found[Piece(first, last + 1, field)] = float(probability)
    return found


def decode_aggregated(scores: Scores, scheme: Scheme) -> Found:
    """The paper's aggregation (section III-E): the pointer wins over tags that it overlaps."""
    pointed = decode_pointer(scores, scheme)
    by_field = {piece.field: piece for piece in pointed}

    def is_overlapped(piece: Piece) -> bool:
        rival = by_field.get(piece.field)
        return rival is not None and rival.start < piece.stop and piece.start < rival.stop

    tagged = decode_tagger(scores, scheme)
    return {piece: score for piece, score in tagged.items() if not is_overlapped(piece)} | pointed


@field_by_field
def decode_weighed(
    scores: Scores, scheme: Scheme, floor: float, pointer_weight: float, sure_inside: float = 1.0
) -> Found:
    """The pointer's belief, written as tags, is added to the tagger's before Viterbi.

    A span with a tag less likely than `floor` is dropped, unless only its edges are in doubt: its
    words are inside it with a mean chance over `sure_inside`. A field that is then empty takes the
    pointer's answer, unless the tagger rules out one of its words, or it is the whole text, where
    the pointer had nothing to compare.
    """
    if scheme.shared:
        raise SpanieError("The weighed decoder needs per-field tags. Choose another decoder.")
    slots = _pointer_slots(scores)
    starts, ends = np.exp(slots[1:]).transpose(2, 0, 1)
    inside = np.maximum(np.cumsum(starts - ends, axis=0) + ends, 0)
    starts, ends = np.minimum(starts, inside), np.minimum(ends, inside)
    tags = np.exp(require(scores, "tags", "tagger"))
    tags[:, :, BEGIN] += pointer_weight * starts * (1 - ends)
    tags[:, :, INSIDE] += pointer_weight * np.maximum(inside - starts - ends, 0)
    tags[:, :, LAST] += pointer_weight * ends * (1 - starts)
    tags[:, :, UNIT] += pointer_weight * starts * ends
    tags = np.log(np.maximum(tags, 1e-12) / np.einsum("wft->wf", tags)[:, :, None])
    found = decode_tagger({**scores, "tags": tags}, scheme)
    found = {
        piece: score
        for piece, score in found.items()
        if score >= floor
        or 1 - np.exp(tags[piece.start : piece.stop, piece.field, OUTSIDE]).mean() > sure_inside
    }
    answered, outside = {piece.field for piece in found}, scores["tags"][:, :, OUTSIDE]
    return found | {
        piece: score
        for piece, score in _best_pointed(slots).items()
        if piece.field not in answered
        and outside[piece.start : piece.stop, piece.field].max() < SURELY_OUTSIDE
        and piece.stop - piece.start < len(outside)
    }


def decode_boundaries(scores: Scores, scheme: Scheme) -> Found:
    """The span head's starts and ends, paired."""
    return pair_boundaries(expit(require(scores, "boundaries", "`boundaries`")))


@field_by_field
def decode_averaged(scores: Scores, scheme: Scheme) -> Found:
    """The starts and ends that the tagger and the span head believe in on average, paired."""
    return pair_boundaries(boundary_probabilities(scores, scheme))


def boundary_probabilities(scores: Scores, scheme: Scheme) -> Floats:
    """The chance that a span starts or ends at each word, (n, n_fields, 2), from any heads.

    The pointer knows only a field's first span, so it counts only where it is alone.
    """
    beliefs = [expit(scores["boundaries"])] if "boundaries" in scores else []
    if "tags" in scores:
        beliefs.append(scheme.boundaries(np.exp(scores["tags"])))
    return np.mean(beliefs or [np.exp(_pointer_slots(scores)[1:])], axis=0)


def _pointer_slots(scores: Scores) -> Floats:
    """Eq. 2 and 3: log-probabilities of the no-answer slot, then of each word."""
    logits = np.concatenate([require(scores, "no_answer", "pointer")[None], scores["pointer"]])
    return log_softmax(logits, axis=0)


def require(scores: Scores, name: str, head: str) -> Floats:
    if name not in scores:
        raise SpanieError(f"The decoder needs a {head} head. Add one, or choose another decoder.")
    return scores[name]
