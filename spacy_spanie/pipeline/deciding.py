"""From the heads' scores to a document's spans and weighed values, by any decoder."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..annotations import Tagged
from ..decoding.decoders import Found, Scores
from ..decoding.doubts import find_doubts
from ..decoding.tags import Piece, Scheme
from ..evaluation.calibration import calibrate
from ..excerpt import Excerpt
from ..schema import Field
from .decoders import Decoder, SpanDecoder, ValueDecoder
from .fields import Prediction
from .spellings import Spellings
from .view import View
from .weighing import choose, weigh_choices, weigh_clauses, weigh_places


def decide(
    decoder: Decoder,
    scheme: Scheme,
    view: View,
    scores: Scores,
    spellings: dict[str, Spellings],
    cfg: Mapping[str, Any],
) -> Prediction:
    """Choices are always weighed. Other fields are, unless the decoder chooses their spans.

    `cfg` holds the pipe's calibration.
    """
    fields, excerpt, result = view.schema.fields, view.excerpt, Prediction({}, {})
    if isinstance(decoder, SpanDecoder):
        found = _cut_at_skips(decoder.decode(scores, scheme), excerpt)
        found = _worth_giving(found, fields, decoder.text_floor)
        chances = zip(found, calibrate([*found.values()], cfg["calibration"]), strict=True)
        result.spans.update((Piece(*excerpt.in_tokens(a, b), f), p) for (a, b, f), p in chances)
        if decoder.doubts:
            result.weighed.update(_tagged(view, scores, found, cfg["value_calibration"]))
    settings = decoder if isinstance(decoder, ValueDecoder) else ValueDecoder()
    for index, field in enumerate(fields):
        excerpt, lines = view.excerpt, cfg["value_calibration"].get(field.key, {})
        if view.clauses and field.key in view.clause_keys:
            weights, excerpt = weigh_clauses(view.clauses, view, field), view.whole
            lines = lines | {"value": None}  # the finder has calibrated them, on more documents
        elif field.choices:
            weights = weigh_choices(scores, view.schema, index)
        elif settings is decoder:
            weights = weigh_places(scores, view, index, spellings.get(field.key, Spellings()))
        else:
            continue
        result.weighed[field.key], spans = choose(weights, field, excerpt, settings, lines)
        result.spans.update((Piece(*excerpt.in_tokens(a, b), index), p) for a, b, p in spans)
    return result


def _worth_giving(found: Found, fields: Sequence[Field], text_floor: float) -> Found:
    """In order. A text field's spans under the floor are given only if it has no others."""
    sure = {piece.field for piece, score in found.items() if score >= text_floor}
    strict = {index for index in sure if fields[index].type == "text"}
    return {
        piece: score
        for piece, score in sorted(found.items())
        if not fields[piece.field].choices and (score >= text_floor or piece.field not in strict)
    }


def _cut_at_skips(found: Found, excerpt: Excerpt) -> Found:
    """A span never takes in text that the model has not read."""
    skips, pieces = excerpt.skips().tolist(), {}
    for (start, stop, field), score in found.items():
        cuts = skips[np.searchsorted(skips, start, "right") : np.searchsorted(skips, stop)]
        for first, end in zip([start, *cuts], [*cuts, stop], strict=True):
            pieces[Piece(first, end, field)] = score
    return pieces


def _tagged(view: View, scores: Scores, found: Found, lines: Mapping) -> dict[str, Tagged]:
    """A value is no surer than that nothing of its field was missed."""
    (missed, runners_up), excerpt = find_doubts(scores, found), view.excerpt
    own: list[list[float]] = [[] for _ in missed]
    others: list[list[tuple[int, int, float]]] = [[] for _ in missed]
    for piece, score in found.items():
        own[piece.field].append(min(score, 1 - missed[piece.field]))
    for (start, stop, field), score in _cut_at_skips(runners_up, excerpt).items():
        others[field].append((int(excerpt.starts[start]), int(excerpt.ends[stop - 1]), score))
    return {
        key: Tagged(
            chances=calibrate(own[i], lines.get(key, {}).get("value")),
            runners_up=others[i],
            absent=calibrate([1 - missed[i]], lines.get(key, {}).get("blank"))[0],
        )
        for i, key in enumerate(view.schema.keys)
    }
