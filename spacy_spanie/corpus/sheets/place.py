"""Turning a sheet's values into spans, by finding each value in its document."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from ...annotations import Answer, Mention
from ...evaluation.values import by_meaning
from ...schema import Field, FieldType, Schema
from ...text import letters_and_digits, squeeze
from ...values.fields import SAME_SPAN, Range, find_readings, type_fields, unwrap
from ...values.matching import TextFinder
from ...values.reading import Reading, Value
from ..labelled import Labelled
from .cells import Notation, split_cell
from .sheet import Row, Sheet

BEFORE, AFTER = 24, 6  # the characters around a place that tell what it is
ROUNDS = 3


class Candidates(NamedTuple):
    """The places where one value of one document stands."""

    record: Labelled
    key: str
    places: list[Range]


class Finder:
    """Finds the values of cells in one document, and remembers its readings."""

    def __init__(self, text: str):
        self.text = text
        self._readings: dict[tuple, list[Reading]] = {}

    @cached_property
    def spellings(self) -> TextFinder:
        return TextFinder(self.text)

    def readings(self, kind: FieldType, schema: Schema) -> list[Reading]:
        key = kind, Notation.of(schema)
        if key not in self._readings:
            self._readings[key] = find_readings(self.text, kind, schema)
        return self._readings[key]

    def answers(self, sheet: Sheet, field: Field, cell: str) -> list[Answer]:
        """Each distinct value of the cell, with its places."""
        if field.type == "choice":
            found = [Answer(value, []) for value in sheet.values(field, cell)]
        elif field.type == "text":
            found = list(self._texts(sheet, field, cell))
        else:
            found = [
                a for part in sheet.parts(field, cell) for a in self._typed(sheet, field, part)
            ]
        distinct: dict[Value, Answer] = {}
        for answer in found:
            letters = letters_and_digits(str(answer.value)) if field.type == "text" else ""
            distinct.setdefault(letters or answer.value, answer)
        return list(distinct.values())

    def has_whole(self, cell: str) -> bool:
        """Whether the document has the cell's parts together, with the same marks between."""
        places, whole = self.spellings.in_full(cell), squeeze(cell).casefold()
        return any(squeeze(self.text[start:end]).casefold() == whole for start, end in places)

    def _texts(self, sheet: Sheet, field: Field, cell: str) -> Iterator[Answer]:
        """An address over two lines, or a clause with a semicolon, is one value."""
        for unit in cell.split("\n") if field.many or sheet.is_output else [cell]:
            parts = split_cell(unit) if sheet.parts(field, unit) else []
            if len(parts) > 1 and self._is_one(field, unit):
                parts = [unwrap(unit)]
            yield from (Answer(part, self.spellings.find(part)) for part in parts)

    def _is_one(self, field: Field, cell: str) -> bool:
        if field.many:
            return self.has_whole(cell)
        find = self.spellings.in_full
        return bool(find(cell)) or not all(map(find, split_cell(cell)))

    def _typed(self, sheet: Sheet, field: Field, part: str) -> Iterator[Answer]:
        values = sheet.type(field, part)
        if not values and field.type == "money":  # a bare amount takes the document's currency
            amounts = tuple(f"{n} " for n in sheet.type(replace(field, type="number"), part))
            spelt = (reading.value for reading in self.readings("money", sheet.schema))
            values = [value for value in spelt if str(value).startswith(amounts)][:1]
        if not values:
            yield Answer(part, [])
        for value in values:
            found = [r for r in self.readings(field.type, sheet.schema) if _is(value, r.value)]
            yield Answer(value, [(reading.start, reading.end) for reading in found])


def _is(value: Value, other: Value) -> bool:
    """Equal, or as long: 12 months are a year."""
    return value == other or (str(value)[0] == "P" and by_meaning(value) == by_meaning(other))


def label_sheet(sheet: Sheet, finders: list[Finder]) -> list[Labelled]:
    """Each document with its answers. For a tagger, a value's likeliest place is its span.

    Its other places are unsure, not wrong, and a value that is not found leaves its field unsure
    throughout the document.
    """
    records = [_label_row(sheet, *pair) for pair in zip(sheet.rows, finders, strict=True)]
    found = [
        Candidates(record, key, answer.places)
        for record in records
        for key, answers in (record.answers or {}).items()
        for answer in answers
        if answer.places
    ]
    for (record, key, places), best in zip(found, _choose(found), strict=True):
        record.unsure += [Mention(*place, key) for place in places if place != best]
        record.mentions += [Mention(*own, key) for own in _spans(record, key, best, sheet.schema)]
    return records


def _spans(record: Labelled, key: str, place: Range, schema: Schema) -> list[Range]:
    """A date and a time far after it are two spans, since other times may stand between."""
    if schema.fields[schema.keys.index(key)].type != "datetime":
        return [place]
    typed = type_fields(record.text, {key: [place]}, schema)[key].typed
    parts = typed[-1].ranges if typed else []
    is_apart = len(parts) == 2 and parts[1][1] == place[1] and parts[1][0] - parts[0][1] > SAME_SPAN
    return parts if is_apart else [place]


def _label_row(sheet: Sheet, row: Row, finder: Finder) -> Labelled:
    fields = [field for field in sheet.schema.fields if field.key in row.cells]
    answers = {field.key: finder.answers(sheet, field, row.cells[field.key]) for field in fields}
    record = Labelled(row.name, finder.text, [], answers=answers)
    for field in fields:
        for value, places in answers[field.key]:
            if places or value in field.choices:
                continue
            cause = "was not found"
            if not sheet.type(field, str(value)) and str(value) in row.cells[field.key]:
                cause = f"is no {field.type} under the schema's settings"
            record.notes.append(f"unplaced: {field.key} {value!r} (row {row.number}) {cause}")
            if not field.choices:
                record.unsure.append(Mention(0, len(record.text), field.key))
    return record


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
