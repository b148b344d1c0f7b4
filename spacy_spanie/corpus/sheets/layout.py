"""Finding the table in a file: its worksheet, its header, and the column that names the files."""

import re
import unicodedata
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from ...errors import SpanieError
from ...text import fold
from ..tables import Number, Rows, read_tables
from .files import FileIndex, parse_name

_FILE_HEADER = r"file|path|^source$|^doc(ument)?s?\b|pdf|datei|fichier|archivo|ファイル|^文書$|パス"


class Table(NamedTuple):
    header_number: int
    header: list[str]
    body: Rows
    column: int  # the one that names the files


def find_table(path: Path, files: FileIndex) -> Table:
    """Of the columns that name files, one with extensions or a header such as `file` wins.

    Row numbers and identifiers name files too, when those are called 1.pdf and 2.pdf.
    """
    columns = [
        (rows, i, hits)
        for rows in map(_filled, read_tables(path))
        for i in range(len(rows[0][1]) if rows else 0)
        if (hits := [n for n, (_, row) in enumerate(rows) if n and files.has_name(row[i])])
    ]
    if not columns:
        raise SpanieError(
            f"No column of {path} names a file in {files.folder}. Give --documents FOLDER."
        )
    most = max(len(hits) for _, _, hits in columns)

    def rank(option: tuple[Rows, int, list[int]]) -> tuple:
        rows, i, hits = option
        names = [rows[n][1][i] for n in hits]
        return (
            sum(map(bool, rows[_header(rows, i, hits[0]) or 0][1])) > 1,
            2 * len(hits) >= most,
            2 * sum(parse_name(name).has_extension for name in names) > len(names),
            any(_is_file_header(row[i]) for _, row in rows[: hits[0]]),
            len(set(names)),
            names != [str(n + 1) for n in range(len(names))],
        )

    rows, column, hits = max(columns, key=rank)
    top = _header(rows, column, hits[0])
    if top is None or len(rows[top][1]) < 2 or (not top and _is_data(rows, column, files)):
        raise SpanieError(f"{path} needs a header row that names the file column and the fields.")
    number, header = rows[top]
    return Table(number, header, [row for row in rows[top + 1 :] if row[1] != header], column)


def _header(rows: Rows, column: int, first: int) -> int | None:
    """The fullest row above the first file's that could not be a missing file's."""
    has_extensions = parse_name(rows[first][1][column]).has_extension

    def rank(i: int) -> tuple:
        cells = rows[i][1]
        filled = sum(map(bool, cells))
        return filled > 1, _is_file_header(cells[column]), filled, i if has_extensions else -i

    above = (i for i in range(first) if not parse_name(rows[i][1][column]).has_extension)
    return max(above, key=rank, default=None)


def _is_data(rows: Rows, column: int, files: FileIndex) -> bool:
    """Whether the first row names a file, and not by chance, as the header `file` may."""
    name = rows[0][1][column]
    return files.has_name(name) and (not _is_file_header(name) or bool(re.search(r"\d", name)))


def _is_file_header(cell: str) -> bool:
    return bool(re.search(_FILE_HEADER, fold(cell).lower()))


def _filled(rows: Rows) -> Rows:
    cleaned = ((number, list(map(_cleaned, row))) for number, row in rows)
    return [(number, row) for number, row in cleaned if any(row)]


def _cleaned(cell: str) -> str:
    """Without invisible characters, and what a spreadsheet adds to text or makes of a number."""
    if isinstance(cell, Number):
        return cell
    text = unicodedata.normalize("NFC", re.sub("[\0\u200b\ufeff]", "", cell).replace("\xa0", " "))
    text = re.sub(r"(_x000D_|\r)+\n?", "\n", text).strip()
    if re.fullmatch(r"-?\d\.\d+E[+-]\d\d", text):
        return Number(f"{Decimal(text).normalize():f}")
    return re.sub(r'^\'(?![^\W\d])|^="(.*)"$', r"\1", text)
