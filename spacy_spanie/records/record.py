"""A document's record: its fields' values, with the spans and boxes that they came from."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from typing import Any

from ..documents.document import Document
from ..schema import Field, Schema
from .reading import Value
from .values import FieldValues, Range, type_fields

Record = dict[str, Any]
DOUBT_BELOW = 0.8  # a value with a lower score is marked for review


def build_record(
    source: str, document: Document, found: Mapping[Any, float], schema: Schema
) -> Record:
    """`found` gives the score of each (start, end, key)."""
    scores: dict[str, dict[Range, float]] = {key: {} for key in schema.keys}
    for (start, end, key), score in sorted(found.items()):
        scores[key][start, end] = round(score, 4)
    values = type_fields(document.text, {key: list(spans) for key, spans in scores.items()}, schema)
    record: Record = {"source": source, "warnings": list(document.warnings), "fields": {}}
    for field in schema.fields:
        entry = _entry(document, scores[field.key], values[field.key])
        record["fields"][field.key] = entry
        record["warnings"] += _warnings(field, document.text, entry, values[field.key])
    return record


def error_record(source: str, cause: object) -> Record:
    return {"source": source, "error": str(cause)}


def is_doubtful(record: Record, key: str) -> bool:
    """Has this field a low score or a warning?"""
    return any(score < DOUBT_BELOW for score in record["fields"][key]["scores"]) or any(
        warning.startswith(f"{key}: ") for warning in record["warnings"]
    )


def _entry(document: Document, scores: dict[Range, float], values: FieldValues) -> dict[str, Any]:
    """A value is as sure as its least sure span, in the place where it is surest."""
    spans: list[dict[str, Any]] = [
        {
            "text": document.text[start:end],
            "start": start,
            "end": end,
            "score": score,
            "value": None,
            "boxes": document.boxes(start, end),
        }
        for (start, end), score in scores.items()
    ]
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
    return {"values": list(best), "scores": list(best.values()), "spans": spans}


def _warnings(field: Field, text: str, entry: dict[str, Any], values: FieldValues) -> list[str]:
    problems = [(text[start:end], problem) for (start, end), problem in values.problems]
    problems += [
        (span["text"], f"gives no {field.type}")
        for span in entry["spans"]
        if span["value"] is None
        and not any(
            start < span["end"] and span["start"] < end for (start, end), _ in values.problems
        )
    ]
    return list(dict.fromkeys(f"{field.key}: {spelling!r} {why}" for spelling, why in problems))
