"""Predictions as pre-annotations, for people to correct and train on."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ...records.record import Place, Record
from ...records.writers import drafted


def write_prelabels(path: Path, results: Iterable[tuple[Record, str]], tool: str) -> None:
    """Write Label Studio's JSON or doccano's JSONL, the least sure documents first."""
    ranked = sorted(results, key=lambda result: _certainty(result[0]))
    if tool == "label-studio":
        content = json.dumps([_label_studio(*result) for result in ranked], ensure_ascii=False)
    else:
        content = "\n".join(json.dumps(_doccano(*result), ensure_ascii=False) for result in ranked)
    with drafted(path) as draft:
        draft.write_text(content + "\n", "utf-8")


def _spans(record: Record) -> list[tuple[str, Place]]:
    return [(key, span) for key, entry in record["fields"].items() for span in entry["spans"]]


def _certainty(record: Record) -> float:
    """The mean score. A document in which nothing was found is the least sure of all."""
    scores = [span["score"] for _, span in _spans(record)]
    return sum(scores) / max(1, len(scores))


def _doccano(record: Record, text: str) -> dict[str, Any]:
    labels = sorted([span["start"], span["end"], key] for key, span in _spans(record))
    return {"text": text, "label": labels, "source": record["source"]}


def _label_studio(record: Record, text: str) -> dict[str, Any]:
    def units(offset: int) -> int:
        return len(text[:offset].encode("utf-16-le")) // 2

    result = [
        {
            "id": str(i),
            "from_name": "label",
            "to_name": "text",
            "type": "labels",
            "score": span["score"],
            "value": {
                "start": units(span["start"]),
                "end": units(span["end"]),
                "text": span["text"],
                "labels": [key],
            },
        }
        for i, (key, span) in enumerate(_spans(record))
    ]
    prediction = {"model_version": "spacy-spanie", "score": _certainty(record), "result": result}
    return {"data": {"text": text, "source": record["source"]}, "predictions": [prediction]}
