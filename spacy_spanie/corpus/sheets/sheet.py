"""A sheet of values: one row a document, one column a field, beside the documents' files."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ...errors import SpanieError
from ...schema import Field, Schema, key_for
from ...text import fold, letters_and_digits, squeeze
from ...values.fields import unwrap
from ...values.reading import Value
from ..tables import WORKBOOKS, Number, Rows
from .cells import BLANKS, Notation, split_cell, type_cell
from .files import FileIndex, parse_name
from .layout import Table, find_table

SHEETS = (".csv", ".tsv", *WORKBOOKS)
_COUNTER = r"|no|nr|row|index|unnamed0|番号|連番|項番"  # headers, as letters and digits


class Row(NamedTuple):
    """One document's cells, by key. `line` is its line if the file is JSONL."""

    number: int
    name: str
    document: Path
    line: int | None
    cells: dict[str, str]


@dataclass(frozen=True)
class Sheet:
    schema: Schema
    rows: list[Row]
    notes: tuple[str, ...] = ()  # the rows and columns that were left out
    is_output: bool = False  # written by `extract`, and perhaps corrected
    numeric: frozenset[str] = frozenset()  # the keys of columns that a workbook stores as numbers

    def typed_values(self, row: Row) -> dict[str, list[Value]]:
        """Each field's distinct values. A cell that cannot be typed gives its text."""
        fields = (field for field in self.schema.fields if field.key in row.cells)
        return {field.key: self.values(field, row.cells[field.key]) for field in fields}

    def values(self, field: Field, cell: str) -> list[Value]:
        parts = self.parts(field, cell)
        if field.type == "text" and not field.many and not self.is_output and len(parts) > 1:
            parts = [unwrap(cell)]
        values: list[Value] = []
        for part in parts:
            values += self.type(field, part) or [part]
        return list(dict.fromkeys(values))

    def parts(self, field: Field, cell: str) -> list[str]:
        """The cell's lines and what stands between its semicolons, less the marks for a blank."""
        is_quoted = self.is_output and field.type == "text"
        parts = split_cell(cell, "\n") if is_quoted else split_cell(cell)
        return [part for part in parts if part.lower() not in BLANKS or part in field.choices]

    def type(self, field: Field, part: str) -> list[Value]:
        """The values that a part of a cell spells; none if it is not of the field's type."""
        if field.type == "text":
            return [part]
        if field.type == "choice":
            alike = (c for c in field.choices if choice_key(c) == choice_key(part))
            return [part] if part in field.choices else list(islice(alike, 1))
        return type_cell(part, field.type, self._notations[field.key])

    @cached_property
    def _notations(self) -> dict[str, Notation]:
        """A column is in the notation that its cells show, which may not be the documents'."""
        notations = {}
        for key in self.schema.keys:
            notation = Notation.of(self.schema)
            if self.is_output or key in self.numeric:
                notation = notation._replace(decimal_mark=".")
            notations[key] = notation.shown_by([row.cells.get(key, "") for row in self.rows])
        return notations


def choice_key(choice: str) -> str:
    """Yes and yes are one choice, A+ and A- are two."""
    return re.sub(r"[\s_.]|(?<=\w)-(?=\w)", "", fold(choice).casefold())


def read_sheet(path: Path, folder: Path, schema: Schema | None) -> Sheet:
    """The table that names the files in `folder`. Without a schema, each column is a text field.

    Rows that name the same file become one.
    """
    if not folder.is_dir():
        raise SpanieError(f"There is no folder {folder}. Give --documents FOLDER.")
    files = FileIndex(folder)
    table, notes = find_table(path, files), list[str]()
    bookkeeping = _bookkeeping(table)
    fields = _fields(path, table, set(bookkeeping.values()), schema, notes)
    body = _documents_rows(table, files, list(fields), bookkeeping, notes)
    rows: dict[tuple, Row] = {}
    for (number, cells), file in zip(body, _files(path, body, table.column, files), strict=True):
        line = parse_name(cells[table.column]).line
        name = file.relative_to(folder).as_posix() + f":{line}" * bool(line)
        row = rows.setdefault((file, line), Row(number, name, file, line, {}))
        untyped = cells[bookkeeping["untyped"]] if "untyped" in bookkeeping else ""
        for i, field in fields.items():
            both = row.cells.get(field.key, ""), _without_untyped(cells[i], field.key, untyped)
            row.cells[field.key] = "\n".join(dict.fromkeys(filter(None, both)))
    numeric = (f.key for i, f in fields.items() if any(type(c[i]) is Number for _, c in body))
    schema = schema or Schema(tuple(fields.values()))
    return Sheet(schema, list(rows.values()), tuple(notes), bool(bookkeeping), frozenset(numeric))


def _bookkeeping(table: Table) -> dict[str, int]:
    """The columns that are no fields in a sheet that `extract` or the review desk wrote."""
    columns = {name.lower(): i for i, name in enumerate(table.header)}  # the last of each name
    found = {name: i for name, i in columns.items() if name in ("warnings", "approved")}
    for name in ("flags", "untyped"):  # in an older output, a field may be called so
        i = columns.get(f"source {name}", columns.get(name))
        if i is not None and all(": " in cells[i] for _, cells in table.body if cells[i]):
            found[name] = i
    if columns.get("source") != table.column or not found:
        return {}
    has_lines = any(parse_name(cells[table.column]).line for _, cells in table.body)
    ids = columns.get("source id", columns.get("id") if has_lines else None)
    others = {"id": ids, "error": columns.get("error")}
    return found | {name: i for name, i in others.items() if i is not None}


