"""Records as JSONL and CSV, and each format's writer."""

import csv
import json
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from ..schema import Schema
from ..text import fold
from .columns import Columns, name_cells, spelt_values
from .events import write_ics
from .parquet import write_parquet
from .record import Record
from .workbook import write_xlsx

FORMULA_STARTS = ("=", "+", "-", "@")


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
    columns, records = Columns.of(records, schema)

    def cells(record: Record) -> list:
        values = (spelt_values(field, entry) for field, entry in columns.entries(record))
        remarks = (r if isinstance(r, str) else str(r).upper() for r in columns.remarks(record))
        return [*name_cells(record, columns.has_ids), *values, *remarks]

    write_rows(path, chain([columns.header], map(cells, records)))


def write_rows(path: Path, rows: Iterable[list]) -> None:
    """CSV without formulas, in UTF-8 with the BOM that Excel needs to see it as such."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(map(_defuse, row) for row in rows)


def _defuse(cell: str | int | float) -> str | int | float:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    is_risky = isinstance(cell, str) and fold(cell).lstrip().startswith(FORMULA_STARTS)
    return f"'{cell}" if is_risky else cell


WRITERS: dict[str, Callable[[Path, Iterable[Record], Schema], None]] = {
    ".jsonl": write_jsonl,
    ".csv": write_csv,
    ".xlsx": write_xlsx,
    ".parquet": write_parquet,
    ".ics": write_ics,
}
