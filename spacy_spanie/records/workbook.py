"""Records as an XLSX workbook to work in."""

import datetime as dt
import io
import math
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from rich.cells import cell_len

from ..errors import SpanieError
from ..schema import Field, Schema
from .columns import Columns, name_cells, spelt_values, untyped_texts
from .links import address_of, file_of
from .reasons import document_remarks, reasons, title_of
from .record import Entry, Record

# Excel's limits. Of the 200 number formats that it allows, the cells need a few.
MAX_CELL_CHARACTERS, MAX_ROWS, MAX_LABELS = 32_767, 1_048_575, 180
MAX_LINKS, MAX_LINK_CHARACTERS = 65_530, 2_000
MAX_NOTES = 65_530  # more would make a workbook slow to open
MAX_NOTE_CHARACTERS, MAX_LABEL_CHARACTERS = 2_000, 60
MIN_WIDTH, MAX_WIDTH, NOTE_WIDTH = 8, 44, 48  # in the widths of a digit
MAX_LINES, LINE_HEIGHT = 8, 16  # a row's; in points
DATE, MOMENT = "yyyy-mm-dd", "yyyy-mm-dd hh:mm"
EMPTY_CODES = {"date": DATE, "datetime": MOMENT}  # so that a date which is typed in is one
EMPTY_CODES |= dict.fromkeys(("year", "number", "percent"), "General")
STYLES: dict[str, dict[str, Any]] = {
    "heading": {"bold": True, "bg_color": "#DDE5F0", "bottom": 1},
    "flagged": {"bg_color": "#FFE699"},
    "untyped": {"italic": True, "font_color": "#595959"},
    "link": {"underline": 1, "font_color": "#0563C1"},
    "remark": {"text_wrap": False},
}
LinkTo = Callable[[str], str | None]  # a source's address


class Cell(NamedTuple):
    value: str | float | dt.datetime
    code: str = "@"  # its number format
    styles: tuple[str, ...] = ()
    note: str = ""
    link: str | None = None

    @property
    def line_widths(self) -> list[int]:
        shown = self.code if isinstance(self.value, dt.datetime) else str(self.value)
        return _line_widths(shown)


def write_xlsx(
    path: Path, records: Iterable[Record], schema: Schema, link_to: LinkTo | None = None
) -> None:
    """Without `link_to`, each source is a path, and its link starts from the workbook's folder."""
    columns, records = Columns.of(records, schema)
    folder = path.resolve().parent
    link_to = link_to or (lambda source: address_of(file_of(source), folder))
    with _workbook(path) as book:
        sheet = _Sheet(book, columns)
        for record in records:
            sheet.add(_row(record, columns, link_to(record["source"])))
        sheet.finish()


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


class _Sheet:
    """Takes rows one by one, and fits its columns to them."""

    def __init__(self, book: Any, columns: Columns):
        self.book, self.sheet = book, book.add_worksheet("records")
        self.formats: dict[tuple, Any] = {}
        self.row = self.n_links = self.n_notes = 0
        self.widths: list[int] = []
        first = 1 + columns.has_ids
        fields = dict(enumerate(columns.schema.fields, start=first))
        n_lines = 1
        for column, name in enumerate(columns.header):
            cell, label = _heading(name, fields.get(column), column - first < MAX_LABELS)
            self._write(column, cell)
            self.widths.append(max(cell_len(label), cell_len(name)) + 3)  # the filter's button
            n_lines = max(n_lines, 1 + bool(label))
        self._set_height(n_lines)

    def add(self, cells: list[Cell]) -> None:
        self.row += 1
        if self.row > MAX_ROWS:
            raise SpanieError(f"A sheet holds {MAX_ROWS:,} rows. Write CSV or JSONL.")
        n_lines = 1
        for column, cell in enumerate(cells):
            self._write(column, cell)
            widths = cell.line_widths
            self.widths[column] = max(self.widths[column], *widths)
            if "remark" not in cell.styles:
                n_lines = max(n_lines, _count_lines(widths, MAX_WIDTH))
        self._set_height(n_lines)

    def finish(self) -> None:
        for column, width in enumerate(self.widths):
            self.sheet.set_column(column, column, min(max(MIN_WIDTH, width), MAX_WIDTH) + 2)
        self.sheet.freeze_panes(1, 1)
        self.sheet.autofilter(0, 0, self.row, len(self.widths) - 1)
        self.sheet.repeat_rows(0)
        self.sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})

    def _set_height(self, n_lines: int) -> None:
        """LibreOffice would not fit the row to its text, and Excel would to a whole clause."""
        self.sheet.set_row(self.row, LINE_HEIGHT * min(n_lines, MAX_LINES) + 3)

    def _write(self, column: int, cell: Cell) -> None:
        if cell.link and len(cell.link) < MAX_LINK_CHARACTERS and self.n_links < MAX_LINKS:
            self.n_links += 1
            style = self._format(cell.code, (*cell.styles, "link"))
            self.sheet.write_url(self.row, column, _url(cell.link, str(cell.value)), style)
        else:
            write = self.sheet.write_string if isinstance(cell.value, str) else self.sheet.write
            write(self.row, column, cell.value, self._format(cell.code, cell.styles))
        if (note := cell.note[:MAX_NOTE_CHARACTERS]) and self.n_notes < MAX_NOTES:
            self.n_notes += 1
            height = 17 * _count_lines(_line_widths(note), NOTE_WIDTH) + 24  # pixels
            box = {"width": 7 * NOTE_WIDTH + 20, "height": height, "font_size": 10}
            self.sheet.write_comment(self.row, column, note, box)

    def _format(self, code: str, styles: tuple[str, ...]) -> Any:
        if (code, styles) not in self.formats:
            settings = {"num_format": code, "align": "left", "valign": "top", "text_wrap": True}
            settings |= {name: value for style in styles for name, value in STYLES[style].items()}
            self.formats[code, styles] = self.book.add_format(settings)
        return self.formats[code, styles]


