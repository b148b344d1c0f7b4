"""A sheet of values: one row a document, one column a field, beside the documents' files."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from openpyxl.utils.datetime import from_excel

from ...documents.folders import find_files
from ...errors import SpanieError
from ...schema import Field, FieldType, Schema, key_for
from ...text import fold, squeeze
from ...values.fields import type_fields
from ...values.reading import Value
from ..tables import Rows, as_text, read_rows

NOT_FIELDS = ("", "warnings", "error")  # so that corrected output can be trained on
BLANKS = ("-", "―", "ー", "—", "n/a", "なし")
GUESSES: dict[FieldType, str] = {
    "year": r"(19|20)\d\d|(令和|平成)(\d+|元)年度?",
    "phone": r"\(?0\d{1,4}[-()]+\d{1,4}[-)]\d{4}|0\d{9,10}",
    "date": r"(?!.*\d{5})[^:時]{6,20}",
    "datetime": r"(?!.*\d{5}).{6,32}",
    "number": r"-?(0|[1-9][\d,]*)(\.\d+)?",
    "money": r"\D{0,4}[\d,.万億千]+\D{0,4}",
}


class Row(NamedTuple):
    number: int
    document: Path
    cells: dict[str, str]


@dataclass(frozen=True)
class Sheet:
    schema: Schema
    rows: list[Row]

    def typed_values(self, row: Row) -> dict[str, list[Value]]:
        return {
            field.key: [
                value
                for part in split_cell(row.cells[field.key])
                for value in self.type(field, part)
            ]
            for field in self.schema.fields
            if field.key in row.cells
        }

    def type(self, field: Field, text: str) -> list[Value]:
        """The values that a cell spells. A spreadsheet drops a phone number's first 0."""
        if field.type == "phone" and re.fullmatch(r"[1-9]\d{8,9}", text):
            return [text, "0" + text]
        if field.type in ("date", "datetime") and re.fullmatch(r"[2-6]\d{4}(\.\d+)?", text):
            text = as_text(from_excel(float(text)))  # a date cell that lost its format
        schema = replace(self.schema, fields=(field,))
        values = type_fields(text, {field.key: [(0, len(text))]}, schema)[field.key]
        return [typed.value for typed in values.typed]


def split_cell(cell: str) -> list[str]:
    """Several values in a cell stand on their own lines, or between semicolons."""
    return [part.strip() for part in re.split("[\n;；]", cell) if part.strip()]


def read_sheet(path: Path, folder: Path, schema: Schema | None) -> Sheet:
    """The column that names the files is found by its content, and the header stands above."""
    files: dict[str, set[Path]] = {}
    for file in find_files([folder], lambda _: None):
        for name in (file.relative_to(folder).as_posix(), file.name, file.stem):
            files.setdefault(_file_key(name), set()).add(file)

    def lookup(cell: str) -> set[Path]:
        return files.get(_file_key(cell)) or files.get(
            _file_key(re.split(r"[/\\]", cell)[-1]), set()
        )

    tables = [
        _filled(read_rows(path, mark))
        for mark in (",;\t" if path.suffix.lower() != ".xlsx" else ",")
    ]
    hits, _, table, column = (
        max(
            (sum(bool(lookup(row[i])) for _, row in table), (len(table[0][1]) > 1, -i), table, i)
            for table in tables
            for i in range(len(table[0][1]))
        )
        if all(tables)
        else (0, 0, [], 0)
    )
    if not hits:
        raise SpanieError(f"No column of {path} names a file in {folder}. Give --documents FOLDER.")
    first = next(i for i, (_, row) in enumerate(table) if lookup(row[column]))
    above = [i for i in range(first) if table[i][1][column] and "." not in table[i][1][column][-5:]]
    if not above or len(table[0][1]) < 2:
        raise SpanieError(f"{path} needs a header row that names the file column and the fields.")
    top = max(above, key=lambda i: (sum(map(bool, table[i][1])), -i))
    fields = _fields(path, table[top:], column, schema)
    rows = []
    for number, row in table[top + 1 :]:
        matches = lookup(row[column])
        if len(matches) != 1:
            raise SpanieError(
                f"{path}, row {number}: {row[column]!r} names {len(matches)} files in {folder}. "
                "Give the path of one, or remove the row."
            )
        cells = {
            field.key: "" if row[i].lower() in BLANKS else row[i] for i, field in fields.items()
        }
        rows.append(Row(number, min(matches), cells))
    sheet = Sheet(schema or Schema(tuple(fields.values())), rows)
    return sheet if schema else _with_guessed_types(sheet)


def _filled(rows: Rows) -> Rows:
    cleaned = ((number, [cell.strip().removeprefix("'") for cell in row]) for number, row in rows)
    return [(number, row) for number, row in cleaned if any(row)]


def _file_key(name: str) -> str:
    return fold(name).replace("\\", "/").casefold()


def _fields(path: Path, table: Rows, file_column: int, schema: Schema | None) -> dict[int, Field]:
    number, header = table[0]
    fields: dict[int, Field] = {}
    for i, name in enumerate(header):
        if not name and any(row[i] for _, row in table):
            raise SpanieError(
                f"{path}, row {number}: column {i + 1} has values but no name. Name it."
            )
        if i != file_column and name.lower() not in NOT_FIELDS:
            field = (schema and schema.find(name)) or Field(key_for(name), name)
            if field.key in (other.key for other in fields.values()):
                raise SpanieError(
                    f"{path}, row {number}: two columns are called {name!r}. Rename one."
                )
            fields[i] = field
    return fields


def _with_guessed_types(sheet: Sheet) -> Sheet:
    """A column gets the first type that nearly all of its values with digits have."""

    def guess(field: Field) -> Field:
        parts = [part for row in sheet.rows for part in split_cell(row.cells[field.key])]
        numeric = [part for part in parts if re.search(r"\d", part)]
        for name, pattern in GUESSES.items():
            typed = replace(field, type=name)
            fits = [
                bool(re.fullmatch(pattern, squeeze(p)) and sheet.type(typed, p)) for p in numeric
            ]
            if sum(fits) > max(0.9 * len(numeric), 0.5 * len(parts)):
                return typed
        return field

    return Sheet(Schema(tuple(map(guess, sheet.schema.fields))), sheet.rows)
