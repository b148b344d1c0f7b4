"""From a document's spans to its record."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from typing import Any

from spacy.tokens import Doc

from ..annotations import Option, Weighed, scored_mentions, weighed_fields
from ..documents.document import Document
from ..schema import Field, Schema
from ..values.fields import FieldValues, Range, type_fields
from ..values.reading import Value
from .checks import check
from .record import Alternative, Entry, Flag, Place, Record


def record_of(source: str, document: Document, doc: Doc, schema: Schema) -> Record:
    """The record of what a pipeline wrote on `doc`."""
    found, weighed = scored_mentions(doc, schema.keys), weighed_fields(doc, schema.keys)
    return build_record(source, document, found, schema, weighed)


def build_record(
    source: str,
    document: Document,
    found: Mapping[Any, float],
    schema: Schema,
    weighed: Mapping[str, Weighed] | None = None,
) -> Record:
    """`found` gives the score of each (start, end, key). `weighed` fields have their values."""
    scores: dict[str, dict[Range, float]] = {key: {} for key in schema.keys}
    for (start, end, key), score in sorted(found.items()):
        scores[key][start, end] = score
    values = type_fields(document.text, {key: list(spans) for key, spans in scores.items()}, schema)
    record: Record = {"source": source, "warnings": list(document.warnings), "fields": {}}
    if document.recognised:
        record["recognised_pages"] = list(document.recognised)
    for field in schema.fields:
        own = values[field.key]
        if weighed and field.key in weighed:
            entry = _weighed_entry(document, weighed[field.key])
            read = _read_ranges(own)  # its spans were chosen for giving a value
            own.problems = [problem for problem in own.problems if problem[0] in read]
        else:
            entry = _entry(document, scores[field.key], own)
            entry = entry if field.many else _best_only(entry)
        record["fields"][field.key] = entry
        doubts = _doubts(field, document.text, entry, own)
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


def _best_only(entry: Entry) -> Entry:
    """The surest value, and the others as its alternatives."""
    ranked = sorted(range(len(entry["values"])), key=lambda i: -entry["scores"][i])

    def spans_of(*indices: int | None) -> list[Place]:
        own = (span for span in entry["spans"] if span["value"] in indices)
        return [span | {"value": None if span["value"] is None else 0} for span in own]

    return entry | {
        "values": [entry["values"][i] for i in ranked[:1]],
        "scores": [entry["scores"][i] for i in ranked[:1]],
        "spans": spans_of(None, *ranked[:1]),
        "alternatives": [
            Alternative(value=entry["values"][i], score=entry["scores"][i], spans=spans_of(i))
            for i in ranked[1:]
        ],
    }


def _weighed_entry(document: Document, weighed: Weighed) -> Entry:
    def placed(option: Option, index: int = 0) -> Alternative:
        """A value is as sure as its most legible place."""
        spans = [_place(document, start, end, option["score"]) for start, end in option["spans"]]
        score = max((span["score"] for span in spans), default=round(option["score"], 4))
        spans = [span | {"value": index} for span in spans]
        return Alternative(value=option["value"], score=score, spans=spans)

    chosen = [placed(option, index) for index, option in enumerate(weighed["values"])]
    return Entry(
        values=[own["value"] for own in chosen],
        scores=[own["score"] for own in chosen],
        spans=sorted((span for own in chosen for span in own["spans"]), key=lambda s: s["start"]),
        flags=[],
        alternatives=[placed(option) for option in weighed["alternatives"]],
        absent=round(weighed["absent"], 4),
    )


def _read_ranges(values: FieldValues) -> set[Range]:
    return {where for typed in values.typed for where in typed.ranges}


def _doubts(field: Field, text: str, entry: Entry, values: FieldValues) -> dict[str, Flag]:
    """The warnings about spellings that gave a doubtful value or none, each with its flag."""
    read = _read_ranges(values)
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
