"""doccano's JSONL, whose offsets count UTF-16 units."""

from itertools import pairwise
from typing import Any

from ...errors import SpanieError
from ...records.record import Record
from ..labelled import Labelled
from .offsets import Utf16, add_span, predicted_spans


def is_span(name: str, span: Any) -> bool:
    """Whether this item of the list `name` is doccano's. spaCy's triples are under `entities`."""
    return name in ("label", "labels") if isinstance(span, list) else "start_offset" in span


def read_span(record: Labelled, span: Any, utf16: Utf16) -> None:
    if isinstance(span, dict):
        span = span["start_offset"], span["end_offset"], span["label"]
    first, last, label = span[:3]
    start, end = utf16.characters(first), utf16.characters(last)
    if (utf16.units(start), utf16.units(end)) != (first, last):
        raise SpanieError(
            f"the span {first} to {last} cuts a character in two. doccano's offsets count UTF-16 "
            'units. Give offsets in characters as "spans": [{"start": …, "end": …, "label": …}].'
        )
    add_span(record, start, end, label)


def as_line(record: Record, text: str) -> dict[str, Any]:
    units = Utf16(text).units
    labels = [[units(s["start"]), units(s["end"]), key] for key, s in predicted_spans(record)]
    return {"text": text, "label": sorted(labels), "source": record["source"]}


def has_overlaps(record: Record) -> bool:
    """On import doccano drops these without a word, unless its project allows them."""
    ranges = sorted((span["start"], span["end"]) for _, span in predicted_spans(record))
    return any(start < end for (_, end), (start, _) in pairwise(ranges))
