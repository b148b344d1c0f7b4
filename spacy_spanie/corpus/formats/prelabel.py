"""Predictions as pre-annotations, for people to correct and train on."""

import json
from collections.abc import Iterable
from pathlib import Path

from ...records.record import Record
from ...records.writers import to_json_line
from . import doccano, label_studio
from .offsets import predicted_spans


def write_prelabels(path: Path, results: Iterable[tuple[Record, str]], tool: str) -> None:
    """Write Label Studio's JSON or doccano's JSONL, the least sure documents first."""
    ranked = sorted(results, key=lambda result: _certainty(result[0]))
    if tool == "label-studio":
        tasks = [label_studio.as_task(record, text, _certainty(record)) for record, text in ranked]
        path.write_text(json.dumps(tasks, ensure_ascii=False) + "\n", "utf-8")
    else:
        path.write_bytes(b"".join(to_json_line(doccano.as_line(*result)) for result in ranked))


def _certainty(record: Record) -> float:
    """The mean score. A document in which nothing was found is the least sure of all."""
    scores = [span["score"] for _, span in predicted_spans(record)]
    return sum(scores) / max(1, len(scores))
