"""Guessing a schema from a sheet and its documents together."""

import re
from collections import Counter
from dataclasses import replace
from itertools import product
from statistics import mean, median
from typing import get_args

from babel import Locale, UnknownLocaleError
from babel.numbers import get_decimal_symbol

from ...annotations import Answer
from ...schema import DateOrder, Field, FieldType, Schema
from ...text import letters_and_digits, squeeze
from .cells import (
    DATES,
    SERIAL_DATE,
    SHORT_PHONE,
    DecimalMark,
    Notation,
    mark_shown,
    order_shown,
    read_cell,
    type_cell,
)
from .place import Finder
from .sheet import Sheet, choice_key

Trial = list[tuple[Answer, str]]  # each answer with its document's text
TRIALS = 40  # documents on which each type and setting is tried
CELLS = 200  # of a column, on which each type is tried
MAX_CHOICES = 24
# In order of preference, each with the letters that may stand beside its value, as in 金100円也.
TYPES: dict[FieldType, int] = {
    "year": 2,
    "phone": 0,
    "date": 3,
    "datetime": 3,
    "percent": 0,
    "duration": 2,
    "money": 2,
    "number": 0,
}
SHAPES = {
    "year": r"(FY)?(19|20)\d\d(年度?)?|FY\d\d|(令和|平成|昭和)(\d+|元)年度?",
    "phone": r"\(?[0+][\d().-]{9,20}|\(?\d{3}[).-]\d{3}[.-]\d{4}",
    "number": r"(?!0\d).*",
}
AMOUNTS = ("money", "number", "percent")
IDENTIFIER = r"(.*_)?(no|nr|num|number|id|code|ref|zip)|.*(番号|コード)"  # a key
QUANTITY = r"amount|total|price|sum|cost|fee|value|count|quantity|qty|額|価|料|量|数"


def guess_schema(sheet: Sheet, finders: list[Finder], lang: str | None) -> tuple[Schema, list[str]]:
    """The schema that places the most values, and what the sheet and documents leave open."""
    guesser = _Guesser(sheet, finders)
    fields = tuple(map(guesser.field, sheet.schema.fields))
    order = guesser.date_order([field for field in fields if field.type in DATES])
    mark = guesser.decimal_mark([field for field in fields if field.type in AMOUNTS], lang)
    currency = guesser.currency([field for field in fields if field.type == "money"], mark)
    return Schema(fields, order, mark, currency), guesser.doubts


