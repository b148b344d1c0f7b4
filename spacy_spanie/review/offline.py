"""The review page: each document's fields beside its pages or its text."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from ..documents.pdf import render_pages
from ..documents.sandbox import Sandbox
from ..documents.sources import Source
from ..errors import SpanieError
from ..records.record import Record, is_doubtful
from ..schema import Schema
from .pages import TEMPLATES, field_hue

MAX_REVIEWED = 500
MAX_IMAGES = 50  # a document; past that, its text is shown
Images = dict[int, tuple[float, float, bytes]]


class Reviewed(NamedTuple):
    record: Record
    text: str
    images: Images


def page_images(source: Source, record: Record, sandbox: Sandbox) -> Images:
    """The pages that hold an answer. If they cannot be drawn, the page shows the text."""
    spans = (span for entry in record.get("fields", {}).values() for span in entry["spans"])
    numbers = sorted({box["page"] for span in spans for box in span["boxes"]})
    try:
        is_drawn = 0 < len(numbers) <= MAX_IMAGES
        return sandbox.run(render_pages, source.read_bytes(), numbers) if is_drawn else {}
    except SpanieError:
        return {}


def render_review(documents: Iterable[Reviewed], schema: Schema) -> Iterator[str]:
    views = (_view(document, schema) for document in documents)
    return TEMPLATES.get_template("review.html").generate(documents=views)


def write_review(path: Path, documents: Iterable[Reviewed], schema: Schema) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(render_review(documents, schema))


def _view(document: Reviewed, schema: Schema) -> dict[str, Any]:
    record = document.record
    if "error" in record:
        return dict(record)
    fields, marks = [], []
    for index, field in enumerate(schema.fields):
        entry = record["fields"][field.key]
        rows = [
            {"text": value, "score": score, "target": f"{index}-{i}"}
            for i, (value, score) in enumerate(zip(entry["values"], entry["scores"], strict=True))
        ]
        for span in entry["spans"]:
            target = f"{index}-{len(rows) if span['value'] is None else span['value']}"
            if span["value"] is None:
                rows.append({"text": f"“{span['text']}”", "score": span["score"], "target": target})
            name = field.label or field.key
            marks.append(span | {"target": target, "hue": field_hue(index), "name": name})
        state = "doubtful" if is_doubtful(record, field.key) else "sure" if rows else "missing"
        fields.append({"field": field, "rows": rows, "state": state, "hue": field_hue(index)})
    pages = [_page(number, image, marks) for number, image in document.images.items()]
    return record | {"fields": fields, "pages": pages, "pieces": _pieces(document.text, marks)}


def _page(number: int, image: tuple[float, float, bytes], marks: list[dict]) -> dict[str, Any]:
    """Each box gets a lane for its underline, below those of the boxes that it overlaps."""
    width, height, data = image
    boxes: list[dict[str, Any]] = []
    for mark in marks:
        for box in (box for box in mark["boxes"] if box["page"] == number):
            middle = (box["top"] + box["bottom"]) / 2
            taken = {
                other["lane"]
                for other in boxes
                if other["top"] < middle < other["bottom"]
                and other["left"] < box["right"] - 1
                and box["left"] < other["right"] - 1
            }
            boxes.append(mark | box | {"lane": min(set(range(len(taken) + 1)) - taken)})
    encoded = b64encode(data).decode()
    return {"number": number, "width": width, "height": height, "image": encoded, "boxes": boxes}


def _pieces(text: str, marks: list[dict]) -> list[tuple[str, list[dict]]]:
    """The text, cut wherever a span starts or ends, with the spans over each piece."""
    waiting = sorted(marks, key=lambda mark: -mark["start"])
    cuts = sorted({0, len(text), *(mark[edge] for mark in marks for edge in ("start", "end"))})
    pieces, over = [], list[dict]()
    for start, end in pairwise(cuts):
        over = [mark for mark in over if mark["end"] > start]
        while waiting and waiting[-1]["start"] == start:
            over.append(waiting.pop())
        pieces.append((text[start:end], over))
    return pieces
