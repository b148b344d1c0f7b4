"""One round of training at the review desk, and its result on the held-back documents."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from weasel.util import load_project_config, split_command

from ..documents.document import Document
from ..errors import SpanieError
from ..evaluation.metrics import f_score
from ..evaluation.values import count_values, key_for
from ..extraction.extractor import Extractor
from ..review.desk.lessons import Lesson
from ..schema import Schema
from .approved import add_approved, approved_in
from .train import train


def teach(project: Path, folder: Path, current: str | None, progress: Path) -> dict[str, Any]:
    """Train `folder`/model-best, from the current model if there is one, and score both."""
    lessons, schema = approved_in(project), Schema.load(project / "schema.yml")
    held_back = [lesson for lesson in lessons if lesson.is_held_back]
    if not held_back or len(held_back) == len(lessons):
        raise SpanieError("Too many of the approved documents are copies. Approve some others.")
    _convert_own_labels(project)
    add_approved(project, lessons, project / "corpus", folder / "corpus", hold_back=True)

    train(
        project / "config.cfg",
        folder / "corpus",
        folder,
        -1,
        {},
        start_from=current,
        progress=progress,
    )
    progress.write_text(json.dumps({"stage": "comparing"}))
    return {
        "before": value_f(current, held_back, schema) if current else None,
        "after": value_f(str(folder / "model-best"), held_back, schema),
        "held_back": len(held_back),
    }


def value_f(model: str, lessons: list[Lesson], schema: Schema) -> float:
    """A field that the model lacks counts as left blank."""
    extractor = Extractor(model)
    extractor.schema = replace(schema, fields=extractor.schema.fields)
    same = {field.key: key_for(field.type, is_sheet=True) for field in schema.fields}
    totals = np.zeros(3)
    for lesson in lessons:
        entries = extractor.record(lesson.name, Document(lesson.text))["fields"]
        for key, values in lesson.values.items():
            totals += count_values(
                entries[key]["values"] if key in entries else [], values, same[key]
            )
    return f_score(*totals)


def _convert_own_labels(project: Path) -> None:
    """Run the project's `convert` command, but for its step that adds the approved documents."""
    commands = load_project_config(project)["commands"]
    for line in (line for c in commands if c["name"] == "convert" for line in c["script"]):
        program, *arguments = split_command(line)
        if "add-approved" not in arguments:
            words = [sys.executable if program == "python" else program, *arguments]
            done = subprocess.run(
                words,
                cwd=project,
                stdin=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                text=True,
                errors="replace",
            )
            if done.returncode:
                raise SpanieError(f"The project's `convert` failed. {done.stderr[-1000:].strip()}")
