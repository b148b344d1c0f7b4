"""The workbooks of the Bidding corpus: one row a line, with its tags and values."""

from collections.abc import Iterator
from pathlib import Path

from ...annotations import Mention
from ...errors import SpanieError
from ...text import SqueezedText, heading_key
from ..labelled import Labelled
from ..tables import read_rows

COLUMNS = ("text", "tag", "value")


def read_bidding(folder: Path) -> Iterator[Labelled]:
    """Every workbook in or below `folder`. Only the `Text` column becomes text."""
    for path in sorted(folder.rglob("[!~.]*.xlsx")):
        rows = iter(read_rows(path))
        names = ([heading_key(cell) for cell in row] for _, row in rows)
        header = next((row for row in names if set(COLUMNS) <= set(row)), None)
        if header is None:
            raise SpanieError(f"{path} has no row with the columns Text, Tag and Value.")
        record = Labelled(path.stem, "", [])
        for number, row in rows:
            line, tags, values = (row[header.index(name)] for name in COLUMNS)
            _add_line(record, number, line, _split(tags), _split(values))
        yield record


def _split(cell: str) -> list[str]:
    return [part.strip() for part in cell.split(";") if part.strip()]


def _add_line(record: Labelled, number: int, line: str, tags: list[str], values: list[str]) -> None:
    offset = len(record.text)
    record.text += line + "\n"
    if len(tags) == 1 and values:
        tags = tags * len(values)
    elif len(values) == 1 and tags:
        values = values * len(tags)
    if len(tags) != len(values):
        record.notes.append(f"unplaced: row {number} has the tags {tags} for the values {values}")
        return
    for tag, value in zip(tags, values, strict=True):
        if value in line:
            start, end = line.index(value), line.index(value) + len(value)
        elif found := SqueezedText(line).find(value):
            start, end = found[0]
            record.notes.append(
                f"moved: {tag} {value!r} in row {number} became {line[start:end]!r}"
            )
        else:
            record.notes.append(f"unplaced: {tag} {value!r} is not in row {number}")
            continue
        record.mentions.append(Mention(offset + start, offset + end, tag))
