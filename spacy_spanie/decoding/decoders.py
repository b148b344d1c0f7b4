"""From the heads' scores for one excerpt to spans with raw probabilities.

Scores, for n words:
    tags         (n, n_layers, n_tags)  log-probabilities
    transitions  (n_tags, n_tags)       from a CRF
    pointer      (n, n_fields, 2)       start and end logits
    no_answer    (n_fields, 2)          the logits of the pointer's no-answer slot
"""

from collections.abc import Callable, Mapping

import numpy as np
from scipy.special import log_softmax

from ..errors import SpanieError
from ..excerpt import Floats
from .tags import OUTSIDE, Piece, Scheme
from .viterbi import viterbi

Scores = Mapping[str, Floats]
Found = dict[Piece, float]
Decoder = Callable[[Scores, Scheme], Found]

PER_WORD = ("tags", "pointer")
SURELY_OUTSIDE = np.log(0.98)


def decode_tagger(scores: Scores, scheme: Scheme) -> Found:
    """The best valid tags. A span's probability is that of its least likely tag.

    Viterbi runs only where a word or its neighbour is not surely outside, so its cost
    follows the answers, not the length of the text or the number of fields.
    """
    tags = _require(scores, "tags", "tagger")
    unsure = tags[:, :, OUTSIDE].T < SURELY_OUTSIDE
    active = unsure.copy()
    active[:, 1:] |= unsure[:, :-1]
    active[:, :-1] |= unsure[:, 1:]
    layers, rows = np.nonzero(active)
    edges = np.flatnonzero(np.diff(active, axis=1, prepend=False, append=False))
    transitions = np.where(scheme.allowed, scores.get("transitions", 0.0), -np.inf)
    path = viterbi(tags[rows, layers], edges[1::2] - edges[::2], transitions.astype(np.float32))
    best = np.zeros(tags.shape[:2], dtype=np.int64)
    best[rows, layers] = path
    chosen = np.zeros(tags.shape[:2], dtype=np.float32)
    chosen[rows, layers] = np.exp(tags[rows, layers, path])
    return {
        piece: float(chosen[piece.start : piece.stop, scheme.layer(piece.field)].min())
        for piece in scheme.decode(best)
    }


def decode_pointer(scores: Scores, scheme: Scheme) -> Found:
    """Each field's likeliest start and end, in that order, unless no answer is likelier."""
    logits = np.concatenate([_require(scores, "no_answer", "pointer")[None], scores["pointer"]])
    slots = log_softmax(logits, axis=0)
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


def decode_fallback(scores: Scores, scheme: Scheme) -> Found:
    """The tagger's spans, and the pointer's for the fields in which the tagger found none."""
    tagged = decode_tagger(scores, scheme)
    answered = {piece.field for piece in tagged}
    pointed = decode_pointer(scores, scheme)
    return tagged | {p: score for p, score in pointed.items() if p.field not in answered}


def _require(scores: Scores, name: str, head: str) -> Floats:
    if name not in scores:
        raise SpanieError(f"The decoder needs a {head} head. Add one, or choose another decoder.")
    return scores[name]


DECODERS: dict[str, Decoder] = {
    "tagger": decode_tagger,
    "pointer": decode_pointer,
    "aggregated": decode_aggregated,
    "fallback": decode_fallback,
}