def _url(address: str, text: str) -> Any:
    from xlsxwriter.url import Url

    url = Url("external:file")
    # XlsxWriter would write backslashes, and cut a name at its #.
    url.text, url._relationship_link = text, address
    return url


def _heading(name: str, field: Field | None, has_room: bool) -> tuple[Cell, str]:
    """The cell and the label that it shows.

    Programs read the cell's value, so that is the key, and its number format shows the label.
    """
    if not field:
        return Cell(name, styles=("heading",)), ""
    label = " ".join(field.label.split()) if has_room and field.label != name else ""
    label = "".join(filter(str.isprintable, label[:MAX_LABEL_CHARACTERS])).replace('"', "”")
    about = [title_of(field), field.description, ", ".join(field.choices)]
    note = "\n".join(filter(None, about))
    return Cell(name, f'"{label}\n"@' if label else "@", ("heading",), note * (note != name)), label


def _row(record: Record, columns: Columns, link: str | None) -> list[Cell]:
    source, *ids = name_cells(record, columns.has_ids)
    failed = ("flagged",) * ("error" in record)
    note = "\n".join(document_remarks(record, columns.schema))
    cells = [Cell(source, styles=failed, note=note, link=link), *map(Cell, ids)]
    warnings, error, *others = columns.remarks(record)
    for field, entry in columns.entries(record):
        cell = _value_cell(field, entry)
        notes = reasons(field, record, columns.schema) if entry["flags"] else []
        if isinstance(cell.value, str) and len(cell.value) > MAX_CELL_CHARACTERS:
            notes.append("cut to fit a cell; JSONL has all of it")
            warnings = f"{field.key}: {notes[-1]}\n{warnings}"
        cells.append(
            cell._replace(styles=cell.styles + ("flagged",) * bool(notes), note="\n".join(notes))
        )
    cells += [Cell(warnings, styles=("remark",)), Cell(error, styles=("remark", *failed))]
    return cells + [Cell(r, "@" if isinstance(r, str) else "General", ("remark",)) for r in others]


def _value_cell(field: Field, entry: Entry) -> Cell:
    """A lone date or number is a typed cell. Everything else is a string."""
    value = spelt_values(field, entry)
    if not entry["values"]:
        text = "\n".join(untyped_texts(entry))
        return Cell(text, EMPTY_CODES.get(field.type, "@"), ("untyped",) * bool(text))
    if not isinstance(value, str):
        code = "0" if isinstance(value, int) else "General"
        return Cell(value, code) if abs(value) < 1e15 else Cell(str(value))
    if len(entry["values"]) == 1 and field.type in ("date", "datetime") and value >= "1900-03":
        return Cell(dt.datetime.fromisoformat(value), MOMENT if " " in value else DATE)
    return Cell(value)


def _line_widths(text: str) -> list[int]:
    return list(map(cell_len, text.split("\n")))


def _count_lines(widths: list[int], room: int) -> int:
    return sum(math.ceil(width / room) or 1 for width in widths)
