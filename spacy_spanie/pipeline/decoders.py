"""The registered decoders. Each owns its settings, and a versioned name holds its behaviour."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from spacy.util import registry

from ..decoding import decoders
from ..decoding.decoders import Found, Scores
from ..decoding.tags import Scheme
from ..errors import SpanieError


@dataclass(frozen=True)
class SpanDecoder:
    """Chooses spans, whose values are typed afterwards."""

    decode: Callable[[Scores, Scheme], Found]
    doubts: bool = False  # whether it also weighs what its spans leave out
    text_floor: float = 0.0  # unlike a date, a text with doubtful edges is a doubtful value


@registry.misc("spacy_spanie.ValueDecoder.v1")
@dataclass(frozen=True)
class ValueDecoder:
    """Chooses values by the summed evidence of their places. `weighing` does the work."""

    threshold: float = 0.35  # the least probability of a value that is given
    alternatives: int = 3  # the most runners-up
    places: int = 0  # the most spans that are given for a value, or 0 for all likely ones


Decoder = SpanDecoder | ValueDecoder


@registry.misc("spacy_spanie.WeighedDecoder.v1")
def weighed_decoder(floor: float = 0.3, pointer_weight: float = 0.75) -> SpanDecoder:
    return SpanDecoder(partial(decoders.decode_weighed, floor=floor, pointer_weight=pointer_weight))


@registry.misc("spacy_spanie.WeighedDecoder.v2")
def doubting_decoder(
    floor: float = 0.3, pointer_weight: float = 0.75, sure_inside: float = 0.6
) -> SpanDecoder:
    """Values and blanks also get their own probabilities, and runners-up."""
    settings = {"floor": floor, "pointer_weight": pointer_weight, "sure_inside": sure_inside}
    return SpanDecoder(partial(decoders.decode_weighed, **settings), doubts=True, text_floor=floor)


@registry.misc("spacy_spanie.TaggerDecoder.v1")
def tagger_decoder() -> SpanDecoder:
    return SpanDecoder(decoders.decode_tagger)


@registry.misc("spacy_spanie.PointerDecoder.v1")
def pointer_decoder() -> SpanDecoder:
    return SpanDecoder(decoders.decode_pointer)


@registry.misc("spacy_spanie.AggregatedDecoder.v1")
def aggregated_decoder() -> SpanDecoder:
    return SpanDecoder(decoders.decode_aggregated)


@registry.misc("spacy_spanie.BoundariesDecoder.v1")
def boundaries_decoder() -> SpanDecoder:
    return SpanDecoder(decoders.decode_boundaries)


@registry.misc("spacy_spanie.AveragedDecoder.v1")
def averaged_decoder() -> SpanDecoder:
    return SpanDecoder(decoders.decode_averaged)


def decoder_named(name: str, weighed_floor: float = 0.3) -> Decoder:
    """A short name always means the first version of its decoder."""
    named: dict[str, Callable[[], Decoder]] = {
        "tagger": tagger_decoder,
        "pointer": pointer_decoder,
        "aggregated": aggregated_decoder,
        "weighed": partial(weighed_decoder, weighed_floor),
        "boundaries": boundaries_decoder,
        "averaged": averaged_decoder,
    }
    if name not in named:
        raise SpanieError(f"No decoder is called {name!r}. Use one of {list(named)}, or a section.")
    return named[name]()
