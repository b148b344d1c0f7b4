"""From a document's spans to its record."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from typing import Any

from spacy.tokens import Doc

from ..annotations import scored_mentions
from ..documents.document import Document
from ..schema import Field, Schema
from ..values.fields import FieldValues, Range, type_fields
from ..values.reading import Value
from .checks import check
from .record import Entry, Flag, Place, Record


def record_of(source: str, document: Document, doc: Doc, schema: Schema) -> Record:
    """The record of what a pipeline wrote on `doc`."""
    return build_record(source, document, scored_mentions(doc, schema.keys), schema)


def build_record(
    source: str, document: Document, found: Mapping[Any, float], schema: Schema
) -> Record:
    """`found` gives the score of each (start, end, key)."""
    scores: dict[str, dict[Range, float]] = {key: {} for key in schema.keys}
    for (start, end, key), score in sorted(found.items()):
        scores[key][start, end] = score
    values = type_fields(document.text, {key: list(spans) for key, spans in scores.items()}, schema)
    record: Record = {"source": source, "warnings": list(document.warnings), "fields": {}}
    if document.recognised:
        record["recognised_pages"] = list(document.recognised)
    for field in schema.fields:
        entry = record["fields"][field.key] = _entry(document, scores[field.key], values[field.key])
        doubts = _doubts(field, document.text, entry, values[field.key])
        record["warnings"] += doubts
        entry["flags"] += dict.fromkeys(flag.value for flag in doubts.values())
    for field in schema.fields:
        flags = check(field, record["fields"], bool(document.unread))
        record["fields"][field.key]["flags"] += (flag.value for flag in flags)
    return record


def _place(document: Document, start: int, end: int, score: float) -> Place:
    return {
        "text": document.text[start:end],
        "start": start,
        "end": end,
        "score": round(score * document.certainty(start, end), 4),
        "value": None,
        "boxes": document.boxes(start, end),
    }


def _entry(document: Document, scores: dict[Range, float], values: FieldValues) -> Entry:
    """A value is as sure as its least sure span, in the place where it is surest."""
    spans = [_place(document, start, end, score) for (start, end), score in scores.items()]
    starts, ends = [start for start, _ in scores], sorted(end for _, end in scores)
    indices: dict[Value, int] = {}
    best: dict[Value, float] = {}
    for value, ranges in values.typed:
        index = indices.setdefault(value, len(indices))
        feeding = [
            span
            for start, end in ranges
            for span in spans[bisect_right(ends, start) : bisect_left(starts, end)]
        ]
        best[value] = max(best.get(value, 0), min((span["score"] for span in feeding), default=0))
        for span in feeding:
            span["value"] = index if span["value"] is None else span["value"]
    return Entry(
        values=list(best), scores=list(best.values()), spans=spans, flags=[], alternatives=[]
    )


def _doubts(field: Field, text: str, entry: Entry, values: FieldValues) -> dict[str, Flag]:
    """The warnings about spellings that gave a doubtful value or none, each with its flag."""
    read = {where for typed in values.typed for where in typed.ranges}
    problems = [(where, why, where in read) for where, why in values.problems]
    problems += [
        ((span["start"], span["end"]), f"gives no {field.type}", False)
        for span in entry["spans"]
        if span["value"] is None
        and not any(
            start < span["end"] and span["start"] < end for (start, end), _ in values.problems
        )
    ]
    return {
        f"{field.key}: {text[start:end]!r} {why}": (
            Flag.DOUBTFUL_READING if has_value else Flag.NO_VALUE
        )
        for (start, end), why, has_value in problems
    }
