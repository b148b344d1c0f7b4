"""Turning a sheet's values into spans, by finding each value in its document."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ...annotations import Mention
from ...documents.sandbox import Sandbox
from ...documents.sources import Source
from ...errors import SpanieError
from ...schema import Field, FieldType, Schema
from ...text import SqueezedText, squeeze
from ...values.fields import Range, type_fields
from ...values.reading import Value
from ..labelled import Labelled
from .sheet import Row, Sheet, split_cell

BEFORE, AFTER = 24, 6  # the characters around a place that tell what it is
SAME_SPAN = 30  # a time this close after a date is part of its span
ROUNDS = 3


class Candidates(NamedTuple):
    """The places where one value of one document stands."""

    record: Labelled
    key: str
    places: list[Range]


def label_sheet(sheet: Sheet) -> list[Labelled]:
    """A value's likeliest place is its span, and its other places are unsure, not wrong.

    A value that is not found leaves its field unsure throughout the document.
    """
    sandbox, records = Sandbox(), []
    found: list[Candidates] = []
    for row in sheet.rows:
        try:
            text = Source(str(row.document), row.document).read(sandbox).text
        except SpanieError as error:
            raise SpanieError(f"{row.document} (row {row.number}): {error}") from None
        records.append(Labelled(row.document.name, text, []))
        found += _Finder(sheet, records[-1]).find_row(row)
    for (record, key, places), best in zip(found, _choose(found), strict=True):
        for start, end in places:
            target = record.mentions if (start, end) == best else record.unsure
            target.append(Mention(start, end, key))
    return records


class _Finder:
    def __init__(self, sheet: Sheet, record: Labelled):
        self.sheet = sheet
        self.record = record
        self._typed: dict[FieldType, list[tuple[Value, Range]]] = {}

    def find_row(self, row: Row) -> Iterator[Candidates]:
        for key, cell in row.cells.items():
            field = self.sheet.schema.find(key) or Field(key)
            is_whole = field.type == "text" and cell and self._squeezed.find(cell)
            for part in [cell] if is_whole else split_cell(cell):
                if places := self._places(field, part):
                    yield Candidates(self.record, key, places)
                else:
                    self.record.notes.append(
                        f"unplaced: {key} {part!r} (row {row.number}) was not found"
                    )
                    self.record.unsure.append(Mention(0, len(self.record.text), key))

    @cached_property
    def _squeezed(self) -> SqueezedText:
        return SqueezedText(self.record.text)

    def _places(self, field: Field, part: str) -> list[Range]:
        if field.type == "money" and not self.sheet.type(field, part):  # a bare amount
            amounts = tuple(f"{n} " for n in self.sheet.type(Field("n", type="number"), part))
            return [
                place for value, place in self._all_of("money") if str(value).startswith(amounts)
            ]
        if field.type != "text" and (values := self.sheet.type(field, part)):
            # A date without a time also finds the dates that have one.
            kinds: list[FieldType] = (
                ["datetime", "date"] if field.type == "datetime" else [field.type]
            )
            for kind in kinds:
                if places := [place for value, place in self._all_of(kind) if value in values]:
                    return places
            if field.type in ("date", "datetime"):
                return []
        text = self.record.text
        places = self._squeezed.find(part)
        return [p for p in places if not any(_is_mid_word(text, edge) for edge in p)] or places

    def _all_of(self, kind: FieldType) -> list[tuple[Value, Range]]:
        if kind not in self._typed:
            text, schema = (
                self.record.text,
                Schema((Field("all", type=kind),), self.sheet.schema.date_order),
            )
            self._typed[kind] = [
                (value, (ranges[0][0], _with_year_mark(text, ranges[-1][1], kind)))
                for value, ranges in type_fields(text, {"all": [(0, len(text))]}, schema)[
                    "all"
                ].typed
                if ranges[0][0] <= ranges[-1][0] <= ranges[0][1] + SAME_SPAN
            ]
        return self._typed[kind]


def _with_year_mark(text: str, end: int, kind: str) -> int:
    return end + (kind == "year" and text[end : end + 1] == "年")


def _is_mid_word(text: str, offset: int) -> bool:
    pair = text[max(0, offset - 1) : offset + 1]
    return len(pair) == 2 and pair.isascii() and pair.isalnum()


def _choose(found: list[Candidates]) -> list[Range]:
    """For each value, the place whose surroundings most resemble its field's other places."""
    contexts = [[_context(item.record.text, place) for place in item.places] for item in found]
    weights = [[1 / len(item.places)] * len(item.places) for item in found]
    anywhere = Counter(gram for options in contexts for context in options for gram in context)
    for _ in range(ROUNDS):
        in_field: dict[str, Counter] = {item.key: Counter() for item in found}
        for item, options, shares in zip(found, contexts, weights, strict=True):
            for context, share in zip(options, shares, strict=True):
                in_field[item.key].update(dict.fromkeys(context, share))
        for item, options, shares in zip(found, contexts, weights, strict=True):
            fits = [
                sum((in_field[item.key][gram] - share) / (anywhere[gram] + 5) for gram in context)
                ** 4
                / rank  # of like places, the first is likelier
                for rank, (context, share) in enumerate(zip(options, shares, strict=True), start=1)
            ]
            shares[:] = [(fit + 1e-9) / (sum(fits) + 1e-9 * len(fits)) for fit in fits]
    return [
        item.places[shares.index(max(shares))] for item, shares in zip(found, weights, strict=True)
    ]


def _context(text: str, place: Range) -> set[str]:
    start, end = place
    sides = {
        "<": squeeze(text[max(0, start - BEFORE) : start]),
        ">": squeeze(text[end : end + AFTER]),
    }
    return {side + part[i : i + 2] for side, part in sides.items() for i in range(len(part) - 1)}
