"""From a document's spans to its record."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Mapping
from heapq import nlargest
from typing import Any

from spacy.tokens import Doc

from ..annotations import Option, Tagged, Weighed, scored_mentions, weighed_fields
from ..documents.document import Document
from ..schema import Field, Schema
from ..text import is_numeral
from ..values.fields import FieldValues, Range, type_fields
from ..values.reading import Value
from .checks import check
from .record import Alternative, Entry, Flag, Place, Record

RUNNERS_UP = 3  # of a tagged field
_MOMENT = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d")


def record_of(source: str, document: Document, doc: Doc, schema: Schema) -> Record:
    """The record of what a pipeline wrote on `doc`."""
    found, weighed = scored_mentions(doc, schema.keys), weighed_fields(doc, schema.keys)
    return build_record(source, document, found, schema, weighed)


def build_record(
    source: str,
    document: Document,
    found: Mapping[Any, float],
    schema: Schema,
    weighed: Mapping[str, Any] | None = None,
) -> Record:
    """`found` gives the score of each (start, end, key). `weighed` has the pipe's verdicts."""
    scores: dict[str, dict[Range, float]] = {key: {} for key in schema.keys}
    for (start, end, key), score in sorted(found.items()):
        scores[key][start, end] = score
    values = type_fields(document.text, {key: list(spans) for key, spans in scores.items()}, schema)
    record: Record = {"source": source, "warnings": list(document.warnings), "fields": {}}
    if document.recognised:
        record["recognised_pages"] = list(document.recognised)
    for field in schema.fields:
        own, verdict = values[field.key], (weighed or {}).get(field.key)
        if verdict and "values" in verdict:
            entry = _weighed_entry(document, verdict)
            read = _read_ranges(own)  # its spans were chosen for giving a value
            own.problems = [problem for problem in own.problems if problem[0] in read]
        else:
            entry = _entry(document, scores[field.key], own, verdict and verdict["chances"])
            entry = entry if field.many else _best_only(entry)
            entry = _with_doubts(entry, verdict, document, field, schema) if verdict else entry
        record["fields"][field.key] = entry
        doubts = _doubts(field, document.text, entry, own)
        record["warnings"] += doubts
        entry["flags"] += dict.fromkeys(flag.value for flag in doubts.values() if flag)
    for field in schema.fields:
        flags = check(field, record["fields"], bool(document.unread))
        record["fields"][field.key]["flags"] += (flag.value for flag in flags)
    return _blank_if_off_topic(record, document, schema)


def _blank_if_off_topic(record: Record, document: Document, schema: Schema) -> Record:
    for field in (field for field in schema.fields if field.off_topic):
        entry = record["fields"][field.key]
        if entry["values"] == [field.off_topic] and not entry["flags"]:
            for key in (key for key in schema.keys if key != field.key):
                record["fields"][key] = Entry(
                    values=[],
                    scores=[],
                    spans=[],
                    flags=[],
                    alternatives=[],
                    absent=entry["scores"][0],
                )
            record["warnings"] = [
                *document.warnings,
                f"{field.key}: is {field.off_topic!r}, so the other fields are left blank",
            ]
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


def _entry(
    document: Document,
    scores: dict[Range, float],
    values: FieldValues,
    chances: list[float] | None = None,
) -> Entry:
    """A value is as sure as its least sure span, in the place where it is surest.

    Each span's chance of feeding a right value is its score, unless `chances` tell it.
    """
    spans = [_place(document, start, end, score) for (start, end), score in scores.items()]
    pairs = zip(scores, chances or scores.values(), strict=True)
    sureness = [round(chance * document.certainty(*where), 4) for where, chance in pairs]
    starts, ends = [start for start, _ in scores], sorted(end for _, end in scores)
    indices: dict[Value, int] = {}
    best: dict[Value, float] = {}
    for value, ranges in values.typed:
        index = indices.setdefault(value, len(indices))
        feeding = [
            i
            for start, end in ranges
            for i in range(bisect_right(ends, start), bisect_left(starts, end))
        ]
        best[value] = max(best.get(value, 0), min((sureness[i] for i in feeding), default=0))
        for span in map(spans.__getitem__, feeding):
            span["value"] = index if span["value"] is None else span["value"]
    return Entry(
        values=list(best), scores=list(best.values()), spans=spans, flags=[], alternatives=[]
    )


def _best_only(entry: Entry) -> Entry:
    """The surest value, and the others as its alternatives. A day gives way to a time on it."""
    days = {
        str(value).partition("T")[0] for value in entry["values"] if _MOMENT.fullmatch(str(value))
    }
    rivals = (i for i, value in enumerate(entry["values"]) if value not in days)
    ranked = sorted(rivals, key=lambda i: -entry["scores"][i])
    by_value: dict[int | None, list[Place]] = defaultdict(list)
    for span in entry["spans"]:
        by_value[span["value"]].append(span | {"value": None if span["value"] is None else 0})

    def spans_of(*indices: int | None) -> list[Place]:
        return sorted((span for i in indices for span in by_value[i]), key=lambda s: s["start"])

    return entry | {
        "values": [entry["values"][i] for i in ranked[:1]],
        "scores": [entry["scores"][i] for i in ranked[:1]],
        "spans": spans_of(None, *ranked[:1]),
        "alternatives": [
            Alternative(value=entry["values"][i], score=entry["scores"][i], spans=spans_of(i))
            for i in ranked[1:]
        ],
    }


def _with_doubts(
    entry: Entry, tagged: Tagged, document: Document, field: Field, schema: Schema
) -> Entry:
    """Add the chance of a blank, and the runners-up that spell other values."""
    known = {*entry["values"], *(own["value"] for own in entry["alternatives"])}
    alternatives = list(entry["alternatives"])
    for start, end, score in nlargest(RUNNERS_UP, tagged["runners_up"], key=lambda own: own[2]):
        if any(abs(start - s["end"]) < 3 or abs(s["start"] - end) < 3 for s in entry["spans"]):
            continue  # a loose end of a span
        values = type_fields(document.text, {field.key: [(start, end)]}, schema)[field.key]
        for value in (value for value, _ in values.typed if value not in known):
            known.add(value)
            span = _place(document, start, end, score) | {"value": 0}
            alternatives.append(Alternative(value=value, score=span["score"], spans=[span]))
    return entry | {
        "alternatives": sorted(alternatives, key=lambda own: -own["score"]),
        "absent": round(min(tagged["absent"], 1 - max(entry["scores"], default=0)), 4),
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


def _doubts(field: Field, text: str, entry: Entry, values: FieldValues) -> dict[str, Flag | None]:
    """The warnings about spellings that gave a doubtful value or none, each with its flag.

    Words without a figure, such as 契約締結日, have not been misread, so they earn none.
    """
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
            Flag.DOUBTFUL_READING
            if has_value
            else Flag.NO_VALUE
            if any(map(is_numeral, text[start:end]))
            else None
        )
        for (start, end), why, has_value in problems
    }
