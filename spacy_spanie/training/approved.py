"""Adding what was approved at the review desk to a project's corpus."""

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
    approved = {squeeze(lesson.text) for lesson in lessons}
    splits: dict[str, list[Labelled]] = {"train": []}
    for name in dict.fromkeys(SPLIT_FOLDERS.values()) if "data" in variables else ():
        if (path := labels / f"{name}.spacy").is_file():
            own = map(Labelled.from_doc, read_docs(path, Vocab()))
            splits[name] = [record for record in own if squeeze(record.text) not in approved]
    taught = [lesson for lesson in lessons if not (hold_back and lesson.is_held_back)]
    splits["train"] += _label(taught, schema)
    if not splits["train"]:
        raise SpanieError("No document has been approved yet. Approve some in `spanie review`.")
    return write_corpus({k: v for k, v in splits.items() if v}, schema, variables["lang"], corpus)


def _label(lessons: list[Lesson], schema: Schema) -> list[Labelled]:
    """As the rows of a sheet, so that every place of a value counts."""
    rows = [
        Row(number, lesson.name, Path(lesson.name), None, _cells(lesson))
        for number, lesson in enumerate(lessons, start=1)
    ]
    sheet = Sheet(schema, rows, is_output=True)
    records = label_sheet(sheet, [Finder(lesson.text) for lesson in lessons])
    for record, lesson in zip(records, lessons, strict=True):
        for key in schema.keys:
            if key not in lesson.values:
                record.unsure.append(Mention(0, len(record.text), key))
            elif lesson.ranges[key]:
                _prefer(record, [Mention(*where, key) for where in lesson.ranges[key]])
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
