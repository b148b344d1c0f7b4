"""Spreadsheets and CSV files as rows of text."""

import csv
import datetime as dt
import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from openpyxl import load_workbook

from ..errors import SpanieError
from ..text import decode

Rows = list[tuple[int, list[str]]]  # each row with its number, all of one width
WORKBOOKS = (".xlsx", ".xlsm")


class Number(str):
    """A workbook's number. It has a decimal point and no grouping, whatever the locale."""


def read_rows(path: Path) -> Rows:
    """The stored values of a workbook's active sheet."""
    with _reading(path):
        rows = load_workbook(path, data_only=True).active.iter_rows(values_only=True)
        return _padded(enumerate((list(map(as_text, row)) for row in rows), start=1))


def read_tables(path: Path) -> list[Rows]:
    """Each worksheet as it is shown, the active one first; or a CSV file by each delimiter."""
    with _reading(path):
        if path.suffix.lower() in WORKBOOKS:
            book = load_workbook(path, data_only=True)
            return list(map(_shown_rows, sorted(book.worksheets, key=lambda s: s != book.active)))
        text = decode(path.read_bytes())
        readers = (
            csv.reader(io.StringIO(text, newline=""), delimiter=mark, skipinitialspace=True)
            for mark in ",;\t"
        )
        return [_padded(enumerate(rows, start=1)) for rows in readers]


def as_text(cell: object) -> str:
    if isinstance(cell, dt.datetime):
        return cell.isoformat(timespec="minutes").removesuffix("T00:00")
    return "" if cell is None else str(cell)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles that it cannot keep
            yield
    except (BadZipFile, KeyError, SyntaxError, ValueError, csv.Error) as error:
        raise SpanieError(f"{path} cannot be read as a table: {error}") from None


def _padded(numbered: Iterator[tuple[int, list[str]]]) -> Rows:
    rows = list(numbered)
    width = max((len(row) for _, row in rows), default=0)
    return [(number, row + [""] * (width - len(row))) for number, row in rows]


def _shown_rows(sheet: Any) -> Rows:
    """The rows that hold something. A cell that is merged downwards holds in each of its rows."""
    # `iter_rows` would make every cell up to the last that has a style, which may be billions.
    cells = {at: _shown(cell) for at, cell in sheet._cells.items() if cell.value is not None}
    filled = sorted({row for row, _ in cells})
    for block in sheet.merged_cells.ranges:
        if value := cells.get((block.min_row, block.min_col)):
            cells |= {
                (row, block.min_col): value for row in range(block.min_row, block.max_row + 1)
            }
    columns = range(1, max((column for _, column in cells), default=0) + 1)
    return [(row, [cells.get((row, column), "") for column in columns]) for row in filled]


def _shown(cell: Any) -> str:
    if type(cell.value) in (int, float):
        return Number(_formatted(Decimal(f"{cell.value:.15g}"), cell.number_format))
    return cell.value.strftime("%H:%M") if type(cell.value) is dt.time else as_text(cell.value)


def _formatted(number: Decimal, code: str) -> str:
    """A number with its format's zeros, signs and words: 00417, 3%, 100-0013, $12.50."""
    code = re.sub(r"\[\$([^\]-]*)[^\]]*\]", r'"\1"', code)  # a currency, with its locale
    tokens = re.findall(r'"[^"]*"|[\\_*].|\[[^\]]*\]|General|.', code.split(";")[0])
    tokens = [token for token in tokens if token[0] not in "_*["]  # padding and colours
    places = [i for i, token in enumerate(tokens) if token in ("0", "#", "?", "General")]
    if not places or {"E", "/"} & set(tokens) or abs(number) >= 10**15:
        return f"{number:f}"
    pattern = "".join(token if len(token) == 1 else " " for token in tokens)
    size = abs(number).scaleb(2 * pattern.count("%") - 3 * len(re.findall(r",(?![,0#?])", pattern)))
    whole, _, decimals = re.sub(r"[^0#?.]", "", pattern).partition(".")
    if "General" not in tokens:
        size = size.quantize(Decimal(10) ** -min(len(decimals), 10), ROUND_HALF_UP)
    digits, _, fraction = f"{size:f}".partition(".")
    digits, fraction = digits.zfill(whole.count("0")), fraction.rstrip("0")
    fraction = fraction.ljust(decimals.count("0"), "0")
    shown = ["" if token in ".," else token.strip('"').removeprefix("\\") for token in tokens]
    for i in places:
        shown[i] = ""
    first, *others = places[: len(whole) or 1]
    for i in reversed(others):
        digits, shown[i] = digits[:-1], digits[-1:]
    shown[first] = digits
    shown[places[-1]] += f".{fraction}" * bool(fraction)
    return "-" * (number < 0) + "".join(shown).strip()
