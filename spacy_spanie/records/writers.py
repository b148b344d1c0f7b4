"""Records as JSONL, CSV and XLSX."""

import csv
import datetime as dt
import io
import json
import os
import re
import shutil
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..errors import SpanieError
from ..schema import Field, Schema
from ..text import fold
from .parquet import id_as_text, write_parquet
from .record import Place, Record, is_doubtful

FORMULA_STARTS = ("=", "+", "-", "@")
MAX_CELL_CHARACTERS = 32_767  # Excel's
MAX_ROWS = 1_048_575


@contextmanager
def drafted(output: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `output` only once it is whole.

    A link stays a link, and an earlier file's permissions stay too.
    """
    output = Path(os.path.realpath(output))
    output.parent.mkdir(parents=True, exist_ok=True)
    draft = output.with_name(f".{output.name}.draft")
    try:
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        if output.exists():
            shutil.copymode(output, draft)
        draft.replace(output)
    finally:
        draft.unlink(missing_ok=True)


def to_json_line(record: Mapping[str, object]) -> bytes:
    return json.dumps(record, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"


def write_jsonl(path: Path, records: Iterable[Record], schema: Schema) -> None:
    with path.open("wb") as file:
        file.writelines(map(to_json_line, records))


def write_csv(path: Path, records: Iterable[Record], schema: Schema) -> None:
    records, extras = _look_for_extras(records)

    def cells(record: Record) -> list:
        values = (_csv_cell(field, record) for field in schema.fields)
        approved = [str(record["approved"]).upper()] if "approved" in record else []
        return [*name_cells(record, "id" in extras), *values, *_notes(record), *approved]

    write_rows(path, chain([_header(schema, extras)], map(cells, records)))


def write_rows(path: Path, rows: Iterable[list]) -> None:
    """CSV without formulas, in UTF-8 with the BOM that Excel needs to see it as such."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(map(_defuse, row) for row in rows)


def write_xlsx(path: Path, records: Iterable[Record], schema: Schema) -> None:
    """A lone date or number is a typed cell. Everything else is written as a string."""
    records, extras = _look_for_extras(records)
    with _workbook(path) as book:
        sheet = book.add_worksheet("records")
        formats = {
            (code, is_marked): book.add_format(
                {"num_format": code, "valign": "top", "text_wrap": True}
                | ({"bg_color": "#FFE699"} if is_marked else {})
            )
            for code in ("@", "General", "yyyy-mm-dd", "yyyy-mm-dd hh:mm")
            for is_marked in (False, True)
        }
        header = _header(schema, extras)
        sheet.set_column(0, len(header) - 1, 26)
        sheet.freeze_panes(1, 1)
        for column, name in enumerate(header):
            sheet.write_string(0, column, name, book.add_format({"bold": True}))
        for row, record in enumerate(records, start=1):
            if row > MAX_ROWS:
                raise SpanieError(f"A sheet holds {MAX_ROWS:,} rows. Write CSV or JSONL.")
            names = [(name, "@", False) for name in name_cells(record, "id" in extras)]
            for column, (value, code, is_marked) in enumerate(names + _xlsx_row(record, schema)):
                write = sheet.write_string if isinstance(value, str) else sheet.write
                write(row, column, value, formats[code, is_marked])


@contextmanager
def _workbook(path: Path) -> Iterator[Any]:
    """Rows gather in a temporary folder. A failure to write is an `OSError`, as elsewhere."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    zipped = io.BytesIO()  # a half-written archive on disk would raise again when it is collected
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        book = Workbook(zipped, {"constant_memory": True, "tmpdir": folder})
        yield book
        try:
            book.close()
        except FileCreateError as error:
            cause = error.args[0]
            traceback.clear_frames(cause.__traceback__)  # closes the archive before its buffer
            raise cause from None
    path.write_bytes(zipped.getbuffer())


def _look_for_extras(records: Iterable[Record]) -> tuple[Iterable[Record], set[str]]:
    """The records again, and which of `id` and `approved` any has. Those then get a column."""
    records = list(records) if isinstance(records, Iterator) else records
    return records, {key for record in records for key in ("id", "approved") if key in record}


def name_cells(record: Record, has_ids: bool) -> list[str]:
    return [record["source"], id_as_text(record)] if has_ids else [record["source"]]


def _header(schema: Schema, extras: set[str]) -> list[str]:
    ids = ["source id" if "id" in schema.keys else "id"] if "id" in extras else []
    return ["source", *ids, *schema.keys, "warnings", "error", *(extras - {"id"})]


def _notes(record: Record) -> list[str]:
    return ["\n".join(record.get("warnings", [])), record.get("error", "")]


def _values(field: Field, record: Record) -> list:
    return record["fields"][field.key]["values"] if "fields" in record else []


def _csv_cell(field: Field, record: Record) -> str | int | float:
    values = _values(field, record)
    if field.type == "phone":
        values = [_grouped(number, record["fields"][field.key]["spans"]) for number in values]
    elif field.type == "datetime":
        values = [value.replace("T", " ") for value in values]  # as Excel reads it
    return values[0] if len(values) == 1 else "\n".join(map(str, values))


def _grouped(number: str, spans: list[Place]) -> str:
    """A phone number with hyphens where the document has breaks, or Excel drops its first 0."""
    text = fold(" ".join(span["text"] for span in spans))
    written = re.search(r"\D{0,3}".join(map(re.escape, number)), text)
    grouped = re.sub(r"[^\d+]+", "-", written[0]) if written else number
    return grouped if "-" in grouped else f"{number[:-4]}-{number[-4:]}"


def _defuse(cell: str | int | float) -> str | int | float:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    is_risky = isinstance(cell, str) and fold(cell).lstrip().startswith(FORMULA_STARTS)
    return f"'{cell}" if is_risky else cell


def _xlsx_row(record: Record, schema: Schema) -> list[tuple[Any, str, bool]]:
    """Each cell's value, its number format, and whether it is doubtful."""
    row: list[tuple[Any, str, bool]] = []
    warnings, error = _notes(record)
    for field in schema.fields:
        values = _values(field, record)
        is_marked = "fields" in record and is_doubtful(record, field.key)
        text = "\n".join(map(str, values))
        if len(values) == 1 and field.type in ("date", "datetime") and text >= "1900-03":
            code = "yyyy-mm-dd hh:mm" if "T" in text else "yyyy-mm-dd"
            row.append((dt.datetime.fromisoformat(text), code, is_marked))
        elif len(values) == 1 and field.type in ("year", "number") and abs(values[0]) < 1e15:
            row.append((values[0], "General", is_marked))
        elif len(text) > MAX_CELL_CHARACTERS:
            warnings = f"{field.key}: cut to fit a cell; JSONL has all of it\n{warnings}"
            row.append((text[:MAX_CELL_CHARACTERS], "@", True))
        else:
            row.append((text, "@", is_marked))
    row += [(warnings[:MAX_CELL_CHARACTERS], "@", False), (error, "@", bool(error))]
    return [*row, (record["approved"], "General", False)] if "approved" in record else row


WRITERS: dict[str, Callable[[Path, Iterable[Record], Schema], None]] = {
    ".jsonl": write_jsonl,
    ".csv": write_csv,
    ".xlsx": write_xlsx,
    ".parquet": write_parquet,
}
