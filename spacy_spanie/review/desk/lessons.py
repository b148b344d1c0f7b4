"""Which approved documents teach a model, and which are held back to judge it."""

from typing import NamedTuple

from ...text import squeeze
from ...values.reading import Range, Value
from .database import Database
from .store import Store

MIN_APPROVED = 5
# The 3rd, 8th, 13th… document to be approved is held back for good, since a model that starts
# from an earlier one has seen all that the earlier one saw. Fifty of them are enough.
HELD_BACK = "ordinal % 5 = 3 AND ordinal < 250"
_TEACHES = "ordinal NOTNULL AND status IN ('approved', 'changed') AND error ISNULL"


class Lesson(NamedTuple):
    """An approved document. A field that nobody has checked in it is left out."""

    name: str
    text: str
    values: dict[str, list[Value]]
    ranges: dict[str, list[Range]]  # where a person saw them
    is_held_back: bool


def count_needed(db: Database) -> int:
    """How many more documents must be approved before training can start."""
    ((approved, held_back),) = db.run(
        f"SELECT count(*), total({HELD_BACK}) FROM documents WHERE {_TEACHES}"
    )
    return max(MIN_APPROVED - approved, int(not held_back))


def read_lessons(store: Store) -> list[Lesson]:
    """Copies of a text count once: on the side of the first, with the values of the last."""
    held_back = {id_ for (id_,) in store.db.run(f"SELECT id FROM documents WHERE {HELD_BACK}")}
    lessons: dict[str, Lesson] = {}
    for case in store.cases(_TEACHES, order="ordinal"):
        entries = {key: cell.entry for key, cell in case.cells.items() if cell.is_checked}
        if case.work["approved"] and entries:
            values = {key: entry["values"] for key, entry in entries.items()}
            ranges = {k: [(s["start"], s["end"]) for s in e["spans"]] for k, e in entries.items()}
            first = lessons.get(text := squeeze(case.text))
            is_held_back = first.is_held_back if first else case.id in held_back
            lessons[text] = Lesson(case.name, case.text, values, ranges, is_held_back)
    return list(lessons.values())
