"""Label Studio's JSON and JSON-MIN, whose offsets count characters."""

from collections.abc import Iterator
from typing import Any

from ...records.record import Record
from ..labelled import Labelled
from .offsets import Utf16, add_span, is_quoted, predicted_spans

Item = dict[str, Any]
NOT_TEXT = ("id", "source", "annotator", "annotation_id", "created_at", "updated_at")


def read_task(where: str, task: Item) -> Iterator[Labelled]:
    """The newest annotation counts. A task that nobody has finished teaches nothing."""
    data = task["data"]
    if finished := [a for a in task.get("annotations", []) if not a.get("was_cancelled")]:
        record = Labelled(str(data.get("source", where)), _text_in(data), [])
        for result in max(reversed(finished), key=_made_at)["result"]:
            if "labels" in result.get("value", {}):
                _add_region(record, result["value"])
        yield record


def regions_in(row: Item) -> list[Item]:
    """Those of a JSON-MIN row. Each list has its `Labels` tag's name, which the user chose."""
    lists = (value for value in row.values() if isinstance(value, list))
    entries = (entry for value in lists for entry in value if isinstance(entry, dict))
    return [entry for entry in entries if {"start", "end", "labels"} <= entry.keys()]


def add_row(tasks: dict[object, Item], row: Item) -> Item | None:
    """Add a JSON-MIN row, which is one annotation or none, to its task. Returns a new task."""
    key = (repr(row["id"]), _text_in(row)) if "id" in row else len(tasks)
    is_new = key not in tasks
    task = tasks.setdefault(key, {"data": row, "annotations": []})
    if (regions := regions_in(row)) or row.get("annotation_id") not in (None, ""):
        annotation = {"id": row.get("annotation_id"), "created_at": row.get("created_at")}
        task["annotations"].append(annotation | {"result": [{"value": r} for r in regions]})
    return task if is_new else None


def _made_at(annotation: Item) -> tuple[str, int]:
    return annotation.get("created_at") or "", int(annotation.get("id") or 0)


def _text_in(data: Item) -> str:
    texts = (value for key, value in data.items() if isinstance(value, str) and key not in NOT_TEXT)
    return data["text"] if "text" in data else max(texts, key=len)


def _add_region(record: Labelled, region: Item) -> None:
    """Exports from before late 2021 count UTF-16 units, which the region's own text shows."""
    start, end, quoted = region["start"], region["end"], region.get("text")
    if quoted and not is_quoted(record, int(start), int(end), quoted):
        quoted = quoted.replace("\\n", "\n")  # how it quotes a line break
        characters = Utf16(record.text).characters
        places = [(int(start), int(end)), (characters(int(start)), characters(int(end)))]
        start, end = next((p for p in places if is_quoted(record, *p, quoted)), (start, end))
    for label in region["labels"]:
        add_span(record, start, end, label, quoted)


def as_task(record: Record, text: str, score: float) -> Item:
    result = [
        {
            "id": str(i),
            "from_name": "label",
            "to_name": "text",
            "type": "labels",
            "score": span["score"],
            "value": {
                "start": span["start"],
                "end": span["end"],
                "text": span["text"],
                "labels": [key],
            },
        }
        for i, (key, span) in enumerate(predicted_spans(record))
    ]
    prediction = {"model_version": "spacy-spanie", "score": score, "result": result}
    return {"data": {"text": text, "source": record["source"]}, "predictions": [prediction]}
