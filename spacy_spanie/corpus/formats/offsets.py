"""Spans that are given by offsets, in characters or in JavaScript's UTF-16 units."""

import re
from bisect import bisect_left
from typing import Any

from ...annotations import Mention
from ...errors import SpanieError
from ...records.record import Place, Record
from ..labelled import Labelled


class Utf16:
    """Converts the offsets of one text. A character such as 𠮷 or an emoji takes two units."""

    def __init__(self, text: str):
        self._wide = [match.start() for match in re.finditer("[\U00010000-\U0010ffff]", text)]
        self._wide_units = [offset + i for i, offset in enumerate(self._wide)]

    def units(self, offset: int) -> int:
        return offset + bisect_left(self._wide, offset)

    def characters(self, units: int) -> int:
        return units - bisect_left(self._wide_units, units)


def is_quoted(record: Labelled, start: int, end: int, quoted: str) -> bool:
    return quoted.split() == record.text[start:end].split()


def add_span(record: Labelled, start: Any, end: Any, label: Any, quoted: str | None = None) -> None:
    start, end = (int(n) if isinstance(n, float) and n.is_integer() else n for n in (start, end))
    if type(start) is not int or type(end) is not int or not 0 <= start <= end <= len(record.text):
        raise SpanieError(
            f"the span {start!r} to {end!r} lies outside its text of {len(record.text)} "
            "characters. Give whole-number offsets in characters."
        )
    if not isinstance(label, str) or not label.strip():
        raise SpanieError(f"the span {start} to {end} has no label. Name its field.")
    if quoted is not None and not is_quoted(record, start, end, quoted):
        raise SpanieError(
            f"the span {start} to {end} is {record.text[start:end]!r}, not {quoted!r}. "
            "Export the labels again with the text unchanged."
        )
    record.mentions.append(Mention(start, end, label))


def predicted_spans(record: Record) -> list[tuple[str, Place]]:
    return [(key, span) for key, entry in record["fields"].items() for span in entry["spans"]]
