"""The columns that CSV and XLSX share, and how a record is spelt in them."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..schema import Field, Schema
from ..text import fold
from ..values.fields import unwrap
from ..values.reading import Value
from .record import Entry, Place, Record


@dataclass(frozen=True)
class Columns:
    """A document's names, then its fields, then the remarks on it."""

    schema: Schema
    has_ids: bool
    has_approvals: bool

    @classmethod
    def of(cls, records: Iterable[Record], schema: Schema) -> tuple[Columns, Iterable[Record]]:
        """The columns that these records need, and the records again."""
        records = list(records) if isinstance(records, Iterator) else records
        extras = {key for record in records for key in ("id", "approved") if key in record}
        return cls(schema, "id" in extras, "approved" in extras), records

    @property
    def header(self) -> list[str]:
        ids, flags, untyped = (
            f"source {name}" if name in self.schema.keys else name
            for name in ("id", "flags", "untyped")
        )
        remarks = ["warnings", "error", *["approved"] * self.has_approvals, flags, untyped]
        return ["source", *[ids] * self.has_ids, *self.schema.keys, *remarks]

    def entries(self, record: Record) -> list[tuple[Field, Entry]]:
        """An error record's are blank."""
        blank = Entry(values=[], scores=[], spans=[], flags=[], alternatives=[])
        return [(f, record.get("fields", {}).get(f.key, blank)) for f in self.schema.fields]

    def remarks(self, record: Record) -> list[str | bool]:
        entries = [(field.key, entry) for field, entry in self.entries(record)]
        return [
            "\n".join(record.get("warnings", [])),
            record.get("error", ""),
            *[record.get("approved", False)] * self.has_approvals,
            "; ".join(f"{key}: {', '.join(e['flags'])}" for key, e in entries if e["flags"]),
            "\n".join(f"{key}: {text}" for key, entry in entries for text in untyped_texts(entry)),
        ]


def name_cells(record: Record, has_ids: bool) -> list[str]:
    return [record["source"], id_as_text(record)] if has_ids else [record["source"]]


def id_as_text(record: Record) -> str:
    """A JSONL line's id may be any JSON value, and its string may hold a lone surrogate."""
    value = record.get("id", "")
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text.encode(errors="backslashreplace").decode()


def untyped_texts(entry: Entry) -> list[str]:
    """What the document has in place of a value, such as 契約締結日 for a date."""
    spans = [] if entry["values"] else entry["spans"]
    return list(dict.fromkeys(unwrap(span["text"]) for span in spans))


def spelt_values(field: Field, entry: Entry) -> Value:
    """A lone number stays one. Several values stand on their own lines."""
    values = [spelt(field, value, entry["spans"]) for value in entry["values"]]
    return values[0] if len(values) == 1 else "\n".join(map(str, values))


def spelt(field: Field, value: Value, spans: list[Place]) -> Value:
    """A value as Excel reads it rightly."""
    if field.type == "phone":
        return _grouped(str(value), spans)
    return str(value).replace("T", " ") if field.type == "datetime" else value


def _grouped(number: str, spans: list[Place]) -> str:
    """A phone number with hyphens where the document has breaks, or Excel drops its first 0."""
    text = fold(" ".join(span["text"] for span in spans))
    written = re.search(r"\D{0,3}".join(map(re.escape, number)), text)
    grouped = re.sub(r"[^\d+]+", "-", written[0]) if written else number
    return grouped if "-" in grouped else f"{number[:-4]}-{number[-4:]}"