def _without_untyped(cell: str, key: str, untyped: str) -> str:
    """A workbook shows words that gave no value, and lists them as `untyped`. They are no value."""
    if not untyped:
        return cell
    listed = set(map(squeeze, untyped.split("\n")))
    return "\n".join(line for line in cell.split("\n") if squeeze(f"{key}:{line}") not in listed)


def _fields(
    path: Path, table: Table, skipped: set[int], schema: Schema | None, notes: list[str]
) -> dict[int, Field]:
    where = f"{path}, row {table.header_number}"
    fields: dict[int, Field] = {}
    for i, name in enumerate(table.header):
        cells = [row[i] for _, row in table.body]
        label = " ".join(name.split())
        if skipped and "\n" in name:  # an output's heading as it is shown: the label over the key
            label, _, name = name.rpartition("\n")
        field = schema.find(name) if schema else None
        if i == table.column or i in skipped or not (name or any(cells)):
            continue
        if not field and _counts_rows(name, cells):
            continue
        if not name:
            raise SpanieError(f"{where}: column {i + 1} has values but no name. Name it.")
        if schema and not field:
            notes.append(f"left out: the column {name!r}, which the schema does not have")
            continue
        field = field or Field(key_for(name), "" if key_for(name) == label else label)
        if field.key in (other.key for other in fields.values()):
            raise SpanieError(f"{where}: two columns are called {name!r}. Rename one.")
        fields[i] = field
    if not fields:
        wanted = f"one of the fields {', '.join(schema.keys)}" if schema else "a field"
        raise SpanieError(f"{where}: no column is called after {wanted}.")
    missing = [f.key for f in schema.fields if f not in fields.values()] if schema else []
    notes += (f"no column for the field {key!r}" for key in missing)
    return fields


def _counts_rows(header: str, cells: list[str]) -> bool:
    """A column No of the numbers 1, 2, 3, in any order and with a few rows deleted."""
    filled = list(filter(None, cells))
    if not filled or not all(cell.isdecimal() and len(cell) < 8 for cell in filled):
        return False
    is_counted = 2 * len(set(filled)) >= max(len(filled), *map(int, filled))
    return is_counted and bool(re.fullmatch(_COUNTER, letters_and_digits(header)))


def _documents_rows(
    table: Table,
    files: FileIndex,
    columns: list[int],
    bookkeeping: dict[str, int],
    notes: list[str],
) -> Rows:
    """The rows without totals, remarks, unread files and values that nobody approved."""
    body = _continued(table, columns)
    errors, approved = bookkeeping.get("error"), bookkeeping.get("approved")
    names = [cells[table.column] for _, cells in body]
    have_extensions = 2 * sum(parse_name(n).has_extension for n in names) >= sum(map(bool, names))
    rows = []
    for (number, cells), name in zip(body, names, strict=True):
        has_values = any(cells[i] for i in columns)
        is_remark = have_extensions and not re.search(r"\.\w{2,5}(:\d+)?$", name)
        if errors is not None and cells[errors] and not has_values:
            notes.append(f"left out: {name} (row {number}), which has an error and no values")
        elif approved is not None and cells[approved].lower() == "false":
            notes.append(f"left out: {name} (row {number}), which nobody approved")
        elif name and (files.has_name(name) or not is_remark):
            rows.append((number, cells))
        elif name or has_values:
            notes.append(f"left out: row {number}, which names no file")
    return rows


def _continued(table: Table, columns: list[int]) -> Rows:
    """A sparser row without a file's name goes on from the one above, unless it is a lone total."""
    rows, name, size = Rows(), "", 0
    for number, cells in table.body:
        n_filled = sum(bool(cells[i]) for i in columns)
        is_next = bool(rows) and rows[-1][0] == number - 1
        if cells[table.column] or not is_next or n_filled >= max(2, size):
            name, size = cells[table.column], n_filled
        rows.append((number, [*cells[: table.column], name, *cells[table.column + 1 :]]))
    return table.body if rows[:-1] == table.body[:-1] else rows


def _files(path: Path, rows: Rows, column: int, files: FileIndex) -> list[Path]:
    """Each row's file. Paths from another place are followed only if none of them leads here."""
    names = [cells[column] for _, cells in rows]
    found = list(map(files.find, names))
    if not any(each for name, each in zip(names, found, strict=True) if parse_name(name).folders):
        found = [each or files.find_moved(name) for name, each in zip(names, found, strict=True)]
        named: dict[Path, tuple[str, ...]] = {}
        for name, each in zip(names, found, strict=True):
            folders = parse_name(name).folders
            each[:] = (f for f in each if not folders or named.setdefault(f, folders) == folders)
    if faulty := [i for i, each in enumerate(found) if len(each) != 1]:
        i, others = faulty[0], ", ".join(str(rows[i][0]) for i in faulty[1:11])
        raise SpanieError(
            f"{path}, row {rows[i][0]}: {names[i]!r} names {len(found[i])} files in "
            f"{files.folder}. Give the path of one, or remove the row."
            + f" {len(faulty) - 1} more rows name no single file, such as {others}."
            * bool(others)
        )
    return [file for (file,) in found]
