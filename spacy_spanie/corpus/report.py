"""What conversion found: a short summary, and a note for each label that it changed or missed."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from rich.cells import cell_len

from ..schema import Field, Schema
from ..text import squeeze
from .labelled import Labelled

Splits = dict[str, list[Labelled]]
RARE = 5  # training documents
SHOWN = 5  # lines of a kind, on the terminal
ORDERS = {"DMY": "dates day first", "MDY": "dates month first"}
MARKS = {".": "decimal point", ",": "decimal comma"}


class Report(NamedTuple):
    summary: list[str]
    warnings: list[str]  # about whole documents, rows and columns
    notes: list[str]  # about single labels

    def save(self, folder: Path) -> str:
        """Write it all to the corpus folder. Returns the short form."""
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / "report.txt"
        path.write_text("\n".join([*self.summary, *self.warnings, *self.notes, ""]), "utf-8")
        shown = self.warnings[:SHOWN] + (self.notes if len(self.notes) <= SHOWN else [])
        n_more = len(self.warnings) + len(self.notes) - len(shown)
        return "\n".join(self.summary + shown + [f"{n_more} more notes are in {path}"][:n_more])


def report_on(
    splits: Splits, schema: Schema, lang: str, warnings: list[str], moved: list[str]
) -> Report:
    records = [record for records in splits.values() for record in records]
    notes = [f"{record.source}: {note}" for record in records for note in record.notes]
    if all(record.answers is not None for record in records):
        summary = _values_table(splits, records, schema, lang)
    else:
        summary = _spans_table(splits, schema, lang)
    return Report(summary, warnings + _duplicates(splits), notes + moved)


def _values_table(splits: Splits, records: list[Labelled], schema: Schema, lang: str) -> list[str]:
    sizes = " and ".join(f"{len(records)} {name}" for name, records in splits.items())
    settings = [
        f"language {lang}",
        ORDERS.get(schema.date_order or ""),
        MARKS.get(schema.decimal_mark or ""),
        schema.currency and f"currency {schema.currency}",
    ]
    rows = [["field", "type", "many", "required", "values", "placed", ""]]
    rows += (_values_row(field, records) for field in schema.fields)
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    padded = (
        [cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        for row in rows
    )
    heading = f"{sizes} documents; {', '.join(filter(None, settings))}"
    return [heading, *("  ".join(row).rstrip() for row in padded)]


def _values_row(field: Field, records: list[Labelled]) -> list[str]:
    cells = [(record.answers or {}).get(field.key, []) for record in records]
    answers = [answer for cell in cells for answer in cell]
    n_placed = sum(bool(answer.places) for answer in answers)
    placed = f"{100 * n_placed // len(answers)}%" if answers and not field.choices else "-"
    remark = ", ".join(field.choices[:SHOWN]) + ", …" * (len(field.choices) > SHOWN)
    if not field.choices and 2 * n_placed < len(answers):
        remark = "mostly not placed: correct the schema, or remove the field"
    elif (n_filled := sum(map(bool, cells))) < min(RARE, len(cells)):
        remark = f"rare: in {n_filled} documents"
    flags = ("yes" if flag else "no" for flag in (field.many, field.required))
    return [field.key, field.type, *flags, str(len(answers)), placed, remark]


def _spans_table(splits: Splits, schema: Schema, lang: str) -> list[str]:
    counts = {
        name: Counter(mention.key for record in records for mention in set(record.mentions))
        for name, records in splits.items()
    }
    answered = Counter(key for r in splits.get("train", []) for key in {m.key for m in r.mentions})
    lines = [
        f"{name}: {len(splits[name])} documents, {counts[name].total():,} spans, language {lang}"
        for name in splits
    ]
    lines.append("".join(f"{name:>9}" for name in splits) + "  field")
    for key in schema.keys:
        rare = f"  (rare: in {answered[key]} training documents)" * (answered[key] < RARE)
        rare = rare if any(own[key] for own in counts.values()) else "  (not labelled here)"
        lines.append("".join(f"{counts[name][key]:9}" for name in splits) + f"  {key}{rare}")
    return lines


def _duplicates(splits: Splits) -> list[str]:
    first: dict[str, tuple[str, str]] = {}
    lines = []
    for name, records in splits.items():
        for record in records:
            split, source = first.setdefault(squeeze(record.text), (name, record.source))
            if split != name and not name.endswith(split):  # all-test holds test
                lines.append(f"duplicate: {record.source} in {name} is {source} in {split}")
    return lines
