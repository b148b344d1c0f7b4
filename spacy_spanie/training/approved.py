"""Adding what was approved at the review desk to a project's corpus."""

from collections.abc import Container
from contextlib import closing
from pathlib import Path

from spacy.vocab import Vocab

from ..annotations import Mention
from ..corpus.convert import SPLIT_FOLDERS, write_corpus
from ..corpus.labelled import Labelled, read_docs
from ..corpus.sheets.place import Finder, label_sheet
from ..corpus.sheets.sheet import Row, Sheet
from ..errors import SpanieError
from ..review.desk.database import STORE, Database
from ..review.desk.lessons import Lesson, read_lessons
from ..review.desk.store import Store
from ..schema import Schema
from ..text import squeeze
from .workflow import Workflow


def approved_in(project: Path) -> list[Lesson]:
    if not (project / STORE).is_file():
        return []
    with closing(Database(project / STORE)) as db:
        return read_lessons(Store(db, Schema.load(project / "schema.yml")))


def add_approved(
    project: Path, lessons: list[Lesson], labels: Path, corpus: Path, *, hold_back: bool = False
) -> str:
    """Write `corpus` from the converted `labels`, if the project has its own, and the lessons.

    A lesson takes the place of the same text among those labels. Returns the short report.
    """
    schema, variables = Schema.load(project / "schema.yml"), Workflow(project).variables()
    splits = _own_labels(labels, schema) if "data" in variables else {}
    approved = {squeeze(lesson.text) for lesson in lessons}
    for records in splits.values():
        records[:] = (record for record in records if squeeze(record.text) not in approved)
    # The model that a workflow starts from may have no folds to be scored by.
    needs_dev = ("start_from" in variables or "dev" in splits) and not splits.get("dev")
    for lesson, record in zip(lessons, _label(lessons, schema), strict=True):
        if not (lesson.is_held_back and hold_back):
            splits.setdefault("dev" if lesson.is_held_back and needs_dev else "train", []).append(
                record
            )
    if not splits.get("train") or (needs_dev and not hold_back and not splits.get("dev")):
        raise SpanieError("Too few documents are approved. Approve some more in `spanie review`.")
    return write_corpus({k: v for k, v in splits.items() if v}, schema, variables["lang"], corpus)


def _own_labels(folder: Path, schema: Schema) -> dict[str, list[Labelled]]:
    """They say nothing of a field that was added later, so it is not absent from them."""
    paths = {name: folder / f"{name}.spacy" for name in SPLIT_FOLDERS.values()}
    splits = {
        name: list(map(Labelled.from_doc, read_docs(path, Vocab())))
        for name, path in paths.items()
        if path.is_file()
    }
    records = [record for each in splits.values() for record in each]
    known = {m.key for record in records for m in record.mentions + record.unsure}
    known |= {key for record in records for key in record.answers or ()}
    for record in records:
        _leave_open(record, schema, known)
    return splits


def _leave_open(record: Labelled, schema: Schema, known: Container[str]) -> None:
    record.unsure += (Mention(0, len(record.text), key) for key in schema.keys if key not in known)


def _label(lessons: list[Lesson], schema: Schema) -> list[Labelled]:
    """As the rows of a sheet, so that every place of a value counts."""
    rows = [
        Row(number, lesson.name, Path(lesson.name), None, _cells(lesson))
        for number, lesson in enumerate(lessons, start=1)
    ]
    sheet = Sheet(schema, rows, is_output=True)
    records = label_sheet(sheet, [Finder(lesson.text) for lesson in lessons])
    for record, lesson in zip(records, lessons, strict=True):
        _leave_open(record, schema, lesson.values)
        for key, ranges in lesson.ranges.items():
            if ranges:
                _prefer(record, [Mention(*where, key) for where in ranges])
    return records


def _prefer(record: Labelled, seen: list[Mention]) -> None:
    """The spans that a person saw in one field replace the guessed ones, which become unsure."""
    key = seen[0].key
    guessed = [mention for mention in record.mentions + record.unsure if mention.key == key]
    apart = [m for m in guessed if all(m.end <= start or end <= m.start for start, end, _ in seen)]
    record.mentions = [mention for mention in record.mentions if mention.key != key] + seen
    record.unsure = [mention for mention in record.unsure if mention.key != key] + apart


def _cells(lesson: Lesson) -> dict[str, str]:
    return {key: "\n".join(map(str, values)) for key, values in lesson.values.items()}
