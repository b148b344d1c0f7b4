"""Spreadsheets and CSV files as rows of text."""

import csv
import datetime as dt
import io
import warnings
from pathlib import Path
from zipfile import BadZipFile

from openpyxl import load_workbook

from ..errors import SpanieError
from ..text import decode

Rows = list[tuple[int, list[str]]]


def read_rows(path: Path, delimiter: str = ",") -> Rows:
    """Each row with its number, all of one width. A workbook gives its active sheet."""
    try:
        if path.suffix.lower() == ".xlsx":
            with warnings.catch_warnings(action="ignore"):  # about styles that it cannot keep
                sheet = load_workbook(path, data_only=True).active
            rows = [list(map(as_text, row)) for row in sheet.iter_rows(values_only=True)]
        else:
            text = io.StringIO(decode(path.read_bytes()), newline="")
            rows = list(csv.reader(text, delimiter=delimiter))
    except (BadZipFile, KeyError, SyntaxError, ValueError, csv.Error) as error:
        raise SpanieError(f"{path} cannot be read as a table: {error}") from None
    width = max(map(len, rows), default=0)
    return [(number, row + [""] * (width - len(row))) for number, row in enumerate(rows, start=1)]


def as_text(cell: object) -> str:
    if isinstance(cell, dt.datetime):
        return cell.isoformat(timespec="minutes").removesuffix("T00:00")
    return "" if cell is None else str(cell)
