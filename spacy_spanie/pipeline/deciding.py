"""From the heads' scores to a document's spans and weighed values, by any decoder."""

from collections.abc import Mapping
from typing import Any

from ..decoding.decoders import Scores
from ..decoding.tags import Piece, Scheme
from ..evaluation.calibration import calibrate
from .decoders import Decoder, SpanDecoder, ValueDecoder
from .fields import Prediction
from .spellings import Spellings
from .view import View
from .weighing import choose, weigh_choices, weigh_places


def decide(
    decoder: Decoder,
    scheme: Scheme,
    view: View,
    scores: Scores,
    spellings: dict[str, Spellings],
    cfg: Mapping[str, Any],
) -> Prediction:
    """Choices are always weighed. Other fields are, unless the decoder only chooses spans.

    `cfg` holds the pipe's calibration.
    """
    fields, excerpt, result = view.schema.fields, view.excerpt, Prediction({}, {})
    if isinstance(decoder, SpanDecoder):
        found = decoder(scores, scheme, excerpt)
        chances = zip(found, calibrate([*found.values()], cfg["calibration"]), strict=True)
        result.spans.update(pair for pair in chances if not fields[pair[0].field].choices)
    settings = decoder if isinstance(decoder, ValueDecoder) else ValueDecoder()
    for index, field in enumerate(fields):
        if field.choices:
            weights = weigh_choices(scores, view.schema, index)
        elif settings is decoder:
            weights = weigh_places(scores, view, index, spellings.get(field.key, Spellings()))
        else:
            continue
        lines = cfg["value_calibration"].get(field.key, {})
        result.weighed[field.key], spans = choose(weights, field, excerpt, settings, lines)
        result.spans.update((Piece(*excerpt.in_tokens(a, b), index), p) for a, b, p in spans)
    return result