class _Guesser:
    def __init__(self, sheet: Sheet, finders: list[Finder]):
        self.sheet = sheet
        self.documents = list(zip(sheet.rows, finders, strict=True))
        self.doubts: list[str] = []

    def field(self, column: Field) -> Field:
        field = replace(column, type=self._type(column))
        if field.type in ("text", "number") and (choices := self._choices(field)):
            field = replace(field, type="choice", choices=choices)
        cells = [self.sheet.parts(field, row.cells[field.key]) for row in self.sheet.rows]
        return replace(field, many=self._has_many(field), required=all(cells))

    def date_order(self, fields: list[Field]) -> DateOrder | None:
        if not fields:
            return None
        trials = {order: self._try(fields, Notation(order)) for order in get_args(DateOrder)}
        spellings = _spellings(trials["DMY"] + trials["MDY"])
        order = (
            _most_placed(trials)
            or order_shown(spellings)
            or order_shown(finder.text for _, finder in self.documents)
            or order_shown(self._parts(*fields))
        )
        unsettled = [part for part in self._parts(*fields) if _has_two_orders(part)]
        if not order and (unsettled := unsettled or list(filter(_has_two_orders, spellings))):
            self.doubts.append(
                f"Nothing shows whether {unsettled[0]} is day or month first. "
                "Add `date_order: DMY` or `date_order: MDY` to the schema."
            )
        return order

    def decimal_mark(self, fields: list[Field], lang: str | None) -> DecimalMark | None:
        if not fields:
            return None
        parts = self._parts(*fields)
        code = _currency_of(parts)
        trials = {m: self._try(fields, Notation(None, m, code)) for m in get_args(DecimalMark)}
        spellings = _spellings(trials["."] + trials[","])
        if mark := _most_placed(trials) or mark_shown(spellings):
            return mark
        # Spellings such as 1.250. In money, the currency's number of decimals tells.
        groups = {s: m[1] for s in parts + spellings if (m := re.search(r"\d([.,])\d{3}\b", s))}
        groups = {s: groups[s] for s in spellings if s in groups} or groups
        for spelling, mark in product(groups, trials):
            money = read_cell(spelling, "money", Notation())
            if money and money == read_cell(spelling, "money", Notation(None, mark)):
                return mark
        if (mark := mark_shown(finder.text for _, finder in self.documents)) or not groups:
            return mark
        usual = _usual_mark(lang)
        if unsettled := [spelling for spelling, group in groups.items() if group == usual]:
            self.doubts.append(
                f"Nothing shows whether {unsettled[0]} has decimals or thousands. "
                'Add `decimal_mark: "."` or `decimal_mark: ","` to the schema.'
            )
        return None if unsettled else usual

    def currency(self, fields: list[Field], mark: DecimalMark | None) -> str | None:
        """The cells' one currency, if it explains bare amounts or a bare $ in the documents."""
        parts = self._parts(*fields)
        code = _currency_of(parts)
        if code is None or not all(type_cell(p, "money", Notation(None, mark)) for p in parts):
            return code
        return _most_placed({c: self._try(fields, Notation(None, mark, c)) for c in (None, code)})

    def _type(self, column: Field) -> FieldType:
        """The type that the cells have, unless the documents only have them as text."""
        parts = self._parts(column)
        parts = parts[:: len(parts) // CELLS + 1]
        in_disguise: dict[FieldType, str] = {"date": SERIAL_DATE, "phone": SHORT_PHONE}
        for kind, pattern in in_disguise.items():
            could_be = parts and all(re.fullmatch(pattern, part) for part in parts)
            if could_be and self._share(replace(column, type=kind)) > max(0.5, self._share(column)):
                return kind
        fits = {kind: {part for part in set(parts) if _fits(part, kind)} for kind in TYPES}
        counts = {kind: sum(part in fits[kind] for part in parts) for kind in TYPES}
        amounts = sum(part in fits["money"] or part in fits["number"] for part in parts)
        counts["money" if 2 * counts["money"] > amounts else "number"] = amounts
        kind = max(counts, key=counts.__getitem__)
        n_numeric = sum(bool(re.search(r"\d", part)) for part in parts)
        if counts[kind] < min(0.8 * n_numeric, n_numeric - 1) or 2 * counts[kind] <= len(parts):
            return "text"
        field = replace(column, type=kind)
        if kind == "number" and self._is_identifier(field, parts):
            return "text"
        share = self._share(field)
        return "text" if share < 0.5 and share + 0.3 < self._share(column) else kind

    def _is_identifier(self, field: Field, parts: list[str]) -> bool:
        """Digits that no one groups or adds up: 00417, a contract's number, a postal code."""
        if any(re.fullmatch(r"0\d+", part) for part in parts):
            return True
        digits = [part for part in parts if part.isdecimal()]
        if len(digits) < 0.8 * len(parts) or any(re.search(r"\d[.,]\d", part) for part in parts):
            return False
        placed = [pair for pair in self._try([field], Notation(None, ".")) if pair[0].places]
        plain = [any(map(str.isdecimal, _spellings([pair]))) for pair in placed]
        if plain and mean(plain) < 0.8:
            return False
        is_long = median(map(len, digits)) >= 5 and not re.search(QUANTITY, field.key)
        return is_long or bool(re.fullmatch(IDENTIFIER, field.key))

    def _choices(self, field: Field) -> tuple[str, ...]:
        """A column's few values, if the documents do not spell them."""
        cells = [row.cells[field.key] for row in self.sheet.rows]
        parts = self._parts(field) + [cell for cell in cells if cell == "なし"]
        spellings: dict[str, str] = {}
        for part, _ in Counter(parts).most_common():
            spellings.setdefault(choice_key(part), part)
        if not self._parts(field) or len(spellings) > min(MAX_CHOICES, (len(parts) + 1) // 2):
            return ()
        found: dict[str, list[bool]] = {}
        for answer, _ in self._try([field], Notation(), len(self.documents)):
            found.setdefault(choice_key(str(answer.value)), []).append(bool(answer.places))
        # Each value counts alike: "no" is in every contract, and "yes" in none.
        is_quoted = mean(map(mean, found.values())) >= 0.75
        is_flag = spellings.keys() in ({"0", "1"}, {"yes", "no"}, {"true", "false"}, {"y", "n"})
        is_flag |= spellings.keys() == {"あり", "なし"}
        return () if is_quoted and not is_flag else tuple(sorted(spellings.values()))

    def _has_many(self, field: Field) -> bool:
        """Whether cells have several values, other than the lines of an address or a clause."""
        sheet = self._with([replace(field, many=True)], Notation("DMY"))
        cells = [(row.cells[field.key], finder) for row, finder in self.documents]
        counts = [len(sheet.values(replace(field, many=True), cell)) for cell, _ in cells]
        several = [pair for pair, n in zip(cells, counts, strict=True) if n > 1]
        if field.type == "text" and not sheet.is_output:
            n_whole = sum(finder.has_whole(cell) for cell, finder in several)
            several = [] if 2 * n_whole > len(several) else several
        return len(several) > 0.02 * sum(map(bool, counts))

    def _parts(self, *fields: Field) -> list[str]:
        cells = product(fields, self.sheet.rows)
        return [part for f, row in cells for part in self.sheet.parts(f, row.cells[f.key])]

    def _with(self, fields: list[Field], notation: Notation) -> Sheet:
        return replace(self.sheet, schema=Schema(tuple(fields), *notation))

    def _try(self, fields: list[Field], notation: Notation, size: int = TRIALS) -> Trial:
        sheet, found = self._with(fields, notation), []
        for field in fields:
            filled = [(row, finder) for row, finder in self.documents if row.cells[field.key]]
            for row, finder in filled[:: len(filled) // size + 1]:
                answers = finder.answers(sheet, field, row.cells[field.key])
                found += [(answer, finder.text) for answer in answers]
        return found

    def _share(self, field: Field) -> float:
        """The share of values that are placed, under the settings that suit this field best."""
        notations = [Notation()]
        if field.type in DATES:
            notations = [Notation("DMY"), Notation("MDY")]
        elif field.type in AMOUNTS:
            code = _currency_of(self._parts(field)) if field.type == "money" else None
            notations = [Notation(None, ".", code), Notation(None, ",", code)]
        return max(_placed(self._try([field], notation)) for notation in notations)


def _placed(trial: Trial) -> float:
    return sum(bool(answer.places) for answer, _ in trial) / max(1, len(trial))


def _most_placed[Setting](trials: dict[Setting, Trial]) -> Setting | None:
    """The better of two settings, or None if they do equally well."""
    shares = {setting: _placed(trial) for setting, trial in trials.items()}
    return max(shares, key=shares.__getitem__) if len(set(shares.values())) > 1 else None


def _spellings(trial: Trial) -> list[str]:
    return [text[start:end] for answer, text in trial for start, end in answer.places]


def _fits(part: str, kind: FieldType) -> bool:
    """Whether the part is one value of this type and little else, in some notation."""
    if len(part) > 60 or (kind in SHAPES and not re.fullmatch(SHAPES[kind], squeeze(part))):
        return False
    for notation in (Notation("DMY", "."), Notation("MDY", ",")):
        typed = read_cell(part, kind, notation)
        spelt = {i for _, ranges in typed for start, end in ranges for i in range(start, end)}
        rest = letters_and_digits("".join(c for i, c in enumerate(part) if i not in spelt))
        is_single = len(typed) == 1 or (typed and kind != "number")
        if is_single and len(rest) <= TYPES[kind] and not re.search(r"\d", rest):
            return True
    return kind == "duration" and bool(re.fullmatch(r"P(\d+[YMWD])+", part))


def _currency_of(parts: list[str]) -> str | None:
    """The currency of nearly all the amounts that state one."""
    codes = Counter(str(v)[-3:] for part in parts for v in type_cell(part, "money", Notation()))
    return next((code for code, n in codes.items() if n >= 0.95 * codes.total()), None)


def _has_two_orders(text: str) -> bool:
    first, second = (read_cell(text, "date", Notation(order)) for order in ("DMY", "MDY"))
    return bool(first and second and first != second)


def _usual_mark(lang: str | None) -> DecimalMark:
    try:
        return "," if get_decimal_symbol(Locale.parse(lang or "en")) == "," else "."
    except UnknownLocaleError, ValueError:
        return "."
