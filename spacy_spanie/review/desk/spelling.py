"""From what a person types or selects to values, with their places in the document."""

import datetime as dt
import math
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...corpus.sheets.cells import Notation, read_cell
from ...documents.document import Document
from ...records.record import Place
from ...schema import Field, Schema
from ...text import UNSPACED, letters_and_digits
from ...values.fields import Range, find_readings, type_fields, unwrap
from ...values.matching import TextFinder
from ...values.reading import Reading, Value

# The least that can be selected: a character of an unspaced script, or a word less its , ; or :
WORD = re.compile(rf"(?:[^\s{UNSPACED},;:]|(?<=\d)[,:](?=\d))+|\S")


class Meaning(NamedTuple):
    """The values that some words spell, each with its ranges."""

    text: str
    values: dict[Value, list[Range]]
    is_ambiguous: bool = False  # they spell one of these values, but which?


def fits(field: Field, value: object) -> bool:
    """Whether a field of this type can hold the value."""
    if field.type in ("year", "number", "percent"):
        return type(value) is int or (type(value) is float and math.isfinite(value))
    if not isinstance(value, str) or not value.strip():
        return False
    if field.type in ("date", "datetime"):
        try:
            return dt.datetime.fromisoformat(value).isoformat().startswith(value)
        except ValueError:
            return False
    if field.type == "money":
        return bool(re.fullmatch(r"-?\d+(\.\d+)? [A-Z]{3}", value))
    return field.type != "choice" or value in field.choices


def retyped(field: Field, values: list[Value], schema: Schema) -> list[Value]:
    """What values that were entered under another type mean under this one."""
    typed = (each for value in values for each in _values(field, str(value), Notation.of(schema)))
    return list(dict.fromkeys(typed))


def _values(field: Field, text: str, notation: Notation) -> list[Value]:
    if field.type == "text":
        return [text]
    if field.type == "choice":
        alike: list[Value] = [c for c in field.choices if c.casefold() == text.casefold()]
        return [text] if text in field.choices else alike[:1]
    values = [typed.value for typed in read_cell(text, field.type, notation)]
    if not values and field.type == "percent":  # the field's type is the sign
        return _values(replace(field, type="number"), text, notation)
    return values


class Speller:
    """Reads and finds values in one document."""

    def __init__(self, document: Document):
        self.document = document
        self._readings: dict[tuple, list[Reading]] = {}

    def typed(self, field: Field, text: str, schema: Schema) -> Meaning:
        text = unwrap(text)
        values, is_ambiguous = _values(field, text, Notation.of(schema)) if text else [], False
        if text and not values:
            values = list(dict.fromkeys(self._guesses(field, text, schema)))
            is_ambiguous = len(values) > 1
        return Meaning(text, {v: self._find(field, v, schema) for v in values}, is_ambiguous)

    def selected(self, field: Field, ranges: list[Range], schema: Schema) -> Meaning:
        """Their surroundings count, as they do in extraction: an era, or a number that goes on."""
        whole = self.document.text
        text = unwrap("\n".join(whole[start:end] for start, end in ranges))
        if field.type not in ("text", "choice"):
            alone = replace(schema, fields=(replace(field, not_before=None, group=None),))
            if typed := type_fields(whole, {field.key: ranges}, alone)[field.key].typed:
                return Meaning(text, dict(typed))
            # One word of a date or an amount stands for the whole of it.
            around = (
                r
                for r in self._all_of(field, schema)
                if r.start <= ranges[0][0] and ranges[-1][1] <= r.end
            )
            if reading := max(around, key=lambda r: r.end - r.start, default=None):
                return Meaning(text, {reading.value: [(reading.start, reading.end)]})
        meaning = self.typed(field, text, schema)
        return meaning._replace(values=dict.fromkeys(meaning.values, ranges))

    def prepare(self, schema: Schema) -> None:
        """Go through the text once for each type, so that the first key pressed need not wait."""
        for field in schema.fields:
            self._find(field, "a", schema)

    def place(self, where: Range, index: int) -> Place:
        start, end = where
        text, boxes = self.document.text[start:end], self.document.boxes(start, end)
        return Place(text=text, start=start, end=end, score=1.0, value=index, boxes=boxes)

    def words(self) -> list[list[float]]:
        """Each word's start, end, line, page, left, top, right and bottom. Page 0 is none."""
        text, places = self.document.text, self.document.places
        spans = np.array([match.span() for match in WORD.finditer(text)], int).reshape(-1, 2)
        lines = np.searchsorted([match.start() for match in re.finditer("\n", text)], spans[:, 0])
        boxes = np.zeros((len(spans), 5))
        if places is not None and len(spans):
            places = np.vstack([places, places[-1]])  # `reduceat` needs a row at the last end
            boxes[:, :3] = np.minimum.reduceat(places[:, :3], spans.ravel())[::2]
            boxes[:, 3:] = np.maximum.reduceat(places[:, 3:], spans.ravel())[::2]
        return np.column_stack([spans, lines, boxes.round(1)]).tolist()

    @cached_property
    def _finder(self) -> TextFinder:
        return TextFinder(self.document.text)

    def _all_of(self, field: Field, schema: Schema) -> list[Reading]:
        if (key := (field.type, Notation.of(schema))) not in self._readings:
            self._readings[key] = find_readings(self.document.text, field.type, schema)
        return self._readings[key]

    def _find(self, field: Field, value: Value, schema: Schema) -> list[Range]:
        """The first place that spells it."""
        if field.type == "text":
            return self._finder.find(str(value))[:1]
        return [(r.start, r.end) for r in self._all_of(field, schema) if r.value == value][:1]

    def _guesses(self, field: Field, text: str, schema: Schema) -> Iterator[Value]:
        """What the text may mean: a choice that it begins, or a value if the schema said more."""
        if begun := letters_and_digits(text):
            yield from (c for c in field.choices if letters_and_digits(c).startswith(begun))
        notation = Notation.of(schema)
        amounts = self._all_of(field, schema) if field.type == "money" else []
        for currency in dict.fromkeys([schema.currency, *(str(r.value)[-3:] for r in amounts)]):
            for other in (
                notation._replace(date_order="MDY", decimal_mark="."),
                notation._replace(date_order="DMY", decimal_mark=","),
            ):
                yield from _values(field, text, other._replace(currency=currency))
