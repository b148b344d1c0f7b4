"""One document at the desk: what the model suggests, what people entered, and what follows."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple, TypedDict

from ...records.checks import check
from ...records.record import Alternative, Entry, Flag, Place, Record
from ...schema import Field, Schema
from ...values.reading import Value
from ..view import View, findings_view
from .spelling import fits, retyped

_BY_SCHEMA = (Flag.REQUIRED, Flag.OUT_OF_ORDER)  # these are checked anew after each edit


class DeskFlag(StrEnum):
    """The reasons for a look that only the desk knows."""

    UNTAUGHT = "untaught"
    FILE_CHANGED = "file_changed"
    FIELD_CHANGED = "field_changed"


class Entered(TypedDict):
    """A cell that a person has set or accepted, with the type and the file that they saw."""

    values: list[Value]
    spans: list[Place]
    type: str
    digest: str
    version: int  # the number of the edit


class Work(TypedDict):
    cells: dict[str, Entered]
    approved: bool


class Cell(NamedTuple):
    entry: Entry
    is_checked: bool

    @property
    def open_flags(self) -> list[str]:
        return [] if self.is_checked else self.entry["flags"]

    @property
    def doubt(self) -> float:
        """The chance that it is wrong, and 1 more if it is flagged."""
        sure = min(self.entry["scores"], default=self.entry.get("absent", 1.0))
        return 0 if self.is_checked else 1 - sure + bool(self.open_flags)


@dataclass
class Case:
    """`suggested` is the model's record. Its entries also name their type."""

    id: int
    name: str
    schema: Schema
    digest: str | None
    text: str
    suggested: dict[str, Any]
    work: Work
    revision: int
    last_edit: int
    is_missing: bool

    @cached_property
    def cells(self) -> dict[str, Cell]:
        cells = {field.key: self._cell(field) for field in self.schema.fields}
        entries = {key: cell.entry for key, cell in cells.items()}
        for field in self.schema.fields:
            flags = entries[field.key]["flags"]
            if DeskFlag.UNTAUGHT not in flags:
                flags += (f.value for f in check(field, entries, False) if f in _BY_SCHEMA)
        return cells

    @property
    def status(self) -> str:
        if self.digest is None:
            return "waiting"
        unchecked = {key for key, cell in self.cells.items() if not cell.is_checked}
        if self.work["approved"]:
            return "changed" if unchecked else "approved"
        if unchecked & self.work["cells"].keys():
            return "changed"
        return "error" if "error" in self.suggested else "review"

    @property
    def doubt(self) -> float:
        """A document in which nothing was found is as doubtful as can be."""
        cells = self.cells.values()
        if not any(cell.entry["values"] or cell.is_checked for cell in cells):
            return 2.0 * len(cells)
        return sum(cell.doubt for cell in cells)

    def record(self) -> Record:
        """As it is exported. A cell that a person has checked has no flags."""
        record: Any = {"source": self.name, "approved": self.status == "approved"}
        record |= {key: value for key, value in self.suggested.items() if key != "fields"}
        if self.digest is None:
            return record | {"error": "the document has not been read yet"}
        if "error" in record and not self.work["cells"]:
            return record
        record["warnings"] = self._warnings() + ([record.pop("error")] if "error" in record else [])
        fields = {key: cell.entry | {"flags": cell.open_flags} for key, cell in self.cells.items()}
        return record | {"fields": fields}

    def standing(self) -> View:
        """The part of its view that an edit can change."""
        entries = {key: cell.entry for key, cell in self.cells.items()}
        found = findings_view(entries, self._warnings(), self.text, self.schema)
        for field in self.schema.fields:
            view, entered = found["cells"][field.key], self.work["cells"].get(field.key)
            is_retyped = DeskFlag.FIELD_CHANGED in view["flags"]
            view["checked"] = self.cells[field.key].is_checked
            view["version"] = entered["version"] if entered else 0
            view["earlier"] = entered["values"] if entered and is_retyped else []
            shown = [item["value"] for item in view["items"] + view["alternatives"]]
            others = (choice for choice in field.choices if choice not in shown)
            view["alternatives"] += ({"value": c, "score": 0, "places": []} for c in others)
        return found | {
            "status": self.status,
            "digest": self.digest,
            "revision": self.revision,
            "last_edit": self.last_edit,
            "is_missing": self.is_missing,
            "error": self.suggested.get("error"),
        }

    def _warnings(self) -> list[str]:
        """Without those about a suggestion that a person has since replaced or accepted."""
        settled = tuple(f"{key}: " for key in self.work["cells"])
        return [w for w in self.suggested.get("warnings", []) if not w.startswith(settled)]

    def _cell(self, field: Field) -> Cell:
        suggestion = self._suggestion(field)
        entered = self.work["cells"].get(field.key)
        if entered is None:
            return Cell(suggestion or _entry([], [], [DeskFlag.UNTAUGHT.value]), False)
        values, flags = entered["values"], []
        if entered["digest"] != self.digest:
            flags.append(DeskFlag.FILE_CHANGED.value)
        if entered["type"] != field.type or not all(fits(field, value) for value in values):
            flags.append(DeskFlag.FIELD_CHANGED.value)
            values = retyped(field, values, self.schema)
        # A newer reader may give the same file another text.
        spans = [s for s in entered["spans"] if self.text[s["start"] : s["end"]] == s["text"]]
        entry = _entry(values, [] if flags else spans, flags)
        if suggestion:
            entry["alternatives"] = [a for a in _offers(suggestion) if a["value"] not in values]
        return Cell(entry, not flags)

    def _suggestion(self, field: Field) -> Entry | None:
        entry: Any = dict(self.suggested.get("fields", {}).get(field.key, {}))
        if entry.pop("type", None) != field.type:
            return None
        entry["flags"] = [flag for flag in entry["flags"] if flag not in _BY_SCHEMA]
        entry["alternatives"] = [a for a in entry["alternatives"] if fits(field, a["value"])]
        return entry if all(fits(field, value) for value in entry["values"]) else None


def _entry(values: list[Value], spans: list[Place], flags: list[str]) -> Entry:
    return Entry(
        values=values, scores=[1.0] * len(values), spans=spans, flags=flags, alternatives=[]
    )


def _offers(entry: Entry) -> list[Alternative]:
    """The model's own values, then its runners-up."""
    own = [
        Alternative(value=value, score=score, spans=[s for s in entry["spans"] if s["value"] == i])
        for i, (value, score) in enumerate(zip(entry["values"], entry["scores"], strict=True))
    ]
    return own + entry["alternatives"]
