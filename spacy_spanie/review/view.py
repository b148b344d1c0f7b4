"""A record in the shape that the pages show: each value with its places. See static/types.js."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ..records.record import Entry, Place
from ..schema import Schema
from ..values.fields import Typed, type_fields
from ..values.reading import Value
from .images import Size

View = dict[str, Any]


def page_views(sizes: list[Size], address: Callable[[int], str | None]) -> list[View]:
    return [
        {"number": number, "width": width, "height": height, "src": address(number)}
        for number, (width, height) in enumerate(sizes, start=1)
    ]


def findings_view(
    entries: Mapping[str, Entry], warnings: list[str], text: str, schema: Schema
) -> View:
    """The cells, each with the warnings about it, and the other warnings."""
    ranges = {key: [(s["start"], s["end"]) for s in e["spans"]] for key, e in entries.items()}
    typed = type_fields(text, {key: sorted(each) for key, each in ranges.items()}, schema)
    cells = {key: _cell(entry, typed[key].typed) for key, entry in entries.items()}
    others = []
    for warning in warnings:
        key, _, note = warning.partition(": ")
        if key in cells:
            cells[key]["notes"].append(note)
        else:
            others.append(warning)
    return {"cells": cells, "warnings": others}


def item_view(value: Value, score: float, spans: Iterable[Place]) -> View:
    places = [{"start": s["start"], "end": s["end"], "boxes": s["boxes"]} for s in spans]
    return {"value": value, "score": score, "places": places}


def _cell(entry: Entry, typed: list[Typed]) -> View:
    def spans_of(index: int, value: Value) -> Iterable[Place]:
        """A span names only the first value that it feeds, so the others are traced anew."""
        ranges = [where for each in typed if each.value == value for where in each.ranges]
        for span in entry["spans"]:
            is_fed = any(start < span["end"] and span["start"] < end for start, end in ranges)
            if is_fed or span["value"] == index:
                yield span

    scored = enumerate(zip(entry["values"], entry["scores"], strict=True))
    return {
        "items": [item_view(value, score, spans_of(i, value)) for i, (value, score) in scored],
        "alternatives": [
            item_view(a["value"], a["score"], a["spans"]) for a in entry["alternatives"]
        ],
        "unread": [
            item_view(s["text"], s["score"], [s]) for s in entry["spans"] if s["value"] is None
        ],
        "flags": entry["flags"],
        "notes": [],
    }
